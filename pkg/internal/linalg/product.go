package linalg

import (
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// span is a range of panels, or of tiles down a panel.
type span struct{ from, to int }

// spans cuts panels into ranges: wide enough to reuse what comes from memory, and many enough to share out.
func spans(panels int) []span {
	const widest, fewest = 6, 32
	width := min(max(panels/fewest, 1), widest)
	var all []span
	for from := 0; from < panels; from += width {
		all = append(all, span{from, min(from+width, panels)})
	}
	return all
}

// AddProduct sets m += alpha * a'b. Neither a nor b is symmetric.
func (m *Matrix) AddProduct(alpha float64, a, b *Matrix) {
	down, across := spans(len(a.panels)), spans(len(b.panels))
	parallel.For(len(down)*len(across), func(job int) {
		m.addBlock(alpha, a, b, down[job%len(down)], across[job/len(down)], a.rows)
	})
}

// addBlock is AddProduct for a block of m's tiles and the first depth rows of a and b.
func (m *Matrix) addBlock(alpha float64, a, b *Matrix, rows, cols span, depth int) {
	const run = 12 * side // rows of the block's panels that stay in the second-level cache together
	for k := 0; k < depth; k += run {
		end := min(k+run, depth)
		for q := cols.from; q < cols.to; q++ {
			panel := m.panels[q]
			for p := rows.from; p < min(rows.to, len(panel)/side); p++ {
				if top := max(k, a.top(p), b.top(q)); top < end {
					simd.MulTile(tile(panel, p), a.panels[p][top:end], b.panels[q][top:], alpha)
				}
			}
		}
	}
}

// Product returns a'b.
func Product(a, b *Matrix) *Matrix {
	m := New(a.cols, b.cols)
	m.AddProduct(1, a, b)
	return m
}

// Gram returns a'a.
func Gram(a *Matrix) *Matrix {
	m := NewSymmetric(a.cols)
	m.AddProduct(1, a, a)
	return m
}

// SquaredNorms returns the diagonal of m'm, for a matrix that is not symmetric.
func (m *Matrix) SquaredNorms() []float64 {
	sums := make([]float64, len(m.panels)*side)
	parallel.For(len(m.panels), func(p int) {
		var own simd.TileRow
		for i := m.top(p); i < m.rows; i++ {
			for j, x := range &m.panels[p][i] {
				own[j] += x * x
			}
		}
		copy(sums[p*side:], own[:])
	})
	return sums[:m.cols]
}
