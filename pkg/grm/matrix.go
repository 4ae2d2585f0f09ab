// Package grm computes genomic relationship matrices.
package grm

import (
	"fmt"

	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/parallel"
)

// Kind is the genetic effect whose covariance a matrix describes.
type Kind string

// The kinds, named as in a relationships table.
const (
	Additive  Kind = "additive"
	Dominance Kind = "dominance"
)

// Kinds lists the kinds in the order in which tables hold them.
var Kinds = []Kind{Additive, Dominance}

// Matrix is a symmetric matrix, kept as its lower triangle.
type Matrix struct {
	lower coded.Triangle
	// Markers is the number of markers behind the matrix, or 0 if that is not known.
	Markers int
	// Shared counts the markers behind each entry, where that varies. It may be nil.
	Shared *Matrix
	// deferred is set in a matrix that is never held whole; see Options.Memory.
	deferred *deferred
}

// NewMatrix returns a matrix of zeros for n individuals.
func NewMatrix(n int) *Matrix { return &Matrix{lower: coded.NewTriangle(0, n)} }

// N is the number of individuals.
func (m *Matrix) N() int {
	if m.deferred != nil {
		return m.deferred.n
	}
	return m.lower.To
}

// Lower returns entries 0 to i of row i, for reading or writing.
func (m *Matrix) Lower(i int) []float32 {
	if m.deferred != nil {
		return m.deferredRow(i, 0)[:i+1]
	}
	return m.lower.Row(i)
}

// At returns an entry of a matrix that is held whole.
func (m *Matrix) At(i, j int) float64 { return float64(m.lower.Row(max(i, j))[min(i, j)]) }

// RowsTo fills dst with whole rows, from the given one on.
func (m *Matrix) RowsTo(dst []float32, first int) {
	n := m.N()
	rows := len(dst) / n
	if m.deferred != nil {
		for r := range rows {
			copy(dst[r*n:], m.deferredRow(first+r, n))
		}
		return
	}
	parallel.Ranges(rows, 32, func(from, to int) { m.mirror(dst[from*n:to*n], first+from) })
}

// mirror is RowsTo for a matrix that is held whole.
func (m *Matrix) mirror(dst []float32, first int) {
	n := m.N()
	rows := len(dst) / n
	for r := range rows {
		copy(dst[r*n:], m.Lower(first+r))
	}
	// The rest is the transpose of a band of columns, taken four rows at a time where it is whole.
	i := first + 1
	for ; i < n && (i < first+rows || (n-i)%4 != 0); i++ {
		for r, value := range m.Lower(i)[first:min(i, first+rows)] {
			dst[r*n+i] = value
		}
	}
	for ; i < n; i += 4 {
		band := func(k int) []float32 { return m.lower.Row(i + k)[first:][:rows] }
		a, b, c, d := band(0), band(1), band(2), band(3)
		for r := range a {
			out := (*[4]float32)(dst[r*n+i:])
			out[0], out[1], out[2], out[3] = a[r], b[r], c[r], d[r]
		}
	}
}

// Select returns the matrix of the given individuals, which may repeat.
func (m *Matrix) Select(individuals []int) *Matrix {
	picked := NewMatrix(len(individuals))
	picked.Markers = m.Markers
	for i, from := range individuals {
		row := picked.Lower(i)
		for j := range row {
			row[j] = float32(m.At(from, individuals[j]))
		}
	}
	return picked
}

// Relationships is one or more matrices over the same individuals.
type Relationships struct {
	IDs      []string
	Matrices map[Kind]*Matrix
	// Part is set if these are only some rows of the lower triangles, which IDs then names.
	Part *Part
}

// Kinds lists the matrices that are there.
func (r *Relationships) Kinds() []Kind {
	var kinds []Kind
	for _, kind := range Kinds {
		if r.Matrices[kind] != nil {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// Join returns the matrices of both, in r's order of individuals.
func (r *Relationships) Join(other *Relationships) (*Relationships, error) {
	place := make(map[string]int, len(other.IDs))
	for i, id := range other.IDs {
		place[id] = i
	}
	order := make([]int, len(r.IDs))
	for i, id := range r.IDs {
		var found bool
		if order[i], found = place[id]; !found || len(r.IDs) != len(other.IDs) {
			return nil, fmt.Errorf("the matrices are of different individuals (%d and %d); compute both from one set of genotypes",
				len(r.IDs), len(other.IDs))
		}
	}
	joined := &Relationships{IDs: r.IDs, Matrices: map[Kind]*Matrix{}}
	for _, kind := range r.Kinds() {
		joined.Matrices[kind] = r.Matrices[kind]
	}
	for _, kind := range other.Kinds() {
		if joined.Matrices[kind] != nil {
			return nil, fmt.Errorf("both hold the %s matrix; give only one", kind)
		}
		joined.Matrices[kind] = other.Matrices[kind].Select(order)
	}
	return joined, nil
}
