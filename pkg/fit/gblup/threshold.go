package gblup

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/internal/fastmath"
	"github.com/gsim/gsim/pkg/progress"
)

// probit fits a threshold model by expectation propagation (Minka 2001). Each class is replaced by the normal
// record that would tell as much about its liability, given all other records. Those stand-ins form an ordinary
// model whose restricted likelihood has the same gradient, without the downward bias of a Laplace approximation.
type probit struct {
	*model
	class      []float64
	noise      []float64 // the residual variance of each liability
	thresholds []float64 // from -Inf to +Inf
	moves      []float64 // their last steps
}

const (
	probitTolerance = 1e-5
	momentum        = 0.7
	// mostVariance, with a residual of 1, stops a variance whose likelihood has no peak.
	mostVariance = 100
	// leastPrecision keeps a stand-in finite when its class is certain anyway.
	leastPrecision = 1e-4
)

func newProbit(m *model, t *fit.Training) *probit {
	p := &probit{model: m, class: t.Y, noise: slices.Clone(m.r), thresholds: t.StartingThresholds(), moves: make([]float64, t.Classes)}
	m.fixedPrecision = t.ProbitPrecision()
	for i := range m.y {
		m.y[i], m.r[i] = p.standIn(i, 0, 0)
	}
	return p
}

func (p *probit) maximise(report progress.Reporter) (*solution, error) {
	task := report.Start("threshold model", -1)
	defer task.Done()
	residual := len(p.terms)
	theta, floor := append(slices.Repeat([]float64{0.4 / float64(residual)}, residual), 1), make([]float64, residual+1)
	for range 5 * maxIterations {
		s := p.solve(theta)
		if s == nil {
			return nil, errNotCovariance
		}
		p.differentiate(s)
		task.Advance(1)
		// The residual variance is 1 by definition.
		s.score[residual] = 0
		for a := range theta {
			s.information.SetSym(a, residual, 0)
		}
		step := s.step(s.information, floor)
		theta = slices.Clone(theta)
		gain := 0.0
		for a := range residual {
			theta[a] = min(max(theta[a]+step[a], theta[a]/4-0.01, 0), 2*theta[a]+0.2, mostVariance)
			gain += math.Abs((theta[a] - s.theta[a]) * s.score[a])
		}
		if gain+p.refine(s) < probitTolerance {
			noteBounds(s.theta, floor, p.terms, report)
			if slices.Contains(s.theta, mostVariance) {
				report.Notef("the markers separate the classes completely, so a variance has no finite estimate; it was stopped at %d", mostVariance)
			}
			return s, nil
		}
	}
	return nil, errors.New("the threshold model did not converge; merge classes that have few records, or fit fewer effects")
}

// refine moves the thresholds and the stand-ins, and returns a measure of how far they had to go.
func (p *probit) refine(s *solution) (change float64) {
	const damping = 0.8
	// What the other records say of each liability, less its residual.
	means, variances := make([]float64, len(p.y)), make([]float64, len(p.y))
	for i := range p.y {
		means[i], variances[i] = p.y[i]-s.py[i]/s.diagonal[i], max(0, 1/s.diagonal[i]-p.r[i])
	}
	change = p.moveThresholds(means, variances)
	for i, variance := range variances {
		y, r := p.standIn(i, means[i], variance)
		precision := damping/r + (1-damping)/p.r[i]
		y = (damping*y/r + (1-damping)*p.y[i]/p.r[i]) / precision
		change += (fastmath.Square(precision-1/p.r[i]) + fastmath.Square(precision*(y-p.y[i]))) / 100
		p.y[i], p.r[i] = y, 1/precision
	}
	return change
}

// edges returns, for the lower and upper threshold of a record's class, the first derivative of the class's
// log-probability by that threshold, and the threshold's distance from the mean over the liability's variance.
func (p *probit) edges(i int, mean, variance float64) (slopes, distances [2]float64) {
	const far = 25 // SDs, beyond which the density underflows
	sd, k, unit := math.Sqrt(variance+p.noise[i]), int(p.class[i]), distuv.UnitNormal
	low, high := min(max((p.thresholds[k]-mean)/sd, -far), far-1), max(min((p.thresholds[k+1]-mean)/sd, far), 1-far)
	// The CDF is exact in its lower tail.
	mass := unit.CDF(high) - unit.CDF(low)
	if low > 0 {
		mass = unit.CDF(-low) - unit.CDF(-high)
	}
	return [2]float64{-unit.Prob(low) / (mass * sd), unit.Prob(high) / (mass * sd)}, [2]float64{low / sd, high / sd}
}

// standIn returns the value and variance of the normal record that moves the mean and variance as the class does.
func (p *probit) standIn(i int, mean, variance float64) (y, r float64) {
	slopes, distances := p.edges(i, mean, variance)
	slope := -slopes[0] - slopes[1]
	bend := max(slope*slope+floats.Dot(slopes[:], distances[:]), leastPrecision/(1+leastPrecision*variance))
	return mean + slope/bend, max(1/bend-variance, p.noise[i])
}

// moveThresholds takes a Newton step in each but the first, which the mean stands in for, short enough to keep them in order, and returns the gain.
func (p *probit) moveThresholds(means, variances []float64) (gain float64) {
	slope, bend := make([]float64, len(p.thresholds)), make([]float64, len(p.thresholds))
	for i, class := range p.class {
		slopes, distances := p.edges(i, means[i], variances[i])
		for side, s := range slopes {
			slope[int(class)+side] += s
			bend[int(class)+side] += s * (s + distances[side])
		}
	}
	old := slices.Clone(p.thresholds)
	for k := 2; k < len(old)-1; k++ {
		if bend[k] > 0 {
			// Thresholds, mean and variances can only spread together, each waiting for the others; momentum hastens that.
			step := slope[k] / bend[k]
			if step*p.moves[k] > 0 {
				step += momentum * p.moves[k]
			}
			step = min(max(step, -0.5, 0.4*(old[k-1]-old[k])), 0.5, 0.4*(old[k+1]-old[k]))
			p.thresholds[k], p.moves[k], gain = old[k]+step, step, gain+step*slope[k]
		}
	}
	return gain
}

// describe takes all of a liability but the additive value to be as uncertain as before any record.
func (p *probit) describe(s *solution, l *learner, reliability []float64) *fit.Probit {
	pev := slices.Repeat([]float64{floats.Sum(s.theta[1:len(p.terms)])}, len(reliability))
	for i, known := range reliability {
		pev[i] += s.theta[0] * math.Max(l.relationships.Matrices[l.kinds[0]].At(i, i), 0) * (1 - known)
	}
	return &fit.Probit{Fixed: s.fixed, Thresholds: p.thresholds[1 : len(p.thresholds)-1], PEV: pev}
}
