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
	ready := make([]chan struct{}, len(a.panels))
	for p := range ready {
		ready[p] = make(chan struct{})
	}
	var failed atomic.Bool
	// Each panel is a forward solve with the panels to its left, so workers follow one another closely.
	parallel.For(len(a.panels), func(q int) {
		defer close(ready[q])
		panel := a.panels[q]
		for p := range q {
			<-ready[p]
			if failed.Load() {
				return
			}
			c.solveTile(panel, 0, p)
		}
		simd.MulTile(tile(panel, q), panel[:q*side], panel, -1)
		if !factorTile(tile(panel, q), &c.inverses[q], min(side, a.rows-q*side)) {
			failed.Store(true)
		}
	})
	return c, !failed.Load()
}

// solveTile advances the solution of U'x = panel by tile p. Rows above top are zero.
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
	parallel.For(len(b.panels), func(q int) {
		for p := b.top(q) / side; p < len(c.inverses); p++ {
			c.solveTile(b.panels[q], b.top(q), p)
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
