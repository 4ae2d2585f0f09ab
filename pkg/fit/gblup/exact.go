package gblup

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/memory"
)

// completeRelationships computes the matrices that were not given. It waits
// for the first fit, so that a fault in the records is reported at once.
func (l *learner) completeRelationships() error {
	if l.lacking == nil {
		return nil
	}
	computed, err := grm.Compute(l.in.Markers, l.lacking, grm.Options{}, l.in.Report)
	if err == nil && l.relationships != nil {
		computed, err = l.relationships.Join(computed)
	}
	if err == nil {
		l.relationships, l.lacking = computed, nil
	}
	return err
}

// exactBytes is the memory of the matrices that are still to be computed, and of REML.
func (l *learner) exactBytes(t *fit.Training) float64 {
	all, n := float64(len(l.IDs())), float64(len(t.Y))
	return 2*all*all*float64(len(l.lacking)) + n*n*float64(16+2*(len(l.kinds)+len(t.Random)))
}

// exact fits by factoring the covariance of the records.
func (l *learner) exact(t *fit.Training) (*fitted, error) {
	if err := memory.Check(l.exactBytes(t), fmt.Sprintf("exact REML on %d records", len(t.Y))); err != nil {
		return nil, fmt.Errorf("%w, or genotypes with --solver iterative", err)
	}
	if err := l.completeRelationships(); err != nil {
		return nil, err
	}
	var terms []term
	for _, kind := range l.kinds {
		terms = append(terms, term{name: string(kind), k: l.relationships.Matrices[kind].Select(t.Individual)})
	}
	for _, factor := range t.Random {
		terms = append(terms, term{name: factor.Name, k: sameLevel(factor.Level)})
	}
	terms, err := estimable(terms, len(l.kinds), t, term.gain)
	if err != nil {
		return nil, err
	}
	model := newModel(terms, t)
	var ordinal *probit
	var best *solution
	if t.Classes > 0 {
		ordinal = newProbit(model, t)
		best, err = ordinal.maximise(t.Report)
	} else {
		best, err = maximise(model, t.Report)
	}
	if err != nil {
		return nil, err
	}
	best.noteConfounding(terms, t.Report)
	e, err := l.estimates(model, best, t)
	if err != nil {
		return nil, err
	}
	k := len(t.Fixed) - 1
	unit := make([]float64, k+1)
	unit[k] = 1
	f := &fitted{e, best.fixed[k], best.xvx.Solve(unit)[k]}
	if ordinal != nil {
		e.Probit = ordinal.describe(best, l, e.Reliability)
	} else {
		f.last += floats.Dot(t.Fixed[k], t.Y) // the model had only what least squares left
	}
	return f, nil
}

func (l *learner) estimates(m *model, best *solution, t *fit.Training) (_ *fit.Estimates, err error) {
	e := &fit.Estimates{Variances: best.variances(m.terms)}
	parts := []*[]float64{&e.Additive, &e.Dominance}
	for k, kind := range l.kinds {
		*parts[k] = predict(l.relationships.Matrices[kind], t.Individual, best.theta[k], best.py)
	}
	if t.Whole || t.Classes > 0 {
		e.Reliability = best.reliabilities(l.relationships.Matrices[grm.Additive], t.Individual)
	}
	if t.Whole && (l.effects || t.Save) {
		if e.Effects, err = l.backSolve(best, t.Individual, e); err != nil {
			return nil, err
		}
	}
	for k := 0; t.LeaveOneOut && k < len(l.kinds); k++ {
		m.leaveOneOut(best, k, t.Individual, *parts[k])
	}
	return e, nil
}

// sameLevel is the covariance of a random factor.
func sameLevel(level []int) *grm.Matrix {
	k := grm.NewMatrix(len(level))
	for i, own := range level {
		row := k.Lower(i)
		for j := range row {
			if level[j] == own {
				row[j] = 1
			}
		}
	}
	return k
}

var errNotCovariance = errors.New("the relationship matrix is far from positive semi-definite, so it is not a covariance; recompute it with gsim-grm")
