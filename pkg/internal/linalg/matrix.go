// Package linalg is the dense algebra of mixed models: products, Cholesky factors and inverses.
//
// A matrix is stored in panels of simd.TileSize columns, each contiguous from top to bottom.
// Every routine is arranged as products a'b of two panels, so the kernel
// streams both operands as they lie and nothing is ever repacked.
package linalg

import (
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/simd"
)

const side = simd.TileSize

// Matrix is a dense matrix, padded with zeros to whole tiles.
type Matrix struct {
	rows, cols int
	panels     [][]simd.TileRow
	shape      shape
}

// shape says which tiles count; routines skip the others.
type shape uint8

const (
	full      shape = iota
	symmetric       // the tiles on and above the diagonal stand for the whole
	lower           // the tiles above the diagonal are zero
)

func tiles(n int) int { return (n + side - 1) / side }

// New returns a matrix of zeros.
func New(rows, cols int) *Matrix { return allocate(rows, cols, full) }

// NewSymmetric returns a symmetric matrix of zeros. Only entries with i <= j are kept.
func NewSymmetric(n int) *Matrix { return allocate(n, n, symmetric) }

func allocate(rows, cols int, s shape) *Matrix {
	m := &Matrix{rows: rows, cols: cols, shape: s, panels: make([][]simd.TileRow, tiles(cols))}
	for p := range m.panels {
		height := tiles(rows)
		if s == symmetric {
			height = p + 1
		}
		m.panels[p] = make([]simd.TileRow, height*side)
	}
	return m
}

// Dims returns the numbers of rows and columns.
func (m *Matrix) Dims() (rows, cols int) { return m.rows, m.cols }

// At returns an entry.
func (m *Matrix) At(i, j int) float64 {
	if m.shape == symmetric && i > j {
		i, j = j, i
	}
	return m.panels[j/side][i][j%side]
}

// Set stores an entry; in a symmetric matrix i <= j.
func (m *Matrix) Set(i, j int, value float64) { m.panels[j/side][i][j%side] = value }

// Columns calls visit, in parallel, with a copy of each column; for a symmetric matrix,
// of its part down to the diagonal.
func (m *Matrix) Columns(visit func(j int, column []float64)) {
	m.eachPanel(func(panel []simd.TileRow, first int, columns [][]float64) {
		for c, column := range columns {
			for i := range column {
				column[i] = panel[i][c]
			}
			visit(first+c, column)
		}
	})
}

// Fill has fill write each column, in parallel; for a symmetric matrix, its part
// down to the diagonal. The column starts as zeros.
func (m *Matrix) Fill(fill func(j int, column []float64)) {
	m.eachPanel(func(panel []simd.TileRow, first int, columns [][]float64) {
		clear(panel)
		for c, column := range columns {
			clear(column)
			fill(first+c, column)
			for i, value := range column {
				panel[i][c] = value
			}
		}
	})
}

// eachPanel lends work a buffer of the right length for each column of a panel.
func (m *Matrix) eachPanel(work func(panel []simd.TileRow, first int, columns [][]float64)) {
	parallel.Workers(len(m.panels), func() func(int) {
		buffer := make([]float64, m.rows)
		return func(p int) {
			columns := make([][]float64, min(side, m.cols-p*side))
			for c := range columns {
				columns[c] = buffer
				if m.shape == symmetric {
					columns[c] = buffer[:p*side+c+1]
				}
			}
			work(m.panels[p], p*side, columns)
		}
	})
}

// Zero clears the matrix.
func (m *Matrix) Zero() {
	parallel.For(len(m.panels), func(p int) { clear(m.panels[p]) })
}

// top is the first row of a panel that can be other than zero.
func (m *Matrix) top(panel int) int {
	if m.shape == lower {
		return panel * side
	}
	return 0
}

func tile(panel []simd.TileRow, t int) *simd.Tile { return (*simd.Tile)(panel[t*side:]) }

// AddProduct sets m += alpha * a'b. Neither a nor b is symmetric.
func (m *Matrix) AddProduct(alpha float64, a, b *Matrix) {
	// A few tiles a job, so that a matrix of one panel is shared out too.
	const run = 16
	runs := (len(a.panels) + run - 1) / run
	parallel.For(len(m.panels)*runs, func(job int) {
		q, first := job/runs, job%runs*run
		panel := m.panels[q]
		for p := first; p < min(first+run, len(panel)/side); p++ {
			top := max(a.top(p), b.top(q))
			simd.MulTile(tile(panel, p), a.panels[p][top:a.rows], b.panels[q][top:], alpha)
		}
	})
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

// FromColumns makes a matrix of vectors of the given length.
func FromColumns(rows int, columns ...[]float64) *Matrix {
	m := New(rows, len(columns))
	m.Fill(func(j int, column []float64) { copy(column, columns[j]) })
	return m
}

// Column returns a copy of a column.
func (m *Matrix) Column(j int) []float64 {
	column := make([]float64, m.rows)
	for i := range column {
		column[i] = m.At(i, j)
	}
	return column
}
