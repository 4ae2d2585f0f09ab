// Package gblup predicts genetic values from relationship matrices, with variances estimated by REML:
//
//	y = Xb + a + d + (random factors) + e,   a ~ N(0, σa²G),   d ~ N(0, σd²D)
//
// It works with the covariance of the records and never inverts G, so singular matrices,
// duplicates and inbred lines need no special care. The exact solver factors that covariance;
// the iterative one only multiplies by it, straight from the genotypes.
package gblup

import (
	"errors"
	"fmt"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// Method is GBLUP or, with Dominance, GBLUP-D.
type Method struct {
	Dominance bool
	// Inbreeding fits genomic inbreeding as a covariate, and counts its effect as dominance. It needs the genotypes.
	Inbreeding bool
	// Effects asks for marker effects, which need the genotypes.
	Effects bool
	Solver  Solver
}

// Solver is a way to fit the model. The zero value chooses by size, as Auto does.
type Solver string

// The solvers.
const (
	Auto      Solver = "auto"
	Exact     Solver = "exact"
	Iterative Solver = "iterative"
)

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
	if m.Solver == Iterative {
		if in.Markers == nil {
			return nil, errors.New("the iterative solver works from genotypes, not matrices; add them as an operand, or use --solver exact")
		}
		if in.Relationships != nil {
			in.Report.Notef("the iterative solver uses the genotypes, not the given matrices")
		}
		in.Relationships = nil
	}
	l := &learner{solver: m.Solver, in: in, kinds: m.kinds(), relationships: in.Relationships, effects: m.Effects}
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
	solver         Solver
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

// fitted is the estimates, with the coefficient of the last fixed effect and its sampling variance.
type fitted struct {
	*fit.Estimates
	last, lastVariance float64
}

func (l *learner) Learn(t *fit.Training) (*fit.Estimates, error) {
	solve, err := l.choose(t)
	if err != nil {
		return nil, err
	}
	var f *fitted
	if l.directional != nil {
		f, err = l.directional.learn(t, solve)
	} else {
		f, err = solve(t)
	}
	if err != nil {
		return nil, err
	}
	return f.Estimates, nil
}

// The sizes past which the iterative path is the faster.
const (
	mostExactRecords     = 10_000
	mostExactIndividuals = 40_000
)

// leastIterativeRecords, beyond the fixed effects, keep the likelihood from being so flat that its noisy gradient leads anywhere.
const leastIterativeRecords = 20

// choose picks the path, and says which.
func (l *learner) choose(t *fit.Training) (func(*fit.Training) (*fitted, error), error) {
	possible := t.Classes == 0 && !t.LeaveOneOut && len(l.kinds)+len(t.Random) < simd.StripWidth
	large := len(t.Y) > mostExactRecords || len(l.IDs()) > mostExactIndividuals || l.exactBytes(t) > memory.Limit()
	switch {
	case l.solver == Iterative && !possible:
		return nil, errors.New("the iterative solver takes neither --ordinal nor --loo, and at most 13 random factors; use --solver exact, or bayesr --ordinal, or --cv")
	case l.solver == Iterative && len(t.Y) < len(t.Fixed)+leastIterativeRecords:
		return nil, fmt.Errorf("%d records are too few for stochastic REML; use --solver exact", len(t.Y))
	case l.solver == Iterative, l.solver != Exact && possible && large && l.relationships == nil:
		t.Report.Notef("iterative solver for %d records: conjugate gradients and stochastic REML, with approximate reliabilities", len(t.Y))
		return l.iterative, nil
	}
	t.Report.Notef("exact solver for %d records", len(t.Y))
	return l.exact, nil
}
