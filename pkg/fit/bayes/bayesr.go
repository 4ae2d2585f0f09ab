package bayes

import (
	"math"

	"github.com/gsim/gsim/pkg/internal/fastmath"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// R is BayesR, which puts each marker in one of a few variance classes, the first being zero. With Dominance, a marker
// in the model has an additive and a dominance effect of the same class, drawn jointly:
//
//	a ~ N(0, (size · σa)²),   d ~ N(μ · size · σd, (size · σd)²)
//
// One class is polygenic: many small effects, with a σa, σd and μ of its own. The QTL classes
// share another set. All six, and the numbers of QTL of each size, are learned from the data.
type R struct {
	Dominance bool
}

// Defaults implements Prior.
func (R) Defaults() Schedule { return Schedule{Chains: 2, Iterations: 2100} }

func (R) thin() int         { return 2 }
func (b R) dominance() bool { return b.Dominance }

// The groups of classes that share their scales.
const (
	polygenic = iota
	qtl
	groups
)

// class is a size of effect. Class 0 has none.
type class struct {
	group int
	// variance is what one marker is expected to explain before any data, as a share of the trait's.
	variance float64
	// markers is the number expected before any data.
	markers float64
}

var classes = [...]class{
	{},
	{polygenic, 3e-4, 1500},
	{qtl, 5e-4, 100},
	{qtl, 4e-3, 15},
	{qtl, 3e-2, 3},
}

const classCount = len(classes)

// scales are a group's σa, σd and μ. The first two have half-normal priors.
type scales struct{ additive, dominance, direction float64 }

type bayesR struct {
	*chain
	class  []uint8
	odds   [classCount]float64 // of each class against class 0
	size   [classCount]float64
	scales [groups]scales
	priors [classCount]normalPrior // follow from the above
	// entry bounds the probability that a marker enters the model, by how well it could fit at best.
	entry [12 * stepsPerFit]float64
	// members lists the markers of each class but 0 after a sweep.
	members [classCount][]int32
	change  simd.Values
	scratch vector
}

func (b R) start(c *chain) sampler {
	s := &bayesR{chain: c, class: make([]uint8, len(c.markers)), scratch: newVector(c.n)}
	markers := float64(len(c.markers))
	for k, class := range classes {
		s.odds[k] = class.markers / markers
		// With few markers, fewer are in the model than expected, so each must explain more.
		s.size[k] = math.Sqrt(class.variance * (1 + classes[1].markers/markers) * markers / c.meanSquare())
	}
	for g := range s.scales {
		s.scales[g].additive = 0.4 + 0.6*c.random.Float64()
		if b.Dominance {
			s.scales[g].dominance = 0.4 + 0.6*c.random.Float64()
		}
	}
	return s
}

func (*bayesR) stop() {}

func (s *bayesR) sweep() {
	s.drawMarkers()
	s.hop()
	s.drawOdds()
	for g := range s.scales {
		s.drawScales(g)
	}
}

// drawMarkers draws each marker's class with its effects integrated out, and then the effects.
func (s *bayesR) drawMarkers() {
	s.settlePriors()
	steps := float32(stepsPerFit / s.variance)
	for j := range s.markers {
		m := &s.markers[j]
		x, h := simd.Dots(s.residual, s.records.Marker(j), &m.codes)
		uniform := float64(int64(s.source.Uint64()>>11)) / (1 << 53)
		// Most markers are out of the model, and a bound shows that they stay out.
		if step := uint(steps * m.bestFit(x, h)); s.class[j] == 0 && step < uint(len(s.entry)) && uniform > s.entry[step] {
			continue
		}
		l := s.likelihoodOf(j, x, h)
		k := s.drawClass(&l, uniform)
		if k != 0 {
			s.members[k] = append(s.members[k], int32(j))
		}
		s.place(j, k, &l)
	}
}

// stepsPerFit is the resolution of the bounds in entry.
const stepsPerFit = 4

// settlePriors derives from the scales what a sweep needs.
func (s *bayesR) settlePriors() {
	for k := 1; k < classCount; k++ {
		scales := s.scales[classes[k].group]
		s.priors[k] = normalPrior{s.size[k] * scales.additive, s.size[k] * scales.dominance, scales.direction}
		s.members[k] = s.members[k][:0]
	}
	for step := range s.entry {
		odds := 0.0
		for k := 1; k < classCount; k++ {
			odds += s.odds[k] * s.priors[k].mostEvidence(float64(step+1)/stepsPerFit, float64(s.n)/s.variance)
		}
		s.entry[step] = odds / (1 + odds)
	}
}

// drawClass turns a uniform draw into a class, with class 0 at the top of its range.
func (s *bayesR) drawClass(l *likelihood, uniform float64) int {
	var exponents, weights [classCount]float64
	largest := 0.0
	weights[0] = 1
	for k := 1; k < classCount; k++ {
		exponent, inverse := s.priors[k].fit(l)
		if exponents[k], weights[k] = exponent, s.odds[k]*math.Sqrt(inverse); exponent > largest+500 {
			largest = exponent // or else a weight could overflow
		}
	}
	total := 0.0
	for k := range weights {
		weights[k] *= fastmath.Exp(exponents[k] - largest)
		total += weights[k]
	}
	k, left := classCount-1, uniform*total
	for ; k > 0 && left >= weights[k]; k-- {
		left -= weights[k]
	}
	return k
}

// place puts a marker in a class, and draws its effects.
func (s *bayesR) place(j, k int, l *likelihood) {
	var drawn effect
	if k != 0 {
		drawn = s.priors[k].draw(l, s.random)
	}
	s.class[j] = uint8(k)
	s.setEffect(j, drawn)
}

func (s *bayesR) setEffect(j int, e effect) {
	if old := s.effects[j]; old != e {
		s.change = s.markers[j].values(effect{old.a - e.a, old.d - e.d})
		simd.Add(s.residual, s.records.Marker(j), &s.change)
		s.effects[j] = e
	}
}

// likelihood returns what the records say of a marker's effects, given all others.
func (c *chain) likelihood(j int) likelihood {
	x, h := simd.Dots(c.residual, c.records.Marker(j), &c.markers[j].codes)
	return c.likelihoodOf(j, x, h)
}

// likelihoodOf takes the residual's products with the marker's codes.
func (c *chain) likelihoodOf(j int, x, h float32) likelihood {
	m, e, precision := &c.markers[j], c.effects[j], 1/c.variance
	l := likelihood{x: precision * float64(x+m.xx*e.a+m.xh*e.d), xx: precision * float64(m.xx)}
	if c.dominance {
		l.h, l.xh, l.hh = precision*float64(h+m.xh*e.a+m.hh*e.d), precision*float64(m.xh), precision*float64(m.hh)
	}
	return l
}

// hop lets each QTL effect move, whole, to a free marker near it. Without this, a large effect could pass
// to a marker in LD only through a state with both or neither, and would stay where it first landed.
func (s *bayesR) hop() {
	const window = 24
	var movers []int32
	for k := firstHopping; k < classCount; k++ {
		movers = append(movers, s.members[k]...)
	}
	// A random order, and windows that do not depend on where the effect is, keep the move reversible.
	s.random.Shuffle(len(movers), func(a, b int) { movers[a], movers[b] = movers[b], movers[a] })
	for _, mover := range movers {
		j, k := int(mover), int(s.class[mover])
		s.place(j, 0, nil)
		first := j - s.random.IntN(window)
		chosen, best := j, math.Inf(-1)
		var found likelihood
		for other := max(first, 0); other < min(first+window, len(s.markers)); other++ {
			if s.class[other] != 0 {
				continue
			}
			// The largest log-weight plus Gumbel noise is a draw in proportion to the weights.
			l := s.likelihood(other)
			if score := s.priors[k].logEvidence(&l) - fastmath.Log(s.random.ExpFloat64()); score > best {
				chosen, best, found = other, score, l
			}
		}
		s.place(chosen, k, &found)
		for m, member := range s.members[k] {
			if member == mover {
				s.members[k][m] = int32(chosen)
				break
			}
		}
	}
}

// firstHopping is the smallest class that hops; smaller effects come and go freely.
const firstHopping = 3
