package bayes

import (
	"math"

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
	overlap      []float32 // x'x of each marker and the one before it
}

func (b BayesB) start(c *chain) sampler {
	s := &bayesB{chain: c, fixedShare: b.Share > 0, share: b.Share, plans: make([]plan, drawBatch)}
	if !s.fixedShare {
		s.share = 0.5
	}
	s.scale = (priorDF + 2) * priorR2 * c.traitVariance / c.meanSquare() / s.share
	s.scaleRate = (scaleShape - 1) / s.scale
	s.overlap = make([]float32, len(c.markers))
	before := newVector(c.n)
	for j := 1; j < len(c.markers); j++ {
		clear(before)
		s.overlap[j] = simd.AddDot(before, c.records.marker(j-1), &c.markers[j-1].codes[alleles], 1, c.records.marker(j), &c.markers[j].codes[alleles])
	}
	s.draws = newDrawQueue(c.key.With("markers").Source())
	return s
}

func (s *bayesB) stop() { s.draws.stop() }

// plan is all of a marker's update that does not depend on the residual. Given r = x'(residual + x·a),
// the marker is in the model if r² > bar, and then a = gain·r + noise.
type plan struct{ bar, gain, noise, precision, overlap float32 }

// sweep integrates a out when it draws an indicator, and leaves markers that are out of the model
// out of S's update. Both make it mix faster than BGLR's, with the same posterior.
func (s *bayesB) sweep() {
	var included, precisions float64
	var lag [2]float32 // the changes of the last marker, and of the one before it
	for first := 0; first < len(s.markers); {
		plans := s.plan(first)
		s.follow(plans, first, &lag)
		for k, e := range s.effects[first:][:len(plans)] {
			in := nonZero(e.a)
			included, precisions = included+float64(in), precisions+float64(in*plans[k].precision)
		}
		first += len(plans)
	}
	for k, change := range lag {
		j := max(len(s.markers)-1-k, 0)
		simd.Add(s.residual, s.records.marker(j), new(s.markers[j].values(effect{a: change})))
	}

	s.scale = gamma(s.random, scaleShape+included*priorDF/2) / (s.scaleRate + precisions/2)
	if !s.fixedShare {
		s.share = distuv.Beta{Alpha: included + sharePseudo, Beta: float64(len(s.markers)) - included + sharePseudo, Src: s.random}.Rand()
	}
}

// follow draws the effects of the markers from first on. The residual lags one marker behind, so that a
// pass over it never waits for the draw before. The overlap of neighbouring markers makes up for the lag exactly.
func (s *bayesB) follow(plans []plan, first int, lag *[2]float32) {
	for k := range plans {
		j, p := first+k, &plans[k]
		m, e, behind := &s.markers[j], &s.effects[j], max(j-2, 0)
		r := simd.AddDot(s.residual, s.records.marker(behind), &s.markers[behind].codes[alleles], lag[1], s.records.marker(j), &m.codes[alleles])
		r += m.xx*e.a + p.overlap*lag[0]
		// A mask from the sign bit, since a branch on it would be a coin toss.
		in := uint32(int32(math.Float32bits(p.bar-r*r)) >> 31)
		a := math.Float32frombits(in & math.Float32bits(p.gain*r+p.noise))
		lag[1], lag[0], e.a = lag[0], e.a-a, a
	}
}

// plan draws the variances v of some markers from the first on: from their prior, or given an effect that is in the model.
func (s *bayesB) plan(first int) []plan {
	draws := s.draws.take(len(s.markers) - first)
	markers, effects, plans := s.markers[first:][:len(draws)], s.effects[first:][:len(draws)], s.plans[:len(draws)]
	odds, variance, scale := float32(square(s.share/(1-s.share))), float32(s.variance), float32(s.scale)
	for k := range draws {
		d, a := &draws[k], effects[k].a
		precision := (d.chiSquared5 + nonZero(a)*d.sixthDegree) / (scale + a*a)
		c := markers[k].xx + variance*precision
		gain := 1 / c
		// The log-odds of being in is log(π/(1-π)) + (r²/(cσ²) - log(cv/σ²)) / 2, to compare with a logistic draw.
		bar := c * variance * float32(fastLog(float64(c*d.squaredOdds/(odds*variance*precision))))
		plans[k] = plan{bar, gain, d.normal * float32(math.Sqrt(float64(variance*gain))), precision, s.overlap[first+k]}
	}
	return plans
}
