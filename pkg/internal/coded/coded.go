// Package coded multiplies matrices whose columns are markers, straight from packed genotypes.
package coded

import (
	"encoding/binary"

	"github.com/gsim/gsim/pkg/geno"
)

// Column is a marker with a value for each state: 0, 1 or 2 alt alleles, or geno.Missing.
type Column struct {
	Calls  geno.Calls
	Values [4]float64
}

// Squared returns the column with its values squared.
func (c Column) Squared() Column {
	for state, value := range c.Values {
		c.Values[state] = value * value
	}
	return c
}

// statesOf is how many states the calls can take.
func statesOf(calls geno.Calls) int {
	if calls.Missing == nil {
		return 3
	}
	return 4
}

// group is a few columns whose states combine into one byte, the first as the lowest digit.
// A table of sums over the group then does in one look-up the work of several columns.
type group []Column

// spread puts each bit of a byte in a byte of its own.
var spread = func() (table [256]uint64) {
	for b := range table {
		for bit := range 8 {
			table[b] |= uint64(b>>bit&1) << (8 * bit)
		}
	}
	return table
}()

// index writes the combination of each individual. The length of dst is a multiple of 64.
func (g group) index(dst []uint8) {
	for w := 0; len(dst) > 0; w, dst = w+1, dst[64:] {
		var digits [8]uint64
		place := uint64(1)
		for c := range g {
			low, high := g[c].Calls.StateBits(w)
			for b := range digits {
				digits[b] += place * (spread[uint8(low)] + 2*spread[uint8(high)])
				low, high = low>>8, high>>8
			}
			place *= uint64(statesOf(g[c].Calls))
		}
		for b, eight := range digits {
			binary.LittleEndian.PutUint64(dst[8*b:], eight)
		}
	}
}
