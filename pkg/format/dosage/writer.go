package dosage

import (
	"io"
	"slices"

	"github.com/gsim/gsim/pkg/format/delimited"
	"github.com/gsim/gsim/pkg/format/internal/ordered"
	"github.com/gsim/gsim/pkg/geno"
)

// Write writes a row for each individual and a column for each marker, under the given names.
// The separator is a comma or a tab, and a missing call is NA.
func Write(w io.Writer, m *geno.Matrix, names []string, separator byte) error {
	text, header := delimited.NewWriter(w, rune(separator)), []byte(idLabel)
	for _, name := range names {
		header = text.AppendText(append(header, separator), name)
	}
	if _, err := w.Write(append(header, '\n')); err != nil {
		return err
	}
	rows, n := geno.TransposeCalls(m.Calls, len(m.Samples)), len(m.Loci)
	// fours spells four calls, by their bits of Hap1 and then of Hap2.
	var fours [256][8]byte
	for bits := range fours {
		for k := range 4 {
			fours[bits][2*k], fours[bits][2*k+1] = separator, byte('0'+bits>>k&1+bits>>(4+k)&1)
		}
	}
	return ordered.Write(w, len(rows), 1+ordered.PieceSize/(2*n+16), func(out []byte, from, to int) []byte {
		for i := from; i < to; i++ {
			out = append(appendCalls(text.AppendText(out, m.Samples[i].ID), rows[i], n, &fours), '\n')
		}
		return out
	})
}

func appendCalls(out []byte, row geno.Calls, n int, fours *[256][8]byte) []byte {
	out = slices.Grow(out, 3*n)
	for j := 0; j < n; j += 4 {
		w, shift := j/64, j%64
		four := &fours[row.Hap1[w]>>shift&15|row.Hap2[w]>>shift&15<<4]
		if j+4 <= n && (row.Missing == nil || row.Missing[w]>>shift&15 == 0) {
			out = append(out, four[:]...)
			continue
		}
		for k := range min(4, n-j) {
			if row.State(j+k) == geno.Missing {
				out = append(out, four[0], 'N', 'A')
			} else {
				out = append(out, four[2*k:2*k+2]...)
			}
		}
	}
	return out
}
