// Package plink reads and writes PLINK 1 binary genotypes: a .bed file with its .bim and .fam.
//
// A1 is the counted allele, geno.Locus.Alt. Each error starts with the extension of the file at fault.
package plink

import (
	"errors"
	"fmt"
	"io"
	"slices"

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

// readBlock reads the .bim and the .bed side by side, and then sees whether they agree.
func (r *BedReader) readBlock() (*geno.Matrix, error) {
	n, block := len(r.samples), &geno.Matrix{Samples: r.samples}
	var bimErr, bedErr error
	parallel.Do(func() { block.Loci, bimErr = r.readLoci() }, func() {
		if bedErr = r.readRows(); bedErr == nil {
			block.Calls, block.Phased = decodeRows(r.rows, n)
		}
	})
	switch {
	case bimErr != nil:
		return nil, fmt.Errorf(".bim %w", bimErr)
	case bedErr != nil:
		return nil, fmt.Errorf(".bed: %w", bedErr)
	case r.read+len(block.Loci) == 0:
		return nil, errors.New(".bim lists no markers")
	case len(block.Calls) < len(block.Loci):
		return nil, fmt.Errorf(".bed ends at marker %d of the .bim, given the %d samples of the .fam; it is cut short, or the three files do not belong together",
			r.read+len(block.Calls)+1, n)
	case len(r.rows) > len(block.Loci)*rowBytes(n):
		return nil, fmt.Errorf(".bed is too long for the %d markers of the .bim and the %d samples of the .fam; one of those is cut short, or the three files do not belong together",
			r.read+len(block.Loci), n)
	case len(block.Loci) == 0:
		return nil, r.finish()
	}
	if err := r.checkPadding(); err != nil {
		return nil, err
	}
	r.read += len(block.Loci)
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

// readRows reads a block's rows, or what is left of the file.
func (r *BedReader) readRows() error {
	size := genofile.BlockLoci(len(r.samples)) * rowBytes(len(r.samples))
	r.rows = slices.Grow(r.rows[:0], size)
	got, err := io.ReadFull(r.bed, r.rows[:size])
	r.rows = r.rows[:got]
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}

// checkPadding notices a .fam that lacks a line or two but still fits the size of the .bed.
// Programs pad rows in different ways, but only genotypes differ from row to row.
func (r *BedReader) checkPadding() error {
	n, width := len(r.samples), rowBytes(len(r.samples))
	if r.read == 0 {
		r.padding = padding(r.rows[:width], n)
	}
	for j := range len(r.rows) / width {
		if padding(r.rows[j*width:(j+1)*width], n) != r.padding {
			return fmt.Errorf(".bed marker %d has calls beyond the %d samples of the .fam; use the .fam that was written with it", r.read+j+1, n)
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

// finish reports what was skipped, and returns io.EOF unless that was everything.
func (r *BedReader) finish() error {
	if r.skipped == r.read {
		return errors.New(".bim excludes every marker by a negative position; write 0 for a position that is not known")
	}
	if r.skipped > 0 {
		r.report.Notef("skipped %d of %d markers, which the .bim excludes by a negative position", r.skipped, r.read)
	}
	return io.EOF
}
