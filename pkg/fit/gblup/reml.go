package gblup

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/progress"
)

const (
	maxIterations = 200
	// tolerance bounds the last step's gain in log-likelihood: a step of about 1e-4 standard errors.
	tolerance = 1e-8
	// lastGain is that of a step that leaves about the tolerance.
	lastGain = 1e-4
	// leastResidual, as a share of the trait's variance, keeps V regular when G is singular.
	leastResidual = 1e-5
)

var errNotConverged = errors.New("REML did not converge; the random effects may be confounded, so fit fewer of them")

// maximise finds the REML estimates by average-information steps (Gilmour et al. 1995),
// holding variances that reach their lower bound.
func maximise(m *model, report progress.Reporter) (*solution, error) {
	task := report.Start("REML", -1)
	defer task.Done()
	shares := m.shares()
	current := m.start(shares)
	if current == nil {
		return nil, errNotCovariance
	}
	// A wild record of little weight inflates the plain variance; y'Py shows by how much.
	if scale := floats.Dot(m.y, current.py) / float64(len(m.y)-len(m.fixed)); scale < 0.1 {
		floats.Scale(scale, shares)
		current = m.start(shares)
	}
	floor := make([]float64, len(shares))
	floor[len(floor)-1] = leastResidual * shares[len(floor)-1]
	var previous *solution
	var previousGain float64
	for range maxIterations {
		m.differentiate(current)
		task.Advance(1)
		step := current.step(curvature(previous, current), floor)
		if floats.Dot(step, current.score) < tolerance {
			noteBounds(current.theta, floor, m.terms, report)
			return current, nil
		}
		next := m.climb(current, step, floor)
		if next == nil {
			// Rounding hides any further gain. The search has overwritten the factor, so restore it.
			best := m.solve(current.theta)
			best.score, best.information, best.diagonal = current.score, current.information, current.diagonal
			noteBounds(best.theta, floor, m.terms, report)
			return best, nil
		}
		if gain := floats.Dot(step, current.score); gain < lastGain && gain < previousGain/100 && !m.keepP {
			// Convergence this fast leaves nothing for a further step, so its traces are spared.
			m.inform(next)
			noteBounds(next.theta, floor, m.terms, report)
			return next, nil
		}
		previous, current, previousGain = current, next, floats.Dot(step, current.score)
	}
	return nil, errNotConverged
}

// shares returns, for each term, the θ at which it would explain all of the trait's variance.
func (m *model) shares() []float64 {
	n := float64(len(m.y))
	variance := floats.Dot(m.y, m.y) / (n - float64(len(m.fixed)))
	var shares []float64
	for _, term := range m.terms {
		shares = append(shares, variance/max(term.meanDiagonal(), 1e-12))
	}
	return append(shares, variance/median(m.r))
}

// start gives the residual the larger part, and more of it if a matrix is slightly indefinite.
func (m *model) start(shares []float64) *solution {
	for _, explained := range []float64{0.4, 0.1, 0.01} {
		theta := floats.ScaleTo(make([]float64, len(shares)), explained/float64(len(m.terms)), shares)
		theta[len(m.terms)] = (1 - explained) * shares[len(m.terms)]
		if s := m.solve(theta); s != nil {
			return s
		}
	}
	return nil
}

// curvature corrects the average information by the change in score over a short last step (BFGS),
// which turns linear convergence into superlinear.
func curvature(previous, current *solution) *mat.SymDense {
	if previous == nil || current.logLikelihood-previous.logLikelihood > 0.1 {
		return current.information
	}
	size := len(current.theta)
	moved := mat.NewVecDense(size, floats.SubTo(make([]float64, size), current.theta, previous.theta))
	seen := mat.NewVecDense(size, floats.SubTo(make([]float64, size), previous.score, current.score))
	var expected mat.VecDense
	expected.MulVec(current.information, moved)
	if !(mat.Dot(seen, moved) > 0.05*mat.Dot(&expected, moved)) || mat.Dot(&expected, moved) <= 0 {
		return current.information
	}
	var corrected mat.SymDense
	corrected.SymRankOne(current.information, 1/mat.Dot(seen, moved), seen)
	corrected.SymRankOne(&corrected, -1/mat.Dot(&expected, moved), &expected)
	return &corrected
}

// step is Newton's step in the variances that are free to move.
func (s *solution) step(curvature *mat.SymDense, floor []float64) []float64 {
	atFloor := func(a int) bool { return s.theta[a] <= floor[a] }
	// Where the information all but vanishes, a falling variance should head for zero, not for minus infinity.
	bounded := mat.NewSymDense(len(floor), nil)
	bounded.CopySym(curvature)
	for a, score := range s.score {
		if !atFloor(a) {
			bounded.SetSym(a, a, max(curvature.At(a, a), -score/(4*s.theta[a])))
		}
	}
	free := indices(len(floor), func(a int) bool { return !atFloor(a) || s.score[a] > 0 })
	for {
		step := mat.NewVecDense(len(floor), nil)
		step.MulVec(inverseOver(bounded, free), mat.NewVecDense(len(floor), s.score))
		blocked := slices.IndexFunc(free, func(a int) bool { return atFloor(a) && step.AtVec(a) < 0 })
		if blocked < 0 {
			return step.RawVector().Data
		}
		free = slices.Delete(free, blocked, blocked+1)
	}
}

// climb takes as much of the step as raises the likelihood, or returns nil.
func (m *model) climb(from *solution, step, floor []float64) *solution {
	for length := 1.0; length > 1e-6; length /= 2 {
		theta := floats.AddScaledTo(make([]float64, len(step)), from.theta, length, step)
		for a := range theta {
			theta[a] = max(theta[a], floor[a])
		}
		if s := m.solve(theta); s != nil && s.logLikelihood > from.logLikelihood {
			return s
		}
	}
	return nil
}

// inverseOver inverts the given rows and columns, leaving the others zero.
// Directions in which variances are confounded are left out.
func inverseOver(a *mat.SymDense, kept []int) *mat.Dense {
	size := a.SymmetricDim()
	unit := make([]float64, size)
	for _, k := range kept {
		if a.At(k, k) > 0 {
			unit[k] = 1 / math.Sqrt(a.At(k, k))
		}
	}
	scaled := mat.NewSymDense(size, nil)
	for i := range size {
		for j := i; j < size; j++ {
			scaled.SetSym(i, j, unit[i]*unit[j]*a.At(i, j))
		}
	}
	inverse := mat.NewDense(size, size, nil)
	var eigen mat.EigenSym
	if !eigen.Factorize(scaled, true) {
		return inverse
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for k, value := range eigen.Values(nil) {
		if value > 1e-10 {
			vector := mat.NewVecDense(size, floats.MulTo(make([]float64, size), unit, mat.Col(nil, k, &vectors)))
			inverse.RankOne(inverse, 1/value, vector, vector)
		}
	}
	return inverse
}

func indices(n int, keep func(int) bool) (kept []int) {
	for i := range n {
		if keep(i) {
			kept = append(kept, i)
		}
	}
	return kept
}

func noteBounds(theta, floor []float64, terms []term, report progress.Reporter) {
	for a, name := range componentNames(terms) {
		if theta[a] <= floor[a] {
			report.Notef("the %s variance is estimated at zero", name)
		}
	}
}

func componentNames(terms []term) (names []string) {
	for _, term := range terms {
		names = append(names, term.name)
	}
	return append(names, fit.Residual)
}

// covariance is the sampling covariance of the variances that are above zero.
func (s *solution) covariance() *mat.Dense {
	return inverseOver(s.information, indices(len(s.theta), func(a int) bool { return s.theta[a] > 0 }))
}

// variances lists the components, then h2 and d2 as shares of their sum, with standard errors
// from the inverse information. A variance at zero has none.
func (s *solution) variances(terms []term) (list []fit.Variance) {
	size, covariance := len(s.theta), s.covariance()
	add := func(name string, estimate float64, gradient []float64) {
		se, g := math.NaN(), mat.NewVecDense(size, gradient)
		if estimate > 0 {
			se = math.Sqrt(mat.Inner(g, covariance, g))
		}
		list = append(list, fit.Variance{Component: name, Estimate: estimate, SE: se})
	}
	for a, name := range componentNames(terms) {
		gradient := make([]float64, size)
		gradient[a] = 1
		add(name, s.theta[a], gradient)
	}
	total := floats.Sum(s.theta)
	for a, term := range terms {
		if ratio, genetic := map[string]string{fit.Additive: fit.H2, fit.Dominance: fit.D2}[term.name]; genetic {
			gradient := slices.Repeat([]float64{-s.theta[a] / (total * total)}, size)
			gradient[a] += 1 / total
			add(ratio, s.theta[a]/total, gradient)
		}
	}
	return list
}
