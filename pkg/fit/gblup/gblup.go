// Package gblup predicts genetic values from relationship matrices, with variances estimated by REML:
//
//	y = Xb + a + d + (random factors) + e,   a ~ N(0, σa²G),   d ~ N(0, σd²D)
//
// It works with the covariance of the records and never inverts G, so singular matrices,
// duplicates and inbred lines need no special care.
package gblup

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/memory"
)

// Method is GBLUP or, with Dominance, GBLUP-D.
type Method struct {
	Dominance bool
	// Inbreeding fits genomic inbreeding as a covariate, and counts its effect as dominance. It needs the genotypes.
	Inbreeding bool
	// Effects asks for marker effects, which need the genotypes.
	Effects bool
}

// Abilities implements fit.Method.
func (Method) Abilities() fit.Abilities {
	return fit.Abilities{Mixed: true, Ordinal: true, LeaveOneOut: true}
}

func (m Method) kinds() []grm.Kind {
	if m.Dominance {
		return grm.Kinds
	}
	return grm.Kinds[:1]
}

// Prepare implements fit.Method.
func (m Method) Prepare(in fit.Inputs) (fit.Learner, error) {
	l := &learner{in: in, kinds: m.kinds(), relationships: in.Relationships, effects: m.Effects}
	for _, kind := range l.kinds {
		if in.Relationships == nil || in.Relationships.Matrices[kind] == nil {
			l.lacking = append(l.lacking, kind)
		}
	}
	if l.lacking != nil && in.Markers == nil {
		return nil, fmt.Errorf("there is no %s relationship matrix, and no genotypes to compute it from; add either as an operand", l.lacking[0])
	}
	if len(l.lacking) == len(l.kinds) {
		l.relationships = nil
	}
	if m.Inbreeding && m.Dominance {
		places := l.places()
		if places == nil {
			return nil, errors.New("--inbreeding needs the genotypes of just the individuals in the matrices; add them as an operand")
		}
		l.directional = newDirectional(in.Markers, places)
	}
	return l, nil
}

type learner struct {
	in             fit.Inputs
	kinds, lacking []grm.Kind
	relationships  *grm.Relationships
	effects        bool
	directional    *directional
}

func (l *learner) IDs() []string {
	if l.relationships != nil {
		return l.relationships.IDs
	}
	return l.in.Markers.IDs()
}

// places finds the individuals among the genotypes. It returns nil unless they are the same set.
func (l *learner) places() []int {
	if l.in.Markers == nil || l.in.Markers.N() != len(l.IDs()) {
		return nil
	}
	place := make(map[string]int, len(l.IDs()))
	for i, id := range l.in.Markers.IDs() {
		place[id] = i
	}
	places := make([]int, len(place))
	for i, id := range l.IDs() {
		var found bool
		if places[i], found = place[id]; !found {
			return nil
		}
	}
	return places
}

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

// fitted is the estimates, with the coefficient of the last fixed effect and its sampling variance.
type fitted struct {
	*fit.Estimates
	last, lastVariance float64
}

func (l *learner) Learn(t *fit.Training) (_ *fit.Estimates, err error) {
	var f *fitted
	if l.directional != nil {
		f, err = l.directional.learn(t, l.exact)
	} else {
		f, err = l.exact(t)
	}
	if err != nil {
		return nil, err
	}
	return f.Estimates, nil
}

func (l *learner) exact(t *fit.Training) (*fitted, error) {
	n := float64(len(t.Y))
	if err := memory.Check(n*n*float64(16+2*(len(l.kinds)+len(t.Random))), fmt.Sprintf("exact REML on %d records", len(t.Y))); err != nil {
		return nil, err
	}
	if err := l.completeRelationships(); err != nil {
		return nil, err
	}
	var terms []term
	for _, kind := range l.kinds {
		terms = append(terms, term{string(kind), l.relationships.Matrices[kind].Select(t.Individual)})
	}
	for _, factor := range t.Random {
		terms = append(terms, term{factor.Name, sameLevel(factor.Level)})
	}
	terms, err := estimable(terms, len(l.kinds), t)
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
