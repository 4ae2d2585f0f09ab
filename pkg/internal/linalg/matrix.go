// Package linalg is the dense algebra of mixed models: products, Cholesky factors and inverses.
//
// A matrix is stored in panels of simd.TileSize columns, each contiguous from top to bottom.
// Every routine is arranged as products a'b of two panels, so the kernel
// streams both operands as they lie and nothing is ever repacked.
package linalg

import (
	"github.com/gsim/gsim/pkg/internal/memory"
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
	count := tiles(rows) * tiles(cols)
	if s == symmetric {
		count = (count + tiles(cols)) / 2
	}
	all := memory.Large[simd.TileRow](count * side)
	for p := range m.panels {
		height := tiles(rows) * side
		if s == symmetric {
			height = (p + 1) * side
		}
		m.panels[p], all = all[:height:height], all[height:]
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
	m.eachColumn(func(j int, column []float64) {
		panel, c := m.panels[j/side][:len(column)], uint(j)%side
		for i := range column {
			column[i] = panel[i][c]
		}
		visit(j, column)
	})
}

// Fill has fill write each column, in parallel; for a symmetric matrix, its part
// down to the diagonal. The column starts as zeros.
func (m *Matrix) Fill(fill func(j int, column []float64)) {
	m.eachColumn(func(j int, column []float64) {
		panel, c := m.panels[j/side], uint(j)%side
		if c == 0 {
			clear(panel) // restores the padding, and brings the panel into the cache in order
		}
		clear(column)
		fill(j, column)
		for i, value := range column {
			panel[i][c] = value
		}
	})
}

// eachColumn lends work a buffer as long as the column. One worker takes a panel's columns, in order.
func (m *Matrix) eachColumn(work func(j int, buffer []float64)) {
	parallel.Workers(len(m.panels), func() func(int) {
		buffer := make([]float64, m.rows)
		return func(p int) {
			for j := p * side; j < min((p+1)*side, m.cols); j++ {
				if m.shape == symmetric {
					buffer = buffer[:j+1]
				}
				work(j, buffer)
			}
		}
	})
}

// Zero clears the matrix.
func (m *Matrix) Zero() {
	parallel.For(len(m.panels), func(p int) { clear(m.panels[p]) })
}

// CopyFrom overwrites the matrix with another of its shape and size.
func (m *Matrix) CopyFrom(other *Matrix) {
	parallel.For(len(m.panels), func(p int) { copy(m.panels[p], other.panels[p]) })
}

// top is the first row of a panel that can be other than zero.
func (m *Matrix) top(panel int) int {
	if m.shape == lower {
		return panel * side
	}
	return 0
}

func tile(panel []simd.TileRow, t int) *simd.Tile { return (*simd.Tile)(panel[t*side:]) }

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

// Transposed returns a copy of a full matrix with rows and columns exchanged.
func (m *Matrix) Transposed() *Matrix {
	out := New(m.cols, m.rows)
	parallel.For(len(out.panels), func(q int) {
		for p, panel := range m.panels {
			from, to := tile(panel, q), tile(out.panels[q], p)
			for i := range side {
				for j := range side {
					to[j][i] = from[i][j]
				}
			}
		}
	})
	return out
}
