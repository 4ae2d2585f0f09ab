package linalg_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gsim/gsim/pkg/internal/linalg"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

func draw(rows, cols int) *linalg.Matrix {
	m := linalg.New(rows, cols)
	m.Fill(func(j int, column []float64) {
		random := rng.New(1).At(cols).At(j).Rand()
		for i := range column {
			column[i] = random.NormFloat64()
		}
	})
	return m
}

func covariance(n int) *linalg.Matrix {
	m := linalg.Gram(draw(30, n))
	for i := range n {
		m.Set(i, i, m.At(i, i)+10)
	}
	return m
}

func dense(m *linalg.Matrix) *mat.Dense {
	rows, cols := m.Dims()
	d := mat.NewDense(rows, cols, nil)
	for j := range cols {
		d.SetCol(j, m.Column(j))
	}
	return d
}

func product(factors ...mat.Matrix) *mat.Dense {
	var d mat.Dense
	d.Product(factors...)
	return &d
}

func near(t *testing.T, name string, got, want mat.Matrix) {
	t.Helper()
	if !mat.EqualApprox(got, want, 1e-9) {
		rows, cols := want.Dims()
		t.Errorf("%s differs at %d x %d", name, rows, cols)
	}
}

func TestAgainstGonum(t *testing.T) {
	for _, n := range []int{1, 23, 24, 25, 101, 313} {
		a, b := covariance(n), draw(n, 27)
		near(t, "Product", dense(linalg.Product(b, draw(n, 5))), product(dense(b).T(), dense(draw(n, 5))))
		near(t, "Gram", dense(linalg.Gram(b)), product(dense(b).T(), dense(b)))

		var want mat.Cholesky
		var inverse mat.SymDense
		if !want.Factorize(mat.NewSymDense(n, dense(a).RawMatrix().Data)) || want.InverseTo(&inverse) != nil {
			t.Fatal("the fixture is singular")
		}
		got, ok := linalg.Factorize(a)
		if !ok || math.Abs(got.LogDet()-want.LogDet()) > 1e-9 {
			t.Fatalf("n = %d: ok is %t, log determinant %g, want %g", n, ok, got.LogDet(), want.LogDet())
		}
		near(t, "Solve", mat.NewVecDense(n, got.Solve(b.Column(0))), product(&inverse, dense(b).ColView(0)))
		near(t, "Whitener", dense(linalg.Gram(got.Whitener(got.Whitener(nil)))), &inverse)
		quadratic := product(dense(b).T(), &inverse, dense(b))
		near(t, "Whiten", dense(linalg.Gram(got.Whiten(b))), quadratic)
	}
}

// From 64 panels on, work goes in blocks of several tiles.
func TestBlockedInverseAtAnyThreadCount(t *testing.T) {
	const n = 1543
	invert := func() *linalg.Matrix {
		factor, _ := linalg.Factorize(covariance(n))
		return linalg.Gram(factor.Whitener(nil))
	}
	a, inverse := covariance(n), testkit.WithThreads(1, invert)
	if !reflect.DeepEqual(inverse, testkit.WithThreads(5, invert)) {
		t.Error("the inverse depends on the number of threads")
	}
	for j := range n {
		if one := floats.Dot(a.Column(j), inverse.Column(j)); !(math.Abs(one-1) < 1e-9) {
			t.Fatalf("entry %d of the diagonal of A times its inverse is %g", j, one)
		}
	}
}

func TestNotPositiveDefinite(t *testing.T) {
	for _, i := range []int{0, 30, 100} {
		for _, pivot := range []float64{0, -1, math.NaN()} {
			a := covariance(101)
			a.Set(i, i, pivot)
			if _, ok := linalg.Factorize(a); ok {
				t.Errorf("accepted %g at %d", pivot, i)
			}
			a.Fill(func(j int, column []float64) { column[j] = 1 })
			if factor, ok := linalg.Factorize(a); !ok || factor.LogDet() != 0 {
				t.Errorf("after %g at %d, the matrix cannot be used again", pivot, i)
			}
		}
	}
}

func TestColumns(t *testing.T) {
	for _, m := range []*linalg.Matrix{draw(7, 53), covariance(53)} {
		got := make([][]float64, 53)
		m.Columns(func(j int, column []float64) { got[j] = slices.Clone(column) })
		for j := range got {
			want := m.Column(j)
			if len(want) == len(got) {
				want = want[:j+1]
			}
			if !slices.Equal(got[j], want) {
				t.Fatalf("column %d is %v, want %v", j, got[j], want)
			}
		}
	}
}
