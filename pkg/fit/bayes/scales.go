package bayes

import (
	"math"

	"github.com/gsim/gsim/pkg/internal/fastmath"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// drawOdds updates the QTL classes, whose odds have exponential priors. A gamma variable stands in for
// the normalising sum, which makes the update conjugate. The polygenic odds stay fixed, since its scales are free.
func (s *bayesR) drawOdds() {
	markers, sum := float64(len(s.markers)), 1.0
	for _, odds := range s.odds {
		sum += odds
	}
	auxiliary := gamma(s.random, markers) / sum
	for k, class := range classes {
		if class.group == qtl {
			s.odds[k] = gamma(s.random, 1+float64(len(s.members[k]))) / (markers/class.markers + auxiliary)
		}
	}
}

// eachMember visits the markers of a group.
func (s *bayesR) eachMember(group int, visit func(j int, size float64)) {
	for k := 1; k < classCount; k++ {
		if classes[k].group == group {
			for _, j := range s.members[k] {
				visit(int(j), s.size[k])
			}
		}
	}
}

// directionSD is the prior SD of μ, the mean of the dominance effects in units of their SD.
const directionSD = 0.5

// drawScales updates each scale twice, interweaving two views (Yu and Meng 2011): with the effects held, which
// mixes well when the data pin them down, and with the effects stretching along, which does when they do not.
func (s *bayesR) drawScales(group int) {
	scales := &s.scales[group]
	var members, aa, d, dd float64
	s.eachMember(group, func(j int, size float64) {
		e := s.effects[j]
		members, aa = members+1, aa+fastmath.Square(float64(e.a)/size)
		d, dd = d+float64(e.d)/size, dd+fastmath.Square(float64(e.d)/size)
	})
	scales.additive = s.scaleGivenEffects(scales.additive, members, aa, 0)
	s.stretch(group, &scales.additive, func(e *effect) *float32 { return &e.a })
	if !s.dominance {
		return
	}
	scales.dominance = s.scaleGivenEffects(scales.dominance, members, dd, scales.direction*d)
	precision := members + 1/fastmath.Square(directionSD)
	scales.direction = d/scales.dominance/precision + s.random.NormFloat64()/math.Sqrt(precision)
	if s.stretch(group, &scales.dominance, func(e *effect) *float32 { return &e.d }) < 0 {
		scales.direction = -scales.direction
	}
}

// scaleGivenEffects takes Metropolis steps in log σ, for n effects with the given sum of squares, and sum times μ.
func (s *bayesR) scaleGivenEffects(scale, n, squares, directed float64) float64 {
	logDensity := func(sigma float64) float64 {
		return (1-n)*math.Log(sigma) - squares/(2*sigma*sigma) + directed/sigma - sigma*sigma/2
	}
	for range 4 {
		proposed := scale * math.Exp(1.5*s.random.NormFloat64()/math.Sqrt(n+1))
		if s.random.ExpFloat64() > logDensity(scale)-logDensity(proposed) {
			scale = proposed
		}
	}
	return scale
}

// leastScale keeps effects far from float32's smallest numbers.
const leastScale = 1e-6

// stretch regresses the residual on one kind of a group's effects, and multiplies them and their scale
// by the factor that it draws and returns. A negative factor turns the effects round, and leaves the scale positive.
func (s *bayesR) stretch(group int, scale *float64, kind func(*effect) *float32) float64 {
	clear(s.scratch)
	var part effect
	s.eachMember(group, func(j int, _ float64) {
		*kind(&part) = *kind(&s.effects[j])
		s.change = s.markers[j].values(part)
		simd.Add(s.scratch, s.records.Marker(j), &s.change)
	})
	var gg, ge float64
	for i := range s.n {
		g := float64(*s.scratch.at(i))
		gg, ge = gg+g*g, ge+g*float64(*s.residual.at(i))
	}
	precision := gg/s.variance + *scale**scale
	factor := (ge+gg)/s.variance/precision + s.random.NormFloat64()/math.Sqrt(precision)
	if math.Abs(factor)**scale < leastScale {
		return 1
	}
	*scale *= math.Abs(factor)
	s.eachMember(group, func(j int, _ float64) { *kind(&s.effects[j]) *= float32(factor) })
	for i := range s.n {
		*s.residual.at(i) += float32(1-factor) * *s.scratch.at(i)
	}
	return factor
}
