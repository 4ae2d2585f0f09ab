package forest

import (
	"slices"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/geno"
)

// Family is that of saved forests.
const Family = "forest"

// model keeps, for each tree, an array of each field of its nodes.
func (f *forest) model(loci []geno.Locus) *fit.Model {
	m := fit.NewModel(Family, loci, f.freq)
	for _, t := range f.trees {
		markers, lefts, values, cuts := make([]int32, len(t)), make([]int32, len(t)), make([]float32, len(t)), make([]uint8, len(t))
		for at, n := range t {
			markers[at], lefts[at], values[at], cuts[at] = n.marker, n.left, n.value, n.cut
		}
		fit.Put(&m.State, markers)
		fit.Put(&m.State, lefts)
		fit.Put(&m.State, values)
		fit.Put(&m.State, cuts)
	}
	return m
}

// Load is the fit.Loader of Family.
func Load(m *fit.Model) (_ fit.Scorer, err error) {
	f := &forest{}
	if f.freq, err = m.Numbers("freq"); err != nil {
		return nil, err
	}
	for state := m.State; len(state) > 0 || f.trees == nil; {
		markers, lefts, values, cuts := fit.Get[int32](&state), fit.Get[int32](&state), fit.Get[float32](&state), fit.Get[uint8](&state)
		t := make(tree, len(markers))
		if len(t) == 0 || !slices.Equal([]int{len(lefts), len(values), len(cuts)}, []int{len(t), len(t), len(t)}) {
			return nil, fit.ErrDamagedModel
		}
		for at := range t {
			t[at] = node{markers[at], lefts[at], values[at], cuts[at]}
			// Children that follow their parent rule out cycles.
			if left := int(lefts[at]); left != 0 && (left <= at || left+1 >= len(t) || uint(markers[at]) >= uint(len(f.freq))) {
				return nil, fit.ErrDamagedModel
			}
		}
		f.trees = append(f.trees, t)
	}
	return func(calls []geno.Calls, n int) *fit.Estimates {
		total := make([]float64, n)
		f.predictTo(total, calls, geno.Span(0, n))
		return &fit.Estimates{Total: total}
	}, nil
}
