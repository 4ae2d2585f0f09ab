package bayes

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gsim/gsim/pkg/internal/simd"
)

// BayesB is the prior of Meuwissen et al. (2001), with BGLR's hyperparameters. A share π of the markers has
// an additive effect N(0, v), each with its own v ~ S/χ²(5). S has a gamma prior, and π the prior Beta(6, 6).
type BayesB struct {
	// Share fixes π. If it is 0, π is estimated.
	Share float64
}

// Defaults implements Prior.
func (BayesB) Defaults() Schedule { return Schedule{Chains: 1, Iterations: 12000} }

func (BayesB) thin() int       { return 5 }
func (BayesB) dominance() bool { return false }

const (
	scaleShape  = 1.1
	sharePseudo = 6
)

type bayesB struct {
	*chain
	fixedShare   bool
	share, scale float64
	scaleRate    float64
	draws        *drawQueue
	plans        []plan
}

func (b BayesB) start(c *chain) sampler {
	s := &bayesB{chain: c, fixedShare: b.Share > 0, share: b.Share, plans: make([]plan, drawBatch)}
	if !s.fixedShare {
		s.share = 0.5
	}
	s.scale = (priorDF + 2) * priorR2 * c.traitVariance / c.meanSquare() / s.share
	s.scaleRate = (scaleShape - 1) / s.scale
	s.draws = newDrawQueue(c.key.With("markers").Rand())
	return s
}

func (s *bayesB) stop() { s.draws.stop() }

// plan is all of a marker's update that does not depend on the residual. Given r = x'(residual + x·a),
// the marker is in the model if r² > bar, and then a = gain·r + noise.
type plan struct{ bar, gain, noise, precision float32 }

// sweep integrates a out when it draws an indicator, and leaves markers that are out of the model
// out of S's update. Both make it mix faster than BGLR's, with the same posterior.
func (s *bayesB) sweep() {
	var included, precisions float64
	var change simd.Values
	last := s.records.marker(0)
	for first := 0; first < len(s.markers); {
		plans := s.plan(first)
		for k := range plans {
			j, p := first+k, &plans[k]
			m, states, old := &s.markers[j], s.records.marker(j), s.effects[j].a
			r := simd.AddDot(s.residual, last, &change, states, &m.codes[count]) + m.xx*old
			// 1 or 0 from the sign bit, since a branch on it would be a coin toss.
			in := float32(math.Float32bits(p.bar-r*r) >> 31)
			a := in * (p.gain*r + p.noise)
			for state := range 3 {
				change[state] = (old - a) * m.codes[count][state]
			}
			s.effects[j].a, last = a, states
			included, precisions = included+float64(in), precisions+float64(in*p.precision)
		}
		first += len(plans)
	}
	simd.Add(s.residual, last, &change)

	s.scale = gamma(s.random, scaleShape+included*priorDF/2) / (s.scaleRate + precisions/2)
	if !s.fixedShare {
		s.share = distuv.Beta{Alpha: included + sharePseudo, Beta: float64(len(s.markers)) - included + sharePseudo, Src: s.random}.Rand()
	}
}

// plan draws the variances v of some markers from the first on: from their prior, or given an effect that is in the model.
func (s *bayesB) plan(first int) []plan {
	draws := s.draws.take(len(s.markers) - first)
	markers, effects, plans := s.markers[first:][:len(draws)], s.effects[first:][:len(draws)], s.plans[:len(draws)]
	odds, variance, scale := float32(square(s.share/(1-s.share))), float32(s.variance), float32(s.scale)
	for k := range draws {
		d, a := &draws[k], effects[k].a
		precision := (d.chiSquared5 + float32(nonZero(a))*d.chiSquared1) / (scale + a*a)
		c := markers[k].xx + variance*precision
		gain := 1 / c
		// The log-odds of being in is log(π/(1-π)) + (r²/(cσ²) - log(cv/σ²)) / 2, to compare with a logistic draw.
		bar := c * variance * float32(math.Log(float64(c*d.squaredOdds/(odds*variance*precision))))
		plans[k] = plan{bar, gain, d.normal * float32(math.Sqrt(float64(variance*gain))), precision}
	}
	return plans
}

// draw is the random numbers of one marker's update.
type draw struct {
	chiSquared5, chiSquared1, normal float32
	squaredOdds                      float32 // (u/(1-u))² of a uniform u
}

const drawBatch = 4096

// drawQueue makes draws ahead of their use, on another core if there is one.
type drawQueue struct {
	full, empty    chan []draw
	current, ready []draw
}

func newDrawQueue(random *rand.Rand) *drawQueue {
	const batches = 8
	q := &drawQueue{full: make(chan []draw, batches), empty: make(chan []draw, batches)}
	for range batches {
		q.empty <- make([]draw, drawBatch)
	}
	go func() {
		for batch := range q.empty {
			for k := range batch {
				u := (float64(random.Uint32()) + 0.5) / (1 << 32)
				batch[k] = draw{
					chiSquared5: float32(2*(random.ExpFloat64()+random.ExpFloat64()) + square(random.NormFloat64())),
					chiSquared1: float32(square(random.NormFloat64())),
					normal:      float32(random.NormFloat64()),
					squaredOdds: float32(square(u / (1 - u))),
				}
			}
			q.full <- batch
		}
	}()
	return q
}

// take returns between 1 and limit draws, which are valid until the next call.
func (q *drawQueue) take(limit int) []draw {
	if len(q.ready) == 0 {
		if q.current != nil {
			q.empty <- q.current
		}
		q.current = <-q.full
		q.ready = q.current
	}
	taken := q.ready[:min(limit, len(q.ready))]
	q.ready = q.ready[len(taken):]
	return taken
}

func (q *drawQueue) stop() { close(q.empty) }
