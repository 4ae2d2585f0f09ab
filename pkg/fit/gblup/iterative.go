package gblup

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/rng"
)

// iterative fits without forming any matrix of individuals.
func (l *learner) iterative(t *fit.Training) (*fitted, error) {
	markers, n := l.in.Markers, len(t.Y)
	if err := memory.Check(float64(max(n, markers.N()))*(float64(len(markers.Loci()))/2+8000), fmt.Sprintf("fitting %d records", n)); err != nil {
		return nil, err
	}
	v, err := newImplicit(markers, l.kinds, t)
	if err != nil {
		return nil, err
	}
	// The solver works in float32, on a trait of unit variance.
	y := fit.Adjust(t.Y, t.Fixed)
	sd := floats.Norm(y, 2) / math.Sqrt(float64(n-len(t.Fixed)))
	floats.Scale(1/sd, y)
	theta := append(slices.Repeat([]float64{0.4 / float64(len(v.terms))}, len(v.terms)), 0.6/median(v.r))

	task, key := t.Report.Start("REML", -1), rng.New(t.Seed, "gblup")
	errs := newErrors(v, markers, t)
	s := &stochastic{conjugate: newConjugate(v, theta, key.With("sketch").Rand(), task), y: y, key: key, errors: errs}
	best, err := s.maximise(theta)
	if task.Done(); err != nil {
		return nil, err
	}

	f := &fitted{Estimates: &fit.Estimates{}}
	effects := newEffects(markers, markers.Tallies(geno.Span(0, markers.N())), len(l.kinds) > 1)
	for kind := range l.kinds {
		floats.ScaleTo([][]float64{effects.Alpha, effects.D}[kind], sd*s.solvedAt[kind]/math.Sqrt(v.divisors[kind]), v.toMarkers(kind, s.solved).column(0))
	}
	if f.Additive, f.Dominance = effects.Score(markers.Calls(), markers.N()); t.Whole && (l.effects || t.Save) {
		f.Effects = effects
	}
	f.Reliability, f.ReliabilitySE = errs.reliabilities()
	f.last = floats.Dot(errs.last, t.Y) - sd*errs.explained(s.solvedAt, s.solved)[0]
	f.lastVariance = sd * sd * errs.lastSquares / errs.probes

	noteBounds(best.theta, s.floor, v.terms, t.Report)
	floats.Scale(sd*sd, best.theta)
	best.information.ScaleSym(1/(sd*sd*sd*sd), best.information)
	best.noteConfounding(v.terms, t.Report)
	f.Variances = best.variances(v.terms)
	return f, nil
}
