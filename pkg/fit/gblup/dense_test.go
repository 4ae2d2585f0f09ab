package gblup_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

func dense(rows, cols int, at func(i, j int) float64) *mat.Dense {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(i, j int, _ float64) float64 { return at(i, j) }, m)
	return m
}

func product(factors ...mat.Matrix) *mat.Dense {
	var m mat.Dense
	m.Product(factors...)
	return &m
}

func inverse(a mat.Matrix) *mat.Dense {
	var m mat.Dense
	if err := m.Inverse(a); err != nil {
		panic(err)
	}
	return &m
}

func one(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// textbook is a mixed model as the books write it, with V = Σ θK.
type textbook struct {
	y, x *mat.Dense
	k    []*mat.Dense
}

func (b textbook) covariance(theta []float64) *mat.Dense {
	n, _ := b.y.Dims()
	return dense(n, n, func(i, j int) (v float64) {
		for a, k := range b.k {
			v += theta[a] * k.At(i, j)
		}
		return v
	})
}

func (b textbook) likelihood(theta []float64) (logLikelihood float64, p *mat.Dense) {
	p = inverse(b.covariance(theta))
	xvx := product(b.x.T(), p, b.x)
	logDetInverse, _ := mat.LogDet(p)
	p.Sub(p, product(p, b.x, inverse(xvx), b.x.T(), p))
	return (logDetInverse - math.Log(mat.Det(xvx)) - product(b.y.T(), p, b.y).At(0, 0)) / 2, p
}

// henderson solves the mixed-model equations for u ~ N(0, g), with all other terms in r.
// The equations of u are multiplied by g, which may be singular.
func (b textbook) henderson(z, g, r *mat.Dense) (u, pev *mat.Dense) {
	_, fixed := b.x.Dims()
	size := fixed + g.RawMatrix().Rows
	var w mat.Dense
	w.Augment(b.x, z)
	scale := dense(size, size, func(i, j int) float64 {
		if min(i, j) < fixed {
			return one(i == j)
		}
		return g.At(i-fixed, j-fixed)
	})
	left := product(scale, w.T(), inverse(r), &w)
	left.Add(left, dense(size, size, func(i, j int) float64 { return one(i == j && i >= fixed) }))
	c := product(inverse(left), scale)
	return mat.DenseCopyOf(product(c, w.T(), inverse(r), b.y).Slice(fixed, size, 0, 1)), mat.DenseCopyOf(c.Slice(fixed, size, fixed, size))
}

func TestAgreesWithDenseAlgebra(t *testing.T) {
	for name, c := range map[string]struct {
		records                  int
		dominance, weights, pens bool
	}{
		"plain": {records: 50}, "dominance": {records: 50, dominance: true}, "weights": {records: 50, weights: true},
		"pens": {records: 50, pens: true}, "repeated": {records: 80}, "everything": {90, true, true, true},
	} {
		t.Run(name, func(t *testing.T) {
			g, n, who := testkit.Genotypes(3, 56, 40, 0), c.records, cycle(c.records, 50)
			p := simulate(5, g, who, 1.5, 1)
			p.method.Dominance, p.settings.Fixed = c.dominance, []string{"sex", "age"}
			age, pen, w := numbers(p.records, "age"), numbers(p.records, "pen"), slices.Repeat([]float64{1}, n)
			b := textbook{
				y: mat.NewDense(n, 1, numbers(p.records, "y")),
				x: dense(n, 3, func(i, j int) float64 { return []float64{1, float64(who[i] % 2), age[i]}[j] }),
			}
			z, kinds := dense(n, 56, func(i, j int) float64 { return one(who[i] == j) }), grm.Kinds[:1+int(one(c.dominance))]
			matrices := p.relationships(t, kinds...).Matrices
			for _, kind := range kinds {
				b.k = append(b.k, product(z, dense(56, 56, matrices[kind].At), z.T()))
			}
			if c.pens {
				p.settings.Random = []string{"pen"}
				b.k = append(b.k, dense(n, n, func(i, j int) float64 { return one(pen[i] == pen[j]) }))
			}
			if n > 50 {
				b.k = append(b.k, product(z, z.T()))
			}
			if c.weights {
				p.settings.Weight, w = "w", numbers(p.records, "w")
			}
			b.k = append(b.k, dense(n, n, func(i, j int) float64 { return one(i == j) / w[i] }))

			result, _ := p.run(t)
			if got, want := result.Variances.Len(), len(b.k)+len(kinds); got != want {
				t.Fatalf("%d variances, want %d", got, want)
			}
			estimates := numbers(result.Variances, "estimate")
			theta := estimates[:len(b.k)]
			b.checkMaximum(t, theta)
			b.checkErrors(t, estimates, numbers(result.Variances, "se"))
			for a, kind := range kinds {
				others := slices.Clone(theta)
				others[a] = 0
				prior := dense(56, 56, func(i, j int) float64 { return theta[a] * matrices[kind].At(i, j) })
				u, pev := b.henderson(z, prior, b.covariance(others))
				got, reliability := byKey(result.Predictions, "id", string(kind)), byKey(result.Predictions, "id", "reliability")
				for i, id := range g.IDs() {
					near(t, string(kind), got[id], u.At(i, 0), 1e-6)
					if kind == grm.Additive {
						near(t, "reliability", reliability[id], 1-pev.At(i, i)/prior.At(i, i), 1e-6)
					}
				}
			}
		})
	}
}

func (b textbook) checkMaximum(t *testing.T, theta []float64) {
	t.Helper()
	best, _ := b.likelihood(theta)
	for a := range theta {
		for _, step := range []float64{-1e-3, 1e-3} {
			moved := slices.Clone(theta)
			moved[a] = max(0, moved[a]+step)
			if other, _ := b.likelihood(moved); other > best {
				t.Errorf("%v is likelier than the estimate %v", moved, theta)
			}
		}
	}
}

// checkErrors compares standard errors with the inverse average information, and that of h2 with the delta method.
func (b textbook) checkErrors(t *testing.T, estimates, se []float64) {
	t.Helper()
	theta := estimates[:len(b.k)]
	_, p := b.likelihood(theta)
	py, size, total := product(p, b.y), len(theta), floats.Sum(theta)
	covariance := inverse(dense(size, size, func(i, j int) float64 {
		if theta[i] == 0 || theta[j] == 0 {
			return one(i == j)
		}
		return product(py.T(), b.k[i], p, b.k[j], py).At(0, 0) / 2
	}))
	for a := range theta {
		if theta[a] > 0 {
			near(t, "se", se[a], math.Sqrt(covariance.At(a, a)), 1e-6)
		}
	}
	gradient := dense(size, 1, func(i, _ int) float64 { return one(theta[i] > 0) * (one(i == 0) - theta[0]/total) / total })
	near(t, "h2", estimates[size], theta[0]/total, 1e-12)
	near(t, "se of h2", se[size], math.Sqrt(product(gradient.T(), covariance, gradient).At(0, 0)), 1e-6)
}
