package gblup

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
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
	keepP          bool // for leaving one out
}

func newModel(terms []term, t *fit.Training) *model {
	n := len(t.Y)
	m := &model{terms: terms, y: fit.Adjust(t.Y, t.Fixed), fixed: t.Fixed, r: inverseWeights(t), keepP: t.LeaveOneOut}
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

// quadraticDiagonal returns the diagonal of B'PB, given the whitened B.
func (s *solution) quadraticDiagonal(whitened *linalg.Matrix) []float64 {
	diagonal := whitened.SquaredNorms()
	floats.Sub(diagonal, s.explained(whitened).SquaredNorms())
	return diagonal
}

// explained is the part of a whitened B that the fixed effects account for.
func (s *solution) explained(whitened *linalg.Matrix) *linalg.Matrix {
	return s.xvx.Whiten(linalg.Product(s.x, whitened))
}

// differentiate fills in the derivatives of the latest solution:
//
//	score_a = (y'P Ka P y - tr(P Ka)) / 2,   information_ab = y'P Ka P Kb P y / 2
func (m *model) differentiate(s *solution) {
	s.score = m.inform(s)
	floats.Sub(s.score, m.traces(s))
	floats.Scale(0.5, s.score)
}

// inform is the part of differentiate that takes only n² operations. It returns each y'PKPy.
func (m *model) inform(s *solution) []float64 {
	n, size := len(m.y), len(s.theta)
	kpy := make([][]float64, size)
	parallel.For(len(m.terms), func(t int) { kpy[t] = multiply(m.terms[t].k, s.py) })
	kpy[size-1] = floats.MulTo(make([]float64, n), m.r, s.py)

	twice := s.quadratic(linalg.FromColumns(n, kpy...))
	s.information = mat.NewSymDense(size, nil)
	for a := range size {
		for b := a; b < size; b++ {
			s.information.SetSym(a, b, twice.At(a, b)/2)
		}
	}
	return frame.Map(kpy, func(x []float64) float64 { return floats.Dot(s.py, x) })
}

// traces returns tr(PK) for each term and the residual.
func (m *model) traces(s *solution) []float64 {
	m.w = s.v.Whitener(m.w)
	if len(m.terms) == 1 && m.fixedPrecision == 0 && !m.keepP {
		// tr(PV) is the records less the fixed effects, so P's diagonal gives both traces, unless θK is lost in V.
		s.diagonal = s.quadraticDiagonal(m.w)
		residual, free := floats.Dot(m.r, s.diagonal), float64(len(m.y)-len(m.fixed))
		if rest := free - s.theta[1]*residual; rest > 1e-4*free {
			return []float64{rest / s.theta[0], residual}
		}
	}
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
