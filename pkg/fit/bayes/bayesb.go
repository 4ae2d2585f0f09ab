package bayes

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gsim/gsim/pkg/internal/fastmath"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// B is BayesB, the prior of Meuwissen et al. (2001), with BGLR's hyperparameters. A share π of the markers has
// an additive effect N(0, v), each with its own v ~ S/χ²(5). S has a gamma prior, and π the prior Beta(6, 6).
type B struct {
	// Share fixes π. If it is 0, π is estimated.
	Share float64
}

// Defaults implements Prior.
func (B) Defaults() Schedule { return Schedule{Chains: 1, Iterations: 12000} }

func (B) thin() int       { return 5 }
func (B) dominance() bool { return false }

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
	steps        []simd.Step
	precisions   []float32 // 1/v of the markers of one batch
}

func (b B) start(c *chain) sampler {
	s := &bayesB{chain: c, fixedShare: b.Share > 0, share: b.Share, precisions: make([]float32, drawBatch)}
	if !s.fixedShare {
		s.share = 0.5
	}
	s.scale = (priorDF + 2) * priorR2 * c.traitVariance / c.meanSquare() / s.share
	s.scaleRate = (scaleShape - 1) / s.scale
	before := newVector(c.n)
	for j := range c.markers {
		m, states := &c.markers[j], c.records.Marker(j)
		overlap, _ := simd.Dots(before, states, &m.codes)
		s.steps = append(s.steps, simd.Step{Codes: m.codes[alleles], Squares: m.xx, Overlap: overlap})
		clear(before)
		simd.Add(before, states, &m.codes[alleles])
	}
	s.draws = newDrawQueue(c.key.With("markers").Source())
	return s
}

func (s *bayesB) stop() { s.draws.stop() }

// sweep integrates a out when it draws an indicator, and leaves markers that are out of the model
// out of S's update. Both make it mix faster than BGLR's, with the same posterior.
func (s *bayesB) sweep() {
	var included, precisions float64
	for first := 0; first < len(s.steps); {
		draws := s.draws.take(len(s.steps) - first)
		steps, effects := s.steps[first:][:len(draws)], s.effects[first:][:len(draws)]
		s.plan(steps, draws)
		simd.Follow(s.residual, s.records.Slabs[first*s.records.Width:], steps)
		var count, sum float32
		for k, precision := range s.precisions[:len(steps)] {
			effects[k].a = steps[k].Effect
			in := nonZero(steps[k].Effect)
			count, sum = count+in, sum+in*precision
		}
		first, included, precisions = first+len(steps), included+float64(count), precisions+float64(sum)
	}
	s.scale = gamma(s.random, scaleShape+included*priorDF/2) / (s.scaleRate + precisions/2)
	if !s.fixedShare {
		s.share = distuv.Beta{Alpha: included + sharePseudo, Beta: float64(len(s.markers)) - included + sharePseudo, Src: s.random}.Rand()
	}
}

// plan draws the markers' variances v, from their prior or given an effect that is in the model,
// and with them does all of each update that does not depend on the residual.
func (s *bayesB) plan(steps []simd.Step, draws []draw) {
	draws, precisions := draws[:len(steps)], s.precisions[:len(steps)]
	against, variance, scale := float32(fastmath.Square((1-s.share)/s.share)), float32(s.variance), float32(s.scale)
	for k := range steps {
		step, d := &steps[k], &draws[k]
		precision := (d.chiSquared5 + nonZero(step.Effect)*d.sixthDegree) / (scale + step.Effect*step.Effect)
		c := step.Squares + variance*precision
		gain := 1 / c
		// The log-odds of being in is log(π/(1-π)) + (r²/(cσ²) - log(cv/σ²)) / 2, to compare with a logistic draw.
		step.Bar = c * variance * float32(fastmath.Log(float64(against*d.squaredOdds)*float64(c/(variance*precision))))
		step.Gain, step.Noise, precisions[k] = gain, d.normal*float32(math.Sqrt(float64(variance*gain))), precision
	}
}
