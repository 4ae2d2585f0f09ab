// Package coded multiplies matrices whose columns are markers, straight from packed genotypes.
package coded

import (
	"encoding/binary"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/parallel"
)

// Column is a marker with a value for each state: 0, 1 or 2 alt alleles, or geno.Missing.
type Column struct {
	Calls  geno.Calls
	Values [4]float64
}

// states is how many states the column's calls can take.
func (c *Column) states() int {
	if c.Calls.Missing == nil {
		return 3
	}
	return 4
}

// group is a few columns whose states combine into one byte, the first as the lowest digit.
// A table of sums over the group then does in one look-up the work of several columns.
type group []Column

// groups cuts columns into groups whose combinations fit in a byte.
func groups(columns []Column) []group {
	var out []group
	for len(columns) > 0 {
		size, combinations := 0, 1
		for size < len(columns) && combinations*columns[size].states() <= 256 {
			combinations *= columns[size].states()
			size++
		}
		out, columns = append(out, columns[:size]), columns[size:]
	}
	return out
}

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
			place *= uint64(g[c].states())
		}
		for b, eight := range digits {
			binary.LittleEndian.PutUint64(dst[8*b:], eight)
		}
	}
}

// Sum returns the sum of the columns for each of n individuals. An individual's
// sum does not depend on the number of threads.
func Sum(columns []Column, n int) []float64 {
	// A fixed number of partial sums keeps the order of additions fixed.
	const pieces = 16
	all := groups(columns)
	partial := make([][]float64, pieces)
	parallel.For(pieces, func(piece int) {
		sums, index := make([]float64, n), make([]uint8, 64*geno.Words(n))
		var table [256]float64
		for _, g := range all[piece*len(all)/pieces : (piece+1)*len(all)/pieces] {
			g.tabulate(&table)
			g.index(index)
			for i, combination := range index[:n] {
				sums[i] += table[combination]
			}
		}
		partial[piece] = sums
	})
	total := partial[0]
	for _, sums := range partial[1:] {
		for i, sum := range sums {
			total[i] += sum
		}
	}
	return total
}

// tabulate writes the sum of the group's values for every combination.
func (g group) tabulate(table *[256]float64) {
	table[0] = 0
	filled := 1
	for c := range g {
		for state := g[c].states() - 1; state >= 0; state-- {
			for e, sum := range table[:filled] {
				table[state*filled+e] = sum + g[c].Values[state]
			}
		}
		filled *= g[c].states()
	}
}
