package trait

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/rng"
)

// DrawQTL picks n polymorphic markers at random, and returns their indices in rising order.
// They are those that Simulate picks for the same seed. Markers that share an ID are passed over.
func DrawQTL(m *geno.Matrix, n int, seed uint64) ([]int, error) {
	if n < 1 {
		return nil, fmt.Errorf("--qtl is %d; give a positive count", n)
	}
	byID := lociByID(m)
	var loci []int
	for _, j := range shuffledLoci(m, m.WithRole(geno.Marker), seed) {
		if byID[m.Loci[j].ID] == j && m.Calls[j].Tally(len(m.Samples)).Polymorphic() {
			if loci = append(loci, j); len(loci) == n {
				slices.Sort(loci)
				return loci, nil
			}
		}
	}
	return nil, fmt.Errorf("--qtl is %d, but only %d markers are polymorphic and have an ID of their own; ask for fewer", n, len(loci))
}

// chooseLoci picks the loci of a new trait.
func chooseLoci(m *geno.Matrix, o Options) ([]int, error) {
	loci := m.WithRole(geno.QTL)
	switch {
	case len(loci) == 0 && o.QTL == 0:
		return nil, errors.New("the genotypes have no QTL; draw some from the markers with --qtl N, or give an architecture table")
	case len(loci) == 0:
		return DrawQTL(m, o.QTL, o.Seed)
	case o.QTL == 0:
		return loci, nil
	case o.QTL > len(loci):
		return nil, fmt.Errorf("--qtl is %d, but the genotypes have %d QTL; ask for fewer, or make more with gsim-pop --qtl", o.QTL, len(loci))
	}
	var polymorphic, fixed []int
	for _, j := range shuffledLoci(m, loci, o.Seed) {
		if m.Calls[j].Tally(len(m.Samples)).Polymorphic() {
			polymorphic = append(polymorphic, j)
		} else {
			fixed = append(fixed, j)
		}
	}
	return append(polymorphic, fixed...)[:o.QTL], nil
}

// drawArchitecture gives raw effects to the loci of a new trait.
func drawArchitecture(m *geno.Matrix, o Options) (*Architecture, error) {
	loci, err := chooseLoci(m, o)
	if err != nil {
		return nil, err
	}
	key, shape := stream(o.Seed, "effects"), valueOr(o.Shape, DefaultShape)
	return &Architecture{QTL: each(loci, func(j int) QTL {
		q := QTL{ID: m.Loci[j].ID, Freq: math.NaN(), Alpha: math.NaN()}
		random := key.With(q.ID).Rand()
		degree := valueOr(o.DominanceMean, 0) + valueOr(o.DominanceSD, DefaultDominanceSD)*random.NormFloat64()
		q.A = random.NormFloat64()
		if o.Distribution != Normal {
			q.A = math.Copysign(distuv.Gamma{Alpha: shape, Beta: shape, Src: random}.Rand(), q.A)
		}
		if valueOr(o.D2, 0) > 0 {
			q.D = degree * math.Abs(q.A)
		}
		return q
	})}, nil
}

func shuffledLoci(m *geno.Matrix, loci []int, seed uint64) []int {
	return shuffled(loci, stream(seed, "qtl"), func(j int) string { return m.Loci[j].ID })
}

// shuffled orders items by a draw from each one's ID, so that their given order does not matter.
func shuffled(items []int, key rng.Key, id func(item int) string) []int {
	type ticket struct {
		draw uint64
		item int
	}
	tickets := each(items, func(item int) ticket { return ticket{key.With(id(item)).Uint64(), item} })
	slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.draw, b.draw) })
	return each(tickets, func(t ticket) int { return t.item })
}
