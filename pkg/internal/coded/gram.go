package coded

import (
	"math"

	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/progress"
)

// Triangle is rows From to To-1 of a symmetric matrix, each up to its diagonal entry.
type Triangle struct {
	From, To int
	Values   []float32
}

// NewTriangle allocates rows from to to-1.
func NewTriangle(from, to int) Triangle {
	return Triangle{from, to, memory.Large[float32](entries(to) - entries(from))}
}

func entries(rows int) int { return rows * (rows + 1) / 2 }

// Row returns entries 0 to i of row i.
func (t Triangle) Row(i int) []float32 {
	return t.Values[entries(i)-entries(t.From):][:i+1]
}

// AddGram adds scale * ZZ' to the triangle, where Z has the columns and n rows.
// The task advances by one for each column.
func (t Triangle) AddGram(scale float64, columns []Column, n int, task progress.Task) {
	var counted, whole, gapped []Column
	for _, column := range columns {
		switch {
		case column.Calls.Missing != nil:
			gapped = append(gapped, column)
		case column.isShiftedCount():
			counted = append(counted, column)
		default:
			whole = append(whole, column)
		}
	}
	t.addCounted(scale, counted, n, task)
	t.addWeighted(scale, whole, 3, task)
	t.addWeighted(scale, gapped, 4, task)
}

// isShiftedCount says whether the column is the allele count less a constant.
func (c *Column) isShiftedCount() bool {
	const rounding = 1e-12
	return math.Abs(c.Values[1]-c.Values[0]-1) < rounding && math.Abs(c.Values[2]-c.Values[1]-1) < rounding
}
