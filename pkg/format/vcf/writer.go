package vcf

import (
	"io"
	"math"
	"strconv"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/ordered"
	"github.com/gsim/gsim/pkg/geno"
)

// Writer is a geno.Writer. Of a sample it keeps the ID alone. An unknown REF
// is written as N, as plink2 does, because VCF requires one.
type Writer struct {
	out     io.Writer
	contigs []string
	started bool
}

// NewWriter writes to w, which needs no buffering. The header declares the
// contigs; loci on other chromosomes are written all the same.
func NewWriter(w io.Writer, contigs []string) *Writer { return &Writer{out: w, contigs: contigs} }

// Write adds a block of loci.
func (w *Writer) Write(block *geno.Matrix) error {
	if err := genofile.CheckLoci(block.Loci, math.MaxInt64); err != nil {
		return err
	}
	if !w.started {
		text, err := formatHeader(w.contigs, block.IDs())
		if err == nil {
			_, err = w.out.Write(text)
		}
		if err != nil {
			return err
		}
		w.started = true
	}
	n := len(block.Samples)
	return ordered.Write(w.out, len(block.Loci), 1+ordered.PieceSize/recordBytes(n), func(out []byte, from, to int) []byte {
		for j := from; j < to; j++ {
			out = appendCells(appendSite(out, block.Loci[j]), block.Calls[j], n, block.Phased)
		}
		return out
	})
}

// Close fails if no block was written, since an empty file would not be valid.
func (w *Writer) Close() error {
	if !w.started {
		return genofile.ErrNothingToWrite
	}
	return nil
}

// appendSite appends the fixed columns.
func appendSite(out []byte, l geno.Locus) []byte {
	if l = genofile.Filled(l); l.Ref == genofile.Unknown {
		l.Ref = "N"
	}
	out = strconv.AppendInt(append(append(out, l.Chrom...), '\t'), l.Pos, 10)
	for _, column := range [...]string{l.ID, l.Ref, l.Alt, ".", "."} {
		out = append(append(out, '\t'), column...)
	}
	return append(appendInfo(append(out, '\t'), l), "\tGT\t"...)
}

func appendInfo(out []byte, l geno.Locus) []byte {
	switch {
	case l.CM == 0 && l.Role == geno.QTL:
		return append(out, qtlFlag...)
	case l.CM == 0:
		return append(out, '.')
	case l.Role == geno.QTL:
		out = append(out, qtlFlag+";"...)
	}
	return strconv.AppendFloat(append(out, cmKey+"="...), l.CM, 'f', -1, 64)
}
