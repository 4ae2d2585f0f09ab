package fit

import (
	"fmt"
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

// LinearFamily is that of models made of Effects.
const LinearFamily = "linear"

func (e *Effects) model() *Model {
	m := NewModel(LinearFamily, e.Loci, e.Freq)
	m.Markers = m.Markers.With(frame.Reals("alpha", e.Alpha))
	if e.D != nil {
		m.Markers = m.Markers.With(frame.Reals("d", e.D), frame.Reals("heterozygosity", e.Heterozygosity))
	}
	return m
}

// AlignEffects reads the effects of one method, or the markers of a linear model, and returns them with the genotypes' calls
// at their markers. Where the table has no heterozygosity, the effects are centred on Hardy-Weinberg proportions.
func AlignEffects(table *frame.Frame, genotypes *geno.Matrix, report progress.Reporter) (_ *Effects, _ []geno.Calls, err error) {
	e := &Effects{}
	var pos []float64
	for _, column := range []struct {
		name   string
		values *[]float64
	}{{"freq", &e.Freq}, {"alpha", &e.Alpha}, {"d", &e.D}, {"heterozygosity", &e.Heterozygosity}, {"pos", &pos}} {
		if *column.values, err = table.Numbers(column.name); err != nil {
			return nil, nil, err
		}
	}
	e.D, e.Heterozygosity, pos = slices.Clone(e.D), slices.Clone(e.Heterozygosity), slices.Clone(pos)
	for j, p := range e.Freq {
		if !(0 <= p && p <= 1) || math.IsNaN(e.Alpha[j]) {
			return nil, nil, fmt.Errorf("%s: an effect needs its alpha, and a freq from 0 to 1; fill them in", table.Place(j))
		}
		e.D[j], e.Heterozygosity[j], pos[j] = frame.Or(e.D[j], 0), frame.Or(e.Heterozygosity[j], 2*p*(1-p)), frame.Or(pos[j], 0)
	}
	calls, err := (&Model{Markers: table.With(frame.Integers("pos", pos))}).align(genotypes, report)
	return e, calls, err
}

// LoadLinear is the Loader of LinearFamily.
func LoadLinear(m *Model) (_ Scorer, err error) {
	var e Effects
	columns := map[string]*[]float64{"freq": &e.Freq, "alpha": &e.Alpha}
	if m.Markers.Has("d") {
		columns["d"], columns["heterozygosity"] = &e.D, &e.Heterozygosity
	}
	for name, values := range columns {
		if *values, err = m.Numbers(name); err != nil {
			return nil, err
		}
	}
	return func(calls []geno.Calls, n int) *Estimates {
		additive, dominance := e.Score(calls, n)
		return &Estimates{Additive: additive, Dominance: dominance}
	}, nil
}
