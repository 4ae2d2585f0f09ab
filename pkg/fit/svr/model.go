package svr

import (
	"slices"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

// Family is that of saved support vector machines.
const Family = "svr"

// model keeps the genotypes of the support vectors, without their IDs, as the two digits of each state.
func (m *machine) model(markers *geno.Markers, training []int, tallies []geno.Tally) *fit.Model {
	var support []int
	var weights, codes []float64
	for r, weight := range m.weights {
		if weight != 0 || r == 0 {
			support, weights = append(support, training[r]), append(weights, weight)
		}
	}
	for _, values := range slices.Concat(m.codes...) {
		codes = append(codes, values[:]...)
	}
	var digits []uint64
	for _, calls := range geno.SelectCalls(markers.Calls(), markers.N(), support) {
		for w := range calls.Hap1 {
			low, high := calls.StateBits(w)
			digits = append(digits, low, high)
		}
	}
	saved := fit.NewModel(Family, markers.Loci(), frame.Map(tallies, geno.Tally.Freq))
	for _, array := range [][]float64{{m.gamma, m.intercept}, weights, codes} {
		fit.Put(&saved.State, array)
	}
	fit.Put(&saved.State, digits)
	return saved
}

// Load is the fit.Loader of Family.
func Load(saved *fit.Model) (fit.Scorer, error) {
	state, markers := saved.State, saved.Markers.Len()
	scalars, weights, values, digits := fit.Get[float64](&state), fit.Get[float64](&state), fit.Get[float64](&state), fit.Get[uint64](&state)
	words := geno.Words(len(weights))
	if len(scalars) != 2 || !(scalars[0] > 0) || len(digits) == 0 || len(digits) != 2*words*markers || len(values) != 4*markers && len(values) != 8*markers {
		return nil, fit.ErrDamagedModel
	}
	m := &machine{gamma: scalars[0], intercept: scalars[1], weights: weights, codes: make(codes, len(values)/(4*markers))}
	for i := 0; i < len(values); i += 4 {
		m.codes[i/(4*markers)] = append(m.codes[i/(4*markers)], [4]float64(values[i:]))
	}
	support := geno.NewCalls(markers, len(weights))
	for j := range support {
		missing := make(geno.Bits, words)
		for w := range words {
			low, high := digits[2*(j*words+w)], digits[2*(j*words+w)+1]
			support[j].Hap1[w], support[j].Hap2[w], missing[w] = low|high, high, low&high
		}
		support[j].SetMissing(missing)
	}
	return func(calls []geno.Calls, n int) *fit.Estimates {
		known := len(weights)
		joined, total := geno.ConcatCalls(support, known, calls, n), make([]float64, known+n)
		for _, batch := range batchesOf(geno.Span(known, known+n), known) {
			m.scoreTo(total, m.codes.distances(joined, known+n, geno.Span(0, known), batch, false, progress.Reporter{}), batch)
		}
		return &fit.Estimates{Total: total[known:]}
	}, nil
}
