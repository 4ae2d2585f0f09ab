package linalg_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gsim/gsim/pkg/internal/linalg"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

func randomMatrix(rows, cols int) *linalg.Matrix {
	m := linalg.New(rows, cols)
	m.Fill(func(j int, column []float64) {
		random := rng.New(1).At(j).Rand()
		for i := range column {
			column[i] = random.NormFloat64()
		}
	})
	return m
}

func dense(m *linalg.Matrix) *mat.Dense {
	rows, cols := m.Dims()
	d := mat.NewDense(rows, cols, nil)
	d.Apply(func(i, j int, _ float64) float64 { return m.At(i, j) }, d)
	return d
}

func TestAgainstGonum(t *testing.T) {
	for _, n := range []int{1, 2, 23, 24, 25, 100, 233} {
		a := randomMatrix(2*n+3, n)
		gram := linalg.Gram(a)
		var product, inverse mat.Dense
		product.Mul(dense(a).T(), dense(a))
		if !mat.EqualApprox(dense(gram), &product, 1e-10) || !mat.EqualApprox(dense(linalg.Product(a, a)), &product, 1e-10) {
			t.Fatalf("n = %d: wrong product", n)
		}
		factor, ok := linalg.Factorize(gram)
		if err := inverse.Inverse(&product); !ok || err != nil {
			t.Fatalf("n = %d: not factorised (%v)", n, err)
		}
		if want, _ := mat.LogDet(&product); math.Abs(factor.LogDet()-want) > 1e-8 {
			t.Errorf("n = %d: log-determinant %g, want %g", n, factor.LogDet(), want)
		}
		if reused := factor.Whitener(factor.Whitener(nil)); !mat.EqualApprox(dense(linalg.Gram(reused)), &inverse, 1e-10) {
			t.Errorf("n = %d: wrong inverse", n)
		}
		b := randomMatrix(n, 1).Column(0)
		var want mat.VecDense
		want.MulVec(&inverse, mat.NewVecDense(n, b))
		if !floats.EqualApprox(factor.Solve(b), want.RawVector().Data, 1e-10) {
			t.Errorf("n = %d: wrong solution", n)
		}
	}
}

func TestIndefiniteIsReported(t *testing.T) {
	for _, at := range []int{0, 30, 99} {
		gram := linalg.Gram(randomMatrix(200, 100))
		gram.Set(at, at, -1)
		if _, ok := linalg.Factorize(gram); ok {
			t.Errorf("a negative diagonal entry at %d went unnoticed", at)
		}
	}
}

func TestSameBitsOnAnyThreads(t *testing.T) {
	solve := func() []float64 {
		factor, _ := linalg.Factorize(linalg.Gram(randomMatrix(400, 300)))
		return linalg.Gram(factor.Whitener(nil)).Column(299)
	}
	if !slices.Equal(testkit.WithThreads(1, solve), testkit.WithThreads(5, solve)) {
		t.Error("the inverse depends on the thread count")
	}
}
