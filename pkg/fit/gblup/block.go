package gblup

import (
	"github.com/gsim/gsim/pkg/internal/linalg"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// width is the number of vectors that the iterative solver carries at once, for the price of one.
const width = simd.StripWidth

// block holds so many vectors side by side, with a row for each record or marker.
type block []simd.Strip

// byColumn is a number for each vector of a block.
type byColumn [width]float64

func same(x float64) (all byColumn) {
	for k := range all {
		all[k] = x
	}
	return all
}

func (b block) dot(other block) (sums byColumn) {
	for i := range b {
		for k, x := range &b[i] {
			sums[k] += float64(x) * float64(other[i][k])
		}
	}
	return sums
}

// addScaled sets b = x + scale·y.
func (b block) addScaled(x block, scale byColumn, y block) {
	var narrow simd.Strip
	for k := range narrow {
		narrow[k] = float32(scale[k])
	}
	for i := range b {
		to, base, step := &b[i], &x[i], &y[i]
		for k := range narrow {
			to[k] = base[k] + narrow[k]*step[k]
		}
	}
}

func (b block) column(k int) []float64 {
	column := make([]float64, len(b))
	for i := range b {
		column[i] = float64(b[i][k])
	}
	return column
}

func (b block) setColumn(k int, column []float64) {
	for i := range b {
		b[i][k] = float32(column[i])
	}
}

// lowRank is a matrix FF' of few columns F.
type lowRank struct {
	f, transposed *linalg.Matrix
	wide          *linalg.Matrix // scratch
}

func newLowRank(f *linalg.Matrix) *lowRank {
	rows, _ := f.Dims()
	return &lowRank{f, f.Transposed(), linalg.New(rows, width)}
}

// subtract takes FF'x from out, which may be x.
func (l *lowRank) subtract(out, x block) {
	for i := range x {
		for k, value := range &x[i] {
			l.wide.Set(i, k, float64(value))
		}
	}
	along := linalg.Product(l.f, l.wide)
	l.wide.Zero()
	l.wide.AddProduct(1, l.transposed, along)
	for i := range out {
		for k := range width {
			out[i][k] -= float32(l.wide.At(i, k))
		}
	}
}
