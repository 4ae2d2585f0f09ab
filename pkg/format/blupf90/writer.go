package blupf90

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/ordered"
	"github.com/gsim/gsim/pkg/geno"
)

// Write writes a SNP file, with the calls of every line in the same columns, and its map.
// The format has no place for phase, pedigree or role.
func Write(snp, markerMap io.Writer, m *geno.Matrix) error {
	if len(m.Loci) == 0 {
		return genofile.ErrNothingToWrite
	}
	if err := genofile.CheckSamples(m.IDs()); err != nil {
		return err
	}
	width := 0
	for _, s := range m.Samples {
		if genofile.HasSpace(s.ID) {
			return fmt.Errorf("cannot hold the white space in the ID %.40q; rename it, or write VCF or Arrow", s.ID)
		}
		width = max(width, len(s.ID))
	}
	if err := writeMap(markerMap, m.Loci); err != nil {
		return err
	}
	rows, gap := geno.TransposeCalls(m.Calls, len(m.Samples)), strings.Repeat(" ", width+1)
	return ordered.Write(snp, len(rows), 1+ordered.PieceSize/(width+len(m.Loci)), func(out []byte, from, to int) []byte {
		for i := from; i < to; i++ {
			id := m.Samples[i].ID
			out = append(append(out, id...), gap[len(id):]...)
			out = append(appendDigits(out, rows[i], len(m.Loci)), '\n')
		}
		return out
	})
}

// spread moves each bit of a byte to a byte of its own.
var spread = func() (table [256]uint64) {
	for b := range table {
		table[b] = table[b>>1]<<8 | uint64(b&1)
	}
	return table
}()

func appendDigits(out []byte, row geno.Calls, markers int) []byte {
	end := len(out) + markers
	out = slices.Grow(out, markers+64)
	for w, first := range row.Hap1 {
		second, missing := row.Hap2[w], uint64(0)
		if row.Missing != nil {
			missing = row.Missing[w]
		}
		for range 8 {
			out = binary.LittleEndian.AppendUint64(out, '0'*genofile.EachByte+spread[byte(first)]+spread[byte(second)]+5*spread[byte(missing)])
			first, second, missing = first>>8, second>>8, missing>>8
		}
	}
	return out[:end]
}

func writeMap(w io.Writer, loci []geno.Locus) error {
	if err := genofile.CheckLoci(loci, math.MaxInt64); err != nil {
		return err
	}
	if j := slices.IndexFunc(loci, func(l geno.Locus) bool { return strings.HasPrefix(l.ID, "#") }); j >= 0 {
		return fmt.Errorf("marker %.40q would start a comment; rename it", loci[j].ID)
	}
	if _, err := fmt.Fprintln(w, strings.Join(mapColumns[:], " ")); err != nil {
		return err
	}
	const lineBytes = 32
	return ordered.Write(w, len(loci), ordered.PieceSize/lineBytes, func(out []byte, from, to int) []byte {
		for _, l := range loci[from:to] {
			l = genofile.Filled(l)
			out = fmt.Appendf(out, "%s %s %d %s %s %s\n", l.ID, l.Chrom, l.Pos, strconv.FormatFloat(l.CM, 'f', -1, 64), l.Ref, l.Alt)
		}
		return out
	})
}
