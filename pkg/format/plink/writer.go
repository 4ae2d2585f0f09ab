package plink

import (
	"fmt"
	"io"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/ordered"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/parallel"
)

// BedWriter is a geno.Writer. The format has no place for phase, generation or role,
// so a QTL is written as a marker. Phenotypes are written as missing.
type BedWriter struct {
	bed, bim, fam io.Writer
	started       bool
}

// NewBedWriter writes to the three files, which need no buffering and may be written to at the same time.
// A sample without a family is given its own ID as one.
func NewBedWriter(bed, bim, fam io.Writer) *BedWriter {
	return &BedWriter{bed: bed, bim: bim, fam: fam}
}

// Write adds a block of loci.
func (w *BedWriter) Write(block *geno.Matrix) error {
	if err := genofile.CheckLoci(block.Loci, maxPos); err != nil {
		return fmt.Errorf(".bim: %w", err)
	}
	if !w.started {
		if err := w.start(block); err != nil {
			return err
		}
	}
	var bimErr, bedErr error
	parallel.Do(func() { bimErr = w.writeLoci(block.Loci) }, func() { bedErr = w.writeRows(block.Calls, len(block.Samples)) })
	if bimErr != nil {
		return fmt.Errorf(".bim: %w", bimErr)
	}
	if bedErr != nil {
		return fmt.Errorf(".bed: %w", bedErr)
	}
	return nil
}

func (w *BedWriter) writeLoci(loci []geno.Locus) error {
	const lineBytes = 32
	return ordered.Write(w.bim, len(loci), ordered.PieceSize/lineBytes, func(out []byte, from, to int) []byte {
		for _, locus := range loci[from:to] {
			out = appendLocus(out, locus)
		}
		return out
	})
}

func (w *BedWriter) writeRows(rows []geno.Calls, n int) error {
	return ordered.Write(w.bed, len(rows), 1+ordered.PieceSize/rowBytes(n), func(out []byte, from, to int) []byte {
		return appendRows(out, rows[from:to], n)
	})
}

func (w *BedWriter) start(block *geno.Matrix) error {
	text, err := formatFam(block)
	if err == nil {
		_, err = w.fam.Write(text)
	}
	if err != nil {
		return fmt.Errorf(".fam: %w", err)
	}
	if _, err := io.WriteString(w.bed, markerMajor); err != nil {
		return fmt.Errorf(".bed: %w", err)
	}
	w.started = true
	return nil
}

// Close fails if no block was written, since empty files would not be valid.
func (w *BedWriter) Close() error {
	if !w.started {
		return genofile.ErrNothingToWrite
	}
	return nil
}
