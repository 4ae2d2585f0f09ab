package grm

import (
	"fmt"
	"math"

	"github.com/gsim/gsim/pkg/internal/memory"
)

// Builder makes a matrix from whole rows, checking that they are finite and symmetric.
// The zero value is ready for use.
type Builder struct {
	matrix *Matrix
	rows   int
	// pending is, for each later row, a weighted sum of its entries as the earlier rows gave them.
	// Comparing such sums finds asymmetry without keeping the upper triangle.
	pending []float64
}

// weight varies irregularly, so that entries in the wrong order change a sum.
func weight(i int) float64 { return 1 + float64(uint32(i)*2654435769>>20)/(1<<12) }

// Add takes the next row.
func (b *Builder) Add(row []float32) error {
	if b.matrix == nil {
		n := float64(len(row))
		if err := memory.Check(2*n*n, fmt.Sprintf("a matrix of %d individuals", len(row))); err != nil {
			return err
		}
		b.matrix, b.pending = NewMatrix(len(row)), make([]float64, len(row))
	}
	i, n := b.rows, b.matrix.N()
	if len(row) != n || i >= n {
		return fmt.Errorf("row %d has %d values, and the matrix %d columns; it must be square", i+1, len(row), n)
	}
	copy(b.matrix.Lower(i), row)
	var sum, squares float64
	for j, value := range row[:i] {
		sum, squares = sum+weight(j)*float64(value), squares+float64(value)*float64(value)
	}
	own, later := weight(i), b.pending[i+1:]
	for j, value := range row[i+1:] {
		later[j] += own * float64(value)
	}
	b.rows++
	gap, size := math.Abs(sum-b.pending[i]), math.Sqrt(squares)+math.Abs(float64(row[i]))
	if math.IsNaN(gap+size) || math.IsInf(gap+size, 0) {
		return fmt.Errorf("row or column %d has a missing or infinite value; fill it in", i+1)
	}
	if gap > 1e-3*size {
		return fmt.Errorf("row %d differs from column %d; a relationship matrix is symmetric, with rows and columns in one order", i+1, i+1)
	}
	return nil
}

// Matrix returns the finished matrix.
func (b *Builder) Matrix() (*Matrix, error) {
	if b.matrix == nil || b.rows != b.matrix.N() {
		return nil, fmt.Errorf("%d rows of %d values are not a square matrix; keep one row for each column", b.rows, len(b.pending))
	}
	return b.matrix, nil
}
