package coded

import (
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/progress"
)

// Triangle is rows From to To-1 of a symmetric matrix, each up to its diagonal entry or, if Width is not 0, of that whole width.
// An entry has the same bits whichever rows are computed with it, and on whichever side of the diagonal.
type Triangle struct {
	From, To, Width int
	Values          []float32
}

// NewTriangle allocates rows from to to-1.
func NewTriangle(from, to int) Triangle {
	return Triangle{}.Moved(from, to, 0)
}

// Moved returns other rows, of zeros, in the same memory if that is large enough.
func (t Triangle) Moved(from, to, width int) Triangle {
	size := entries(to) - entries(from)
	if width > 0 {
		size = (to - from) * width
	}
	if size > cap(t.Values) {
		return Triangle{from, to, width, memory.Large[float32](size)}
	}
	clear(t.Values[:size])
	return Triangle{from, to, width, t.Values[:size]}
}

// columns is the number of individuals that the rows reach.
func (t Triangle) columns() int { return max(t.To, t.Width) }

// firstRow is the first that has an entry in a column.
func (t Triangle) firstRow(column int) int {
	if t.Width > 0 {
		return t.From
	}
	return max(t.From, column)
}

func entries(rows int) int { return rows * (rows + 1) / 2 }

// Row returns the entries of row i.
func (t Triangle) Row(i int) []float32 {
	if t.Width > 0 {
		return t.Values[(i-t.From)*t.Width:][:t.Width]
	}
	return t.Values[entries(i)-entries(t.From):][:i+1]
}

// AddGram adds scale * ZZ' to the triangle, where Z has the columns and n rows.
// The task advances by one for each column.
func (t Triangle) AddGram(scale float64, columns []Column, n int, task progress.Task) {
	var routes [4][]int32
	for j := range columns {
		own, hasGaps := columns[j].route(n)
		if routes[own] = append(routes[own], int32(j)); hasGaps {
			routes[corrected] = append(routes[corrected], int32(j))
		}
	}
	var chunk []Column
	for route, indices := range routes {
		for part := range slices.Chunk(indices, chunkColumns(n)) {
			chunk = slices.Grow(chunk[:0], len(part))
			for _, j := range part {
				if chunk = append(chunk, columns[j]); route == counted || route == threeStates {
					chunk[len(chunk)-1].Calls.Missing = nil
				}
			}
			switch route {
			case counted:
				t.addCounted(scale, chunk, n)
			case threeStates:
				t.addWeighted(scale, chunk, 3)
			case fourStates:
				t.addWeighted(scale, chunk, 4)
			case corrected:
				t.addGaps(scale, chunk, n)
				continue
			}
			task.Advance(len(part))
		}
	}
}

// The ways in which a column is multiplied. The first two take missing calls for state 0, which the last then corrects.
const (
	counted = iota
	threeStates
	fourStates
	corrected
)

func (c *Column) route(n int) (route int, hasGaps bool) {
	// The shares of missing calls up to which correcting is faster than tables of four states.
	const fewIfCounted, fewIfWeighted = 0.12, 0.03
	switch missing := float64(c.Calls.Missing.Count()) / float64(n); {
	case c.isShiftedCount() && missing <= fewIfCounted:
		return counted, missing > 0
	case missing <= fewIfWeighted:
		return threeStates, missing > 0
	}
	return fourStates, false
}

// chunkColumns is the number of columns to repack at a time, which bounds the memory of that.
func chunkColumns(n int) int {
	const budget = 64 << 20 // bytes
	return min(max(budget*4/n, 1<<13), 1<<15) &^ 63
}

// isShiftedCount says whether the column is the allele count less a constant.
func (c *Column) isShiftedCount() bool {
	const rounding = 1e-12
	return math.Abs(c.Values[1]-c.Values[0]-1) < rounding && math.Abs(c.Values[2]-c.Values[1]-1) < rounding
}
