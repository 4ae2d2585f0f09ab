package coded

import (
	"math/bits"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// tileSide is the number of individuals whose sums one row keeps in the first-level cache.
const tileSide = 8 * simd.SlabSize

// addGaps turns the product of columns whose missing calls were taken for state 0 into the true one. With M marking
// those calls and δ the difference in value, Z = Z₀ + Mδ, so
//
//	ZZ' = Z₀Z₀' + A + A',   A = Mδ(Z₀ + Mδ/2)'
//
// Each missing call adds one marker to one row of A, so the work is in proportion to their number.
func (t Triangle) addGaps(scale float64, columns []Column, n int) {
	side := min(tileSide, (n+simd.SlabSize-1)/simd.SlabSize*simd.SlabSize)
	tiles := memory.Large[simd.Floats](2 * side * side / simd.SlabSize)
	g := newGaps(columns, n)
	for top := t.From / side * side; top < t.To; top += side {
		rows := span{max(top, t.From), min(top+side, t.To)}
		for left := 0; left < t.columns() && t.firstRow(left) < rows.to; left += side {
			cols := span{left, min(left+side, t.columns())}
			direct := g.multiply(tiles, rows, cols)
			mirrored := direct
			if rows != cols {
				mirrored = g.multiply(tiles[len(tiles)/2:], cols, rows)
			}
			t.addTiles(scale, direct, mirrored)
		}
	}
}

type span struct{ from, to int }

// gaps is a chunk of columns, with each individual's missing calls.
type gaps struct {
	states  Packed
	values  []simd.Values // of δ(Z₀ + Mδ/2)
	missing []geno.Bits   // by individual
}

func newGaps(columns []Column, n int) gaps {
	calls, missing, values := make([]geno.Calls, len(columns)), make([]geno.Bits, len(columns)), make([]simd.Values, len(columns))
	for j, c := range columns {
		calls[j], missing[j] = c.Calls, c.Calls.Missing
		delta := c.Values[geno.Missing] - c.Values[0]
		c.Values[geno.Missing] -= delta / 2
		for state, value := range c.Values {
			values[j][state] = float32(delta * value)
		}
	}
	return gaps{Pack(calls, n, geno.Span(0, n)), values, geno.Transpose(missing, n)}
}

// tile is part of A. Its columns are padded to whole slabs on both sides.
type tile struct {
	rows, cols  span
	first, wide int // in slabs
	sums        []simd.Floats
}

func (a *tile) row(i int) []simd.Floats { return a.sums[(i-a.rows.from)*a.wide:][:a.wide] }

func (a *tile) at(i, k int) float32 {
	return a.sums[(i-a.rows.from)*a.wide+k/simd.SlabSize-a.first][uint(k)%simd.SlabSize]
}

func (g gaps) multiply(memory []simd.Floats, rows, cols span) *tile {
	const run = 16 // words of markers, whose states stay in the second-level cache
	first := cols.from / simd.SlabSize
	a := &tile{rows, cols, first, (cols.to+simd.SlabSize-1)/simd.SlabSize - first, memory}
	parallel.Ranges(rows.to-rows.from, 256, func(from, to int) {
		clear(a.sums[from*a.wide : to*a.wide])
		for start, words := 0, len(g.missing[0]); start < words; start += run {
			for i := rows.from + from; i < rows.from+to; i++ {
				sums := a.row(i)
				for w := start; w < min(start+run, words); w++ {
					for word := g.missing[i][w]; word != 0; word &= word - 1 {
						j := 64*w + bits.TrailingZeros64(word)
						simd.Add(sums, g.states.Marker(j)[first:], &g.values[j])
					}
				}
			}
		}
	})
	return a
}

// addTiles adds A + A', a few rows at a time so that the mirrored tile is read by cache lines.
func (t Triangle) addTiles(scale float64, direct, mirrored *tile) {
	const height, width = 16, 8
	rows, cols := direct.rows, direct.cols
	parallel.Ranges(rows.to-rows.from, height, func(from, to int) {
		for left := cols.from; left < cols.to; left += width {
			for i := rows.from + from; i < rows.from+to; i++ {
				out := t.Row(i)
				for k := left; k < min(left+width, cols.to, len(out)); k++ {
					out[k] += float32(scale * float64(direct.at(i, k)+mirrored.at(k, i)))
				}
			}
		}
	})
}
