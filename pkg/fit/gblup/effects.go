package gblup

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/simd"
)

var errOtherMatrices = errors.New("marker effects need the genotypes, and matrices computed from just those with their own frequencies " +
	"and the vanraden or gcta coding; give the genotypes without the matrices")

// backSolve returns the marker effects that give the predictions: with K = ZZ'/Σv, they are θ·Z'Py/Σv.
// Given matrices may have been made in any way, so the effects count only if they reproduce the predictions.
func (l *learner) backSolve(s *solution, individuals []int, e *fit.Estimates) (*fit.Effects, error) {
	markers, order := l.in.Markers, l.places()
	if order == nil {
		return nil, errOtherMatrices
	}
	sums := sumByState(coded.Pack(markers.Calls(), markers.N(), frame.Take(order, individuals)), s.py)
	tallies := markers.Tallies(geno.Span(0, markers.N()))
	for _, coding := range []grm.Coding{grm.VanRaden, grm.GCTA} {
		effects := newEffects(markers, tallies, len(l.kinds) > 1)
		for k, kind := range l.kinds {
			solveKind([][]float64{effects.Alpha, effects.D}[k], coding, kind, s.theta[k], tallies, sums)
		}
		if l.in.Relationships == nil {
			return effects, nil
		}
		additive, dominance := effects.Score(markers.Calls(), markers.N())
		if reproduces(frame.Take(additive, order), e.Additive) && reproduces(frame.Take(dominance, order), e.Dominance) {
			return effects, nil
		}
	}
	return nil, errOtherMatrices
}

// newEffects centres dominance on Hardy-Weinberg proportions, as D does.
func newEffects(markers *geno.Markers, tallies []geno.Tally, dominance bool) *fit.Effects {
	e := fit.NewEffects(markers.Loci(), tallies, dominance)
	for j := range e.Heterozygosity {
		e.Heterozygosity[j] = 2 * e.Freq[j] * (1 - e.Freq[j])
	}
	return e
}

// sumByState returns, for each marker, the sums of x over the records with each count of the allele.
func sumByState(states coded.Packed, x []float64) [][3]float64 {
	scale := math.Max(floats.Norm(x, math.Inf(1)), math.SmallestNonzeroFloat64)
	vector := make([]simd.Floats, states.Width)
	for r, value := range x {
		vector[r/simd.SlabSize][r%simd.SlabSize] = float32(value / scale)
	}
	sums := make([][3]float64, len(states.Slabs)/states.Width)
	parallel.Ranges(len(sums), 1024, func(from, to int) {
		lower, upper := &[2]simd.Values{{0: 1}, {1: 1}}, &[2]simd.Values{{2: 1}}
		for j := from; j < to; j++ {
			none, one := simd.Dots(vector, states.Marker(j), lower)
			two, _ := simd.Dots(vector, states.Marker(j), upper)
			sums[j] = [3]float64{scale * float64(none), scale * float64(one), scale * float64(two)}
		}
	})
	return sums
}

// solveKind writes the effects in units of VanRaden's codes, of which the other coding's are multiples.
func solveKind(effects []float64, coding grm.Coding, kind grm.Kind, theta float64, tallies []geno.Tally, sums [][3]float64) {
	divisor := 0.0
	for j, tally := range tallies {
		codes, plain := grm.VanRaden.Codes(kind, tally, tally.Freq())
		if _, v := coding.Codes(kind, tally, tally.Freq()); v > 0 {
			effects[j], divisor = v/plain*floats.Dot(codes[:3], sums[j][:]), divisor+v
		}
	}
	floats.Scale(theta/divisor, effects)
}

func reproduces(got, want []float64) bool {
	return floats.Distance(got, want, 2) <= 1e-3*floats.Norm(want, 2)
}
