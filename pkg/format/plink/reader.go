// Package plink reads and writes PLINK 1 binary genotypes: a .bed file with its .bim and .fam.
//
// A1 is the counted allele, geno.Locus.Alt. Each error starts with the extension of the file at fault.
package plink

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/progress"
)

const (
	markerMajor = "\x6c\x1b\x01"
	sampleMajor = "\x6c\x1b\x00"
)

// BedReader is a geno.Reader. Like PLINK, it skips markers with a negative position.
type BedReader struct {
	bed     io.Reader
	bim     *columnReader
	samples []geno.Sample
	report  progress.Reporter

	rows          []byte
	padding       byte // of the first row
	read, skipped int  // markers
	err           error
}

// NewBedReader reads the samples. They are named by their individual IDs or, if one
// of those repeats, all as FID_IID.
func NewBedReader(bed, bim, fam io.Reader, report progress.Reporter) (*BedReader, error) {
	magic, err := io.ReadAll(io.LimitReader(bed, int64(len(markerMajor))))
	switch {
	case err != nil:
		return nil, fmt.Errorf(".bed: %w", err)
	case string(magic) == sampleMajor:
		return nil, errors.New(".bed is in the old sample-major layout; rewrite it with plink2 --bfile NAME --make-bed")
	case string(magic) != markerMajor:
		return nil, errors.New(".bed does not start with the bytes 6c 1b 01, so it is not a PLINK 1 genotype file")
	}
	file, err := readFam(fam, report)
	if err != nil {
		return nil, fmt.Errorf(".fam %w", err)
	}
	return &BedReader{bed: bed, bim: newColumnReader(bim, bimColumns), samples: file.samples, report: report}, nil
}

// Read returns the next block of loci.
func (r *BedReader) Read() (block *geno.Matrix, err error) {
	for r.err == nil {
		if block, r.err = r.readBlock(); r.err == nil && len(block.Loci) > 0 {
			return block, nil
		}
	}
	return nil, r.err
}

func (r *BedReader) readBlock() (*geno.Matrix, error) {
	loci, err := r.readLoci()
	if err != nil {
		return nil, fmt.Errorf(".bim %w", err)
	}
	if len(loci) == 0 {
		return nil, r.finish()
	}
	if err := r.readRows(len(loci)); err != nil {
		return nil, err
	}
	n, width := len(r.samples), rowBytes(len(r.samples))
	block := &geno.Matrix{Samples: r.samples, Loci: loci, Calls: make([]geno.Calls, len(loci))}
	var anyHet atomic.Bool
	parallel.Ranges(len(loci), 256, func(from, to int) {
		copy(block.Calls[from:], geno.NewCalls(to-from, n))
		for j := from; j < to; j++ {
			if decodeRow(&block.Calls[j], r.rows[j*width:(j+1)*width], n) && !anyHet.Load() {
				anyHet.Store(true)
			}
		}
	})
	block.Phased = !anyHet.Load()
	return r.withoutExcluded(block), nil
}

func (r *BedReader) readLoci() ([]geno.Locus, error) {
	size := genofile.BlockLoci(len(r.samples))
	loci := make([]geno.Locus, 0, size)
	var locus geno.Locus
	for row := new(columns); len(loci) < size; {
		line, err := r.bim.next(row)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if locus, err = parseLocus(row, locus.Chrom); err != nil {
			return nil, line.Errorf("%w", err)
		}
		loci = append(loci, locus)
	}
	return loci, nil
}

func (r *BedReader) readRows(count int) error {
	n, width := len(r.samples), rowBytes(len(r.samples))
	r.rows = slices.Grow(r.rows[:0], count*width)[:count*width]
	got, err := io.ReadFull(r.bed, r.rows)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf(".bed ends at marker %d of the .bim, given the %d samples of the .fam; it is cut short, or the three files do not belong together",
			r.read+got/width+1, n)
	}
	if err != nil {
		return fmt.Errorf(".bed: %w", err)
	}
	if r.read == 0 {
		r.padding = padding(r.rows[:width], n)
	}
	// A .fam that lacks a line or two may still fit the size of the .bed. Programs pad
	// rows in different ways, but only genotypes differ from row to row.
	for row := range slices.Chunk(r.rows, width) {
		if r.read++; padding(row, n) != r.padding {
			return fmt.Errorf(".bed marker %d has calls beyond the %d samples of the .fam; use the .fam that was written with it", r.read, n)
		}
	}
	return nil
}

func (r *BedReader) withoutExcluded(block *geno.Matrix) *geno.Matrix {
	kept := 0
	for j := range block.Loci {
		if block.Loci[j].Pos >= 0 {
			block.Loci[kept], block.Calls[kept] = block.Loci[j], block.Calls[j]
			kept++
		}
	}
	r.skipped += len(block.Loci) - kept
	block.Loci, block.Calls = block.Loci[:kept], block.Calls[:kept]
	return block
}

// finish returns io.EOF if the .bed ends where the .bim does.
func (r *BedReader) finish() error {
	surplus, err := io.ReadAll(io.LimitReader(r.bed, 1))
	switch {
	case err != nil:
		return fmt.Errorf(".bed: %w", err)
	case r.read == 0:
		return errors.New(".bim lists no markers")
	case len(surplus) > 0:
		return fmt.Errorf(".bed is too long for the %d markers of the .bim and the %d samples of the .fam; one of those is cut short, or the three files do not belong together",
			r.read, len(r.samples))
	case r.skipped == r.read:
		return errors.New(".bim excludes every marker by a negative position; write 0 for a position that is not known")
	case r.skipped > 0:
		r.report.Notef("skipped %d of %d markers, which the .bim excludes by a negative position", r.skipped, r.read)
	}
	return io.EOF
}
