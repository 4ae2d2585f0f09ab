package gblup

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/linalg"
	"github.com/gsim/gsim/pkg/internal/parallel"
)

// term is a random effect with covariance θK among the records.
type term struct {
	name  string
	k     *grm.Matrix // nil on the iterative path
	level []int       // of each record, for a random factor
}

// model is the restricted likelihood of V = Σ θK + θe R, where R holds the inverse weights.
// The last entry of θ is θe. Its matrices are scratch space that each evaluation overwrites.
type model struct {
	terms []term
	y, r  []float64
	fixed [][]float64
	// fixedPrecision is that of the prior on the fixed effects: 0, except in a threshold model.
	fixedPrecision float64
	v, w, p        *linalg.Matrix
}

func newModel(terms []term, t *fit.Training) *model {
	n := len(t.Y)
	m := &model{terms: terms, y: fit.Adjust(t.Y, t.Fixed), fixed: t.Fixed, r: inverseWeights(t)}
	m.v, m.p = linalg.NewSymmetric(n), linalg.NewSymmetric(n)
	return m
}

func inverseWeights(t *fit.Training) []float64 {
	r := slices.Repeat([]float64{1}, len(t.Y))
	for i, weight := range t.Weight {
		r[i] = 1 / weight
	}
	return r
}

func median(x []float64) float64 { return slices.Sorted(slices.Values(x))[len(x)/2] }

// solution is the model at one θ, with P = V⁻¹ - V⁻¹X(X'V⁻¹X)⁻¹X'V⁻¹.
type solution struct {
	theta         []float64
	logLikelihood float64
	py, fixed     []float64
	diagonal      []float64 // of P
	v, xvx        *linalg.Cholesky
	x             *linalg.Matrix // whitened
	// score and information are the likelihood's gradient and average information.
	score       []float64
	information *mat.SymDense
}

// solve factors V. It returns nil if V is not positive definite.
func (m *model) solve(theta []float64) *solution {
	n := len(m.y)
	m.v.Fill(func(j int, column []float64) {
		for t, term := range m.terms {
			for i, k := range term.k.Lower(j) {
				column[i] += theta[t] * float64(k)
			}
		}
		column[j] += theta[len(m.terms)] * m.r[j]
	})
	s := &solution{theta: theta}
	var ok bool
	if s.v, ok = linalg.Factorize(m.v); !ok {
		return nil
	}
	s.x = s.v.Whiten(linalg.FromColumns(n, m.fixed...))
	xvx := linalg.Gram(s.x)
	for k := range m.fixed {
		xvx.Set(k, k, xvx.At(k, k)+m.fixedPrecision)
	}
	if s.xvx, ok = linalg.Factorize(xvx); !ok {
		return nil
	}
	s.fixed = s.xvx.Solve(linalg.Product(s.x, s.v.Whiten(linalg.FromColumns(n, m.y))).Column(0))
	residual := slices.Clone(m.y)
	for k, column := range m.fixed {
		floats.AddScaled(residual, -s.fixed[k], column)
	}
	s.py = s.v.Solve(residual)
	s.logLikelihood = -(s.v.LogDet() + s.xvx.LogDet() + floats.Dot(m.y, s.py)) / 2
	return s
}

// quadratic returns B'PB.
func (s *solution) quadratic(b *linalg.Matrix) *linalg.Matrix {
	_, cols := b.Dims()
	out := linalg.NewSymmetric(cols)
	s.addQuadratic(out, s.v.Whiten(b))
	return out
}

// addQuadratic adds B'PB to out, given the whitened B.
func (s *solution) addQuadratic(out, whitened *linalg.Matrix) {
	explained := s.explained(whitened)
	out.AddProduct(1, whitened, whitened)
	out.AddProduct(-1, explained, explained)
}

// explained is the part of a whitened B that the fixed effects account for.
func (s *solution) explained(whitened *linalg.Matrix) *linalg.Matrix {
	return s.xvx.Whiten(linalg.Product(s.x, whitened))
}

// differentiate fills in the derivatives of the latest solution:
//
//	score_a = (y'P Ka P y - tr(P Ka)) / 2,   information_ab = y'P Ka P Kb P y / 2
func (m *model) differentiate(s *solution) {
	n, size := len(m.y), len(s.theta)
	kpy := make([][]float64, size)
	parallel.For(len(m.terms), func(t int) { kpy[t] = multiply(m.terms[t].k, s.py) })
	kpy[size-1] = floats.MulTo(make([]float64, n), m.r, s.py)

	twice := s.quadratic(linalg.FromColumns(n, kpy...))
	s.score, s.information = make([]float64, size), mat.NewSymDense(size, nil)
	for a, trace := range m.traces(s) {
		s.score[a] = (floats.Dot(s.py, kpy[a]) - trace) / 2
		for b := a; b < size; b++ {
			s.information.SetSym(a, b, twice.At(a, b)/2)
		}
	}
}

// traces returns tr(PK) for each term and the residual.
func (m *model) traces(s *solution) []float64 {
	m.w = s.v.Whitener(m.w)
	m.p.Zero()
	s.addQuadratic(m.p, m.w)
	perTerm := make([][]float64, len(s.theta))
	for t := range perTerm {
		perTerm[t] = make([]float64, len(m.y))
	}
	s.diagonal = make([]float64, len(m.y))
	m.p.Columns(func(j int, column []float64) {
		for t, term := range m.terms {
			k := term.k.Lower(j)
			perTerm[t][j] = 2*dot(k, column) - float64(k[j])*column[j]
		}
		s.diagonal[j], perTerm[len(m.terms)][j] = column[j], m.r[j]*column[j]
	})
	traces := make([]float64, len(perTerm))
	for t, parts := range perTerm {
		traces[t] = floats.Sum(parts)
	}
	return traces
}

// multiply returns Kx.
func multiply(k *grm.Matrix, x []float64) []float64 {
	out := make([]float64, len(x))
	for i, own := range x {
		row := k.Lower(i)
		sum := float64(row[i]) * own
		for j, entry := range row[:i] {
			sum += float64(entry) * x[j]
			out[j] += float64(entry) * own
		}
		out[i] += sum
	}
	return out
}

func dot(a []float32, b []float64) float64 {
	var even, odd float64
	for len(a) >= 2 && len(b) >= 2 {
		even, odd = even+float64(a[0])*b[0], odd+float64(a[1])*b[1]
		a, b = a[2:], b[2:]
	}
	if len(a) == 1 {
		even += float64(a[0]) * b[0]
	}
	return even + odd
}
