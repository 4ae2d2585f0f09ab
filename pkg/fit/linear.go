package fit

import (
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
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
