package gblup

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gsim/gsim/pkg/internal/rng"
)

// stochastic is REML without a factor of V. Since E[u'PKPu] = tr(PK) for records u simulated from the model,
//
//	score_a = (y'P Ka P y - mean of u'P Ka P u) / 2
//
// With N probes the estimates differ from exact REML's by 1/√N standard errors. The search uses one block, which holds y and
// the same probes throughout, so that each solution starts the next. Near the end, many more probes correct its score.
type stochastic struct {
	*conjugate
	y      []float64
	key    rng.Key
	probes probes
	// solved is P times the block, at solvedAt, and working is P times each K·Py.
	solved, working block
	solvedAt, floor []float64
	// errors is shown the further probes with their solutions.
	errors *simulatedErrors
}

const (
	// nearGain and finalGain are squared lengths of a step, in standard errors.
	nearGain, finalGain = 0.3, 0.004
	// probeError bounds e'Ve for a probe's solution, which moves a variance by at most about 1.4√probeError standard errors, and in practice far less.
	probeError = 0.1
	// leastIterative, as a share of the residual's start, is its floor: the solver slows as that falls.
	leastIterative = 1e-3
)

// extraBlocks gives 256 probes, and fewer to data too large for the exact solver, whose standard errors are small anyway.
func extraBlocks(records int) int { return min(max(560_000/records, 4), 15) }

func (s *stochastic) maximise(theta []float64) (*solution, error) {
	size, current := len(theta), &solution{theta: theta}
	s.floor = append(make([]float64, size-1), leastIterative*theta[size-1])
	s.probes, s.solved, s.working = s.drawProbes(s.key.With("first").Rand()), s.newBlock(), s.newBlock()
	var informedAt, correctedAt []float64
	correction, corrections, gain := make([]float64, size), 0, float64(len(s.y))/20
	for range maxIterations {
		own, traces, images, err := s.evaluate(current.theta, gain)
		if err == nil && moved(informedAt, current.theta) {
			informedAt = current.theta
			current.information, err = s.information(current.theta, images)
		}
		if err != nil {
			return nil, err
		}
		propose := func() (step []float64, gain float64) {
			current.score = floats.SubTo(make([]float64, size), own, floats.AddTo(make([]float64, size), traces, correction))
			floats.Scale(0.5, current.score)
			step = current.step(current.information, s.floor)
			return step, floats.Dot(step, current.score)
		}
		// The solution is only as precise as the last gain asked for, so a sudden small gain proves nothing.
		last := gain
		step, next := propose()
		gain = max(next, last/100)
		stale := moved(correctedAt, current.theta) && corrections < 4
		if stale && gain < nearGain {
			if correction, err = s.correct(current.theta, traces); err != nil {
				return nil, err
			}
			correctedAt, corrections, stale = current.theta, corrections+1, false
			step, next = propose()
			gain = max(next, gain)
		}
		if current.theta = advance(current.theta, step, s.floor); gain < finalGain && !stale {
			return current, nil
		}
	}
	return nil, errNotConverged
}

// moved says whether what was computed at the old θ no longer serves. Reliabilities follow the additive variance closely.
func moved(old, theta []float64) bool {
	return old == nil || math.Abs(theta[0]-old[0]) > 0.04*theta[0] || floats.Distance(old, theta, math.Inf(1)) > 0.015*floats.Sum(theta)
}

// advance takes a step. With no likelihood to check it against, a variance may only shrink to an eighth, until it is near its floor.
func advance(theta, step, floor []float64) []float64 {
	next := floats.AddTo(make([]float64, len(theta)), theta, step)
	for a := range next {
		if next[a] = max(next[a], floor[a]); theta[a] > 0.01*floats.Sum(theta) || a == len(next)-1 {
			next[a] = max(next[a], theta[a]/8)
		}
	}
	return next
}

// evaluate returns y'PKPy, the probes' estimate of tr(PK), and KPy for each term. It is as precise as a step of the last gain deserves.
func (s *stochastic) evaluate(theta []float64, gain float64) (own, traces []float64, images block, _ error) {
	records := s.probes.at(theta)
	s.solvedAt = theta
	records.setColumn(0, s.y)
	if _, err := s.solve(s.solved, s.project(records), theta, func(float64) float64 { return max(gain, finalGain) / 20 }); err != nil {
		return nil, nil, nil, err
	}
	images = s.newBlock()
	for a := range theta {
		image := s.times(a, s.solved)
		forms := s.solved.dot(image)
		own, traces = append(own, forms[0]), append(traces, floats.Sum(forms[1:])/(width-1))
		images.setColumn(a, image.column(0))
	}
	return own, traces, s.project(images), nil
}

// information returns the average information. Adding the residuals' part makes its error that of the solution squared.
func (s *stochastic) information(theta []float64, images block) (*mat.SymDense, error) {
	rest, err := s.solve(s.working, images, theta, func(explained float64) float64 { return 1e-3 * math.Abs(explained) })
	if err != nil {
		return nil, err
	}
	information := mat.NewSymDense(len(theta), nil)
	for a := range theta {
		for b := a; b < len(theta); b++ {
			information.SetSym(a, b, (floats.Dot(s.working.column(a), images.column(b))+floats.Dot(s.working.column(b), rest.column(a)))/2)
		}
	}
	return information, nil
}

// correct returns what all probes together add to the first block's traces.
func (s *stochastic) correct(theta, traces []float64) ([]float64, error) {
	blocks := extraBlocks(len(s.y))
	correction := make([]float64, len(theta))
	s.errors.reset()
	for b := range blocks {
		p, solved := s.drawProbes(s.key.At(b).Rand()), s.newBlock()
		if _, err := s.solve(solved, s.project(p.at(theta)), theta, func(float64) float64 { return probeError }); err != nil {
			return nil, err
		}
		for a := range theta {
			forms := solved.dot(s.times(a, solved))
			correction[a] += (floats.Sum(forms[:]) - width*traces[a]) / float64((blocks+1)*width-1)
		}
		s.errors.observe(p, theta, solved)
	}
	return correction, nil
}
