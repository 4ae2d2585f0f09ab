package linalg

import (
	"math"
	"sync/atomic"

	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// Cholesky is the upper triangular U of a matrix A = U'U.
type Cholesky struct {
	u        *Matrix
	inverses []simd.Tile // of U's diagonal tiles, which turns solving into multiplying
}

// Factorize overwrites a symmetric matrix with its factor, in n³/3 operations.
// It reports false if the matrix is not positive definite.
func Factorize(a *Matrix) (*Cholesky, bool) {
	c := &Cholesky{u: a, inverses: make([]simd.Tile, len(a.panels))}
	blocks := spans(len(a.panels))
	ready := make([]chan struct{}, len(blocks))
	for b := range ready {
		ready[b] = make(chan struct{})
	}
	var failed atomic.Bool
	// Each span of panels is a forward solve with those to its left, so workers follow one another closely.
	parallel.For(len(blocks), func(b int) {
		defer close(ready[b])
		for left, rows := range blocks[:b] {
			<-ready[left]
			if failed.Load() {
				return
			}
			c.solveBlock(a, rows, blocks[b])
		}
		if !c.factorBlock(blocks[b]) {
			failed.Store(true)
		}
	})
	return c, !failed.Load()
}

// factorBlock factors a block on the diagonal, once the tiles above it are solved.
func (c *Cholesky) factorBlock(block span) bool {
	top := block.from * side
	c.u.addBlock(-1, c.u, c.u, block, block, top)
	for q := block.from; q < block.to; q++ {
		panel := c.u.panels[q]
		for p := block.from; p < q; p++ {
			c.solveTile(panel, top, p)
		}
		simd.MulTile(tile(panel, q), panel[top:q*side], panel[top:], -1)
		if !factorTile(tile(panel, q), &c.inverses[q], min(side, c.u.rows-q*side)) {
			return false
		}
	}
	return true
}

// solveBlock advances the solution of U'x = b by a block of tiles.
func (c *Cholesky) solveBlock(b *Matrix, rows, cols span) {
	b.addBlock(-1, c.u, b, rows, cols, rows.from*side)
	for q := cols.from; q < cols.to; q++ {
		top := max(b.top(q), rows.from*side)
		for p := top / side; p < rows.to; p++ {
			c.solveTile(b.panels[q], top, p)
		}
	}
}

// solveTile advances the solution of U'x = panel by tile p. Rows above top are already accounted for.
func (c *Cholesky) solveTile(panel []simd.TileRow, top, p int) {
	x := tile(panel, p)
	simd.MulTile(x, c.u.panels[p][top:p*side], panel[top:], -1)
	rest := *x
	*x = simd.Tile{}
	simd.MulTile(x, c.inverses[p][:], rest[:], 1)
}

// factorTile factors and inverts the first n rows and columns of a diagonal tile.
func factorTile(u, inverse *simd.Tile, n int) bool {
	for i := range n {
		pivot := u[i][i]
		if !(pivot > 0) {
			return false
		}
		scale := 1 / math.Sqrt(pivot)
		for j := i; j < n; j++ {
			u[i][j] *= scale
		}
		for k := i + 1; k < n; k++ {
			for j := k; j < n; j++ {
				u[k][j] -= u[i][k] * u[i][j]
			}
		}
	}
	for i := n - 1; i >= 0; i-- {
		row := &inverse[i]
		row[i] = 1
		for k := i + 1; k < n; k++ {
			for j := k; j < n; j++ {
				row[j] -= u[i][k] * inverse[k][j]
			}
		}
		for j := i; j < n; j++ {
			row[j] /= u[i][i]
		}
	}
	return true
}

// LogDet is the logarithm of A's determinant.
func (c *Cholesky) LogDet() (sum float64) {
	for i := range c.u.rows {
		sum += 2 * math.Log(c.u.At(i, i))
	}
	return sum
}

// Whiten overwrites b with U⁻ᵀb and returns it, so that the result's Gram matrix is b'A⁻¹b.
func (c *Cholesky) Whiten(b *Matrix) *Matrix {
	down, across := spans(len(c.inverses)), spans(len(b.panels))
	parallel.For(len(across), func(job int) {
		for _, rows := range down {
			c.solveBlock(b, rows, across[job])
		}
	})
	return b
}

// Whitener returns U⁻ᵀ, whose Gram matrix is A⁻¹, in n³/3 operations.
// It reuses the memory of an earlier whitener of the same size, unless that is nil.
func (c *Cholesky) Whitener(w *Matrix) *Matrix {
	if w == nil {
		w = allocate(c.u.rows, c.u.rows, lower)
	}
	parallel.For(len(w.panels), func(q int) { clear(w.panels[q][w.top(q):]) })
	for i := range w.rows {
		w.Set(i, i, 1)
	}
	return c.Whiten(w)
}

// Solve returns A⁻¹b for one vector.
func (c *Cholesky) Solve(b []float64) []float64 {
	x := c.Whiten(FromColumns(len(b), b)).Column(0)
	x = append(x, make([]float64, len(c.inverses)*side-len(b))...)
	for q := len(c.inverses) - 1; q >= 0; q-- {
		rest := simd.TileRow(x[q*side:])
		solved := (*simd.TileRow)(x[q*side:])
		for i := range solved {
			solved[i] = dot(&c.inverses[q][i], &rest)
		}
		for i := range q * side {
			x[i] -= dot(&c.u.panels[q][i], solved)
		}
	}
	return x[:len(b)]
}

func dot(a, b *simd.TileRow) float64 {
	var s0, s1, s2, s3 float64
	for j := 0; j < side-3; j += 4 {
		s0, s1, s2, s3 = s0+a[j]*b[j], s1+a[j+1]*b[j+1], s2+a[j+2]*b[j+2], s3+a[j+3]*b[j+3]
	}
	return s0 + s1 + s2 + s3
}
