package coded

import (
	"slices"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/simd"
	"github.com/gsim/gsim/pkg/progress"
)

// Limit is temporary.
var Limit = 256

// addWeighted is AddGram for any columns. For a strip of 64 individuals and a group of markers,
// it tabulates the products of their values with every combination of genotypes.
// Each other individual then adds one row of that table to its 64 sums.
func (t Triangle) addWeighted(scale float64, columns []Column, n int, task progress.Task) {
	const chunk = 1024 // groups summed in float32 before they join the total, which bounds rounding error
	all := groups(columns, Limit)
	strips := geno.Words(t.To)
	stride := strips*64 + 64 // the spare line keeps the groups' indices out of one cache set
	index := make([]uint8, (min(chunk, len(all))+simd.Groups)*stride)
	for part := range slices.Chunk(all, chunk) {
		parallel.For(len(part), func(g int) { part[g].index(index[g*stride:][:strips*64], 0) })
		parallel.Workers(strips, func() func(int) {
			tables, buffer := new(simd.Tables), make([]simd.Strip, t.To-t.From)
			return func(strip int) {
				first := max(strip*64, t.From)
				sums := buffer[:t.To-first]
				clear(sums)
				for g := 0; g < len(part); g += simd.Groups {
					for k := range tables {
						if g+k < len(part) {
							part[g+k].tabulateProducts(tables[k][:], strip)
						} else {
							clear(tables[k][:])
						}
					}
					simd.Lookup(sums, tables, index[g*stride+first:], stride)
				}
				for i := range sums {
					out := t.Row(first + i)[strip*64:]
					for k, sum := range sums[i][:min(64, len(out))] {
						out[k] += float32(scale * float64(sum))
					}
				}
			}
		})
		for _, g := range part {
			task.Advance(len(g))
		}
	}
}

// tabulateProducts writes, for every combination, its product with each individual of a strip.
func (g group) tabulateProducts(table []simd.Strip, strip int) {
	table[0] = simd.Strip{}
	filled := 1
	for c := range g {
		var values [4]float32
		for state, value := range g[c].Values {
			values[state] = float32(value)
		}
		var column simd.Strip
		low, high := g[c].Calls.StateBits(strip)
		for k := range column {
			column[k] = values[low&1|high&1<<1]
			low, high = low>>1, high>>1
		}
		for state := g[c].states() - 1; state >= 0; state-- {
			simd.Extend(table[state*filled:], table[:filled], &column, values[state])
		}
		filled *= g[c].states()
	}
}
