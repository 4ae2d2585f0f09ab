package mate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/simd"
	"github.com/gsim/gsim/pkg/progress"
)

// The columns that a plan adds to the matings.
const (
	Merit        = "merit"
	Relationship = "relationship"
	Inbreeding   = "inbreeding"
)

// Goal says what a plan is to achieve, and within which limits.
type Goal struct {
	// Effects is the trait, and Calls the samples' genotypes at its loci; see fit.AlignEffects.
	Effects *fit.Effects
	Calls   []geno.Calls
	// Lowest asks for the least merit, not the most.
	Lowest bool
	// PerSire is the most matings of one sire. With 0, it is the fewest that serve all dams.
	PerSire int
	// MaxRelationship bounds two mates' entry in VanRaden's G, unless it is nil.
	MaxRelationship *float64
}

// Plan gives each dam the sire with whom the sum of the progeny's expected genetic values is greatest. With z the count
// of an allele less 2p, the progeny of s and t are expected to have
//
//	additive = Σ α(z_s + z_t)/2,   dominance = -Σ d·z_s·z_t/2,   inbreeding = G_st/2
//
// which is Σ a(P(2) - P(0)) + d·P(1) with a = α - (q-p)d, as a deviation from the base population.
func Plan(m *geno.Matrix, p Parents, g Goal, report progress.Reporter) (*frame.Frame, error) {
	sires, dams, ids := len(p.Sires), len(p.Dams), m.IDs()
	perSire := min(cmp.Or(g.PerSire, (dams+sires-1)/sires), dams)
	if perSire*sires < dams {
		return nil, fmt.Errorf("%d sires with %d matings each cannot serve %d dams; raise --max-per-sire, or choose more sires or fewer dams", sires, perSire, dams)
	}
	if err := memory.Check(8*float64(sires)*float64(2*dams+sires), fmt.Sprintf("a plan for %d sires and %d dams", sires, dams)); err != nil {
		return nil, err
	}
	relationship, err := relationships(m.Markers(), p)
	if err != nil {
		return nil, err
	}
	e := g.Effects
	breeding, _ := (&fit.Effects{Freq: e.Freq, Alpha: e.Alpha}).Score(g.Calls, len(ids))
	products, offset := crossProducts(g.Calls, len(ids), p, e.Freq, e.D), 0.0
	for j, d := range e.D {
		offset += d * (2*e.Freq[j]*(1-e.Freq[j]) - e.Heterozygosity[j])
	}
	additive := func(d, s int) float64 { return (breeding[p.Dams[d]] + breeding[p.Sires[s]]) / 2 }
	dominance := func(d, s int) float64 { return offset - float64(products[d][s])/2 }

	costs := make([][]float64, dams)
	for d := range costs {
		costs[d] = make([]float64, sires)
		for s := range costs[d] {
			if costs[d][s] = additive(d, s) + dominance(d, s); !g.Lowest {
				costs[d][s] *= -1
			}
			if p.Dams[d] == p.Sires[s] || g.MaxRelationship != nil && float64(relationship[d][s]) > *g.MaxRelationship {
				costs[d][s] = math.Inf(1)
			}
		}
	}
	chosen, stuck := assign(costs, perSire, report)
	if stuck >= 0 {
		return nil, fmt.Errorf("no plan within the limits has a sire for every dam, such as %.40q; raise --max-relationship or --max-per-sire (now %d), or choose more sires", ids[p.Dams[stuck]], perSire)
	}
	column := func(name string, value func(d, s int) float64) frame.Column {
		return frame.Reals(name, frame.Map(geno.Span(0, dams), func(d int) float64 { return value(d, chosen[d]) }))
	}
	return frame.New(
		frame.Texts(Sire, frame.Take(ids, frame.Take(p.Sires, chosen))), frame.Texts(Dam, frame.Take(ids, p.Dams)),
		column(Merit, func(d, s int) float64 { return additive(d, s) + dominance(d, s) }),
		column(fit.Additive, additive), column(fit.Dominance, dominance),
		column(Relationship, func(d, s int) float64 { return float64(relationship[d][s]) }),
		column(Inbreeding, func(d, s int) float64 { return float64(relationship[d][s]) / 2 }),
	), nil
}

// relationships returns the entries of G for each dam and sire, with the frequencies of all samples.
func relationships(markers *geno.Markers, p Parents) ([][]float32, error) {
	freq, divisor := frame.Map(markers.Calls(), func(c geno.Calls) float64 { return c.Tally(markers.N()).Freq() }), 0.0
	for _, f := range freq {
		divisor += 2 * f * (1 - f)
	}
	if divisor == 0 {
		return nil, errors.New("no marker varies among the individuals, so they have no relationships; give genotypes with markers")
	}
	return crossProducts(markers.Calls(), markers.N(), p, freq, slices.Repeat([]float64{1 / divisor}, len(freq))), nil
}

// crossProducts returns Σ weight·z_dam·z_sire for each dam and sire. A missing call has z = 0.
func crossProducts(calls []geno.Calls, n int, p Parents, freq, weights []float64) [][]float32 {
	dams, sums, products := coded.Index(calls, n, p.Dams), make([]simd.Strip, len(p.Dams)), make([][]float32, len(p.Dams))
	for sires := range slices.Chunk(p.Sires, simd.StripWidth) {
		dams.Multiply(sums, nil, func(j int, values *coded.ByState) {
			z := [4]float64{-2 * freq[j], 1 - 2*freq[j], 2 - 2*freq[j]}
			for k, sire := range sires {
				own := weights[j] * z[calls[j].State(sire)]
				values[0][k], values[1][k], values[2][k] = float32(own*z[0]), float32(own*z[1]), float32(own*z[2])
			}
		})
		for d := range products {
			products[d] = append(products[d], sums[d][:len(sires)]...)
		}
	}
	return products
}
