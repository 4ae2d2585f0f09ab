package ann

import (
	"slices"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/geno"
)

// Family is that of saved networks.
const Family = "network"

// model holds the chosen markers alone, so candidates need no others.
func (f *fitted) model(all []geno.Locus, tallies []geno.Tally) *fit.Model {
	var loci []geno.Locus
	var freq, codes []float64
	for k, j := range f.markers {
		loci, freq, codes = append(loci, all[j]), append(freq, tallies[j].Freq()), append(codes, f.codes[k][:]...)
	}
	m := fit.NewModel(Family, loci, freq)
	for _, array := range [][]float64{{f.middle, f.reach}, codes, f.network.weights} {
		fit.Put(&m.State, array)
	}
	return m
}

// Load is the fit.Loader of Family.
func Load(m *fit.Model) (fit.Scorer, error) {
	state, inputs := m.State, m.Markers.Len()
	scale, codes, weights := fit.Get[float64](&state), fit.Get[float64](&state), fit.Get[float64](&state)
	if len(scale) != 2 || len(codes) != 4*inputs || len(weights) == 0 || len(weights)%(firstInput+inputs) != 0 {
		return nil, fit.ErrDamagedModel
	}
	f := &fitted{markers: geno.Span(0, inputs), network: network{inputs, weights}, middle: scale[0], reach: scale[1]}
	for four := range slices.Chunk(codes, 4) {
		f.codes = append(f.codes, [4]float64(four))
	}
	return func(calls []geno.Calls, n int) *fit.Estimates { return &fit.Estimates{Total: f.predict(calls, n)} }, nil
}
