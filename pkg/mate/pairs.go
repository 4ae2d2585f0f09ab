package mate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/pop"
)

// The columns of a table of matings. Only the first two are needed.
const (
	Sire   = "sire"
	Dam    = "dam"
	Litter = "litter"
)

// Brood is the size of a generation. A zero is not set.
type Brood struct {
	// Progeny is the total: by default one litter for each dam or, without a Litter either, as many as there were candidates.
	Progeny int
	// Litter is the number from one mating, by default 1.
	Litter int
}

// AtRandom pairs the parents, using the sires as equally often as it can, and the dams too.
// With self, each dam is her own mate; otherwise no one is.
func (p Parents) AtRandom(samples []geno.Sample, b Brood, self bool, seed uint64) ([]pop.Cross, error) {
	if !self && len(p.Sires) == 1 && slices.Equal(p.Sires, p.Dams) {
		return nil, errAlone
	}
	total, litter := cmp.Or(b.Progeny, b.Litter*len(p.Dams), p.Candidates), max(1, b.Litter)
	if total > geno.MaxSamples {
		return nil, fmt.Errorf("%d progeny are more than gsim's limit of %d; ask for fewer", total, geno.MaxSamples)
	}
	random := rng.New(seed, "pair", samples[p.Sires[0]].ID, samples[p.Dams[0]].ID).Rand()
	dams := deal(p.Dams, (total+litter-1)/litter, random)
	sires := dams
	if !self {
		sires = deal(p.Sires, len(dams), random)
		p.separate(sires, dams, random)
	}
	matings := make([]pop.Cross, len(dams))
	for k := range matings {
		matings[k] = pop.Cross{Sire: sires[k], Dam: dams[k], Litter: min(litter, total-k*litter)}
	}
	return matings, nil
}

// deal returns so many parents in random order, of whom none occurs twice more often than another.
func deal(parents []int, count int, random *rand.Rand) []int {
	order, dealt := random.Perm(len(parents)), make([]int, count)
	for k := range dealt {
		dealt[k] = parents[order[k%len(order)]]
	}
	random.Shuffle(count, func(j, k int) { dealt[j], dealt[k] = dealt[k], dealt[j] })
	return dealt
}

// separate undoes the selfings that parents without a sex may have drawn: by an exchange of sires or, failing that, with another parent.
func (p Parents) separate(sires, dams []int, random *rand.Rand) {
	canExchange := len(p.Sires) > 1 && len(p.Dams) > 1
	for k := range dams {
		for first, step := random.IntN(len(dams)), 0; canExchange && sires[k] == dams[k] && step < len(dams); step++ {
			if other := (first + step) % len(dams); sires[other] != dams[k] && dams[other] != sires[k] {
				sires[k], sires[other] = sires[other], sires[k]
			}
		}
		for sires[k] == dams[k] {
			sires[k], dams[k] = p.Sires[random.IntN(len(p.Sires))], p.Dams[random.IntN(len(p.Dams))]
		}
	}
}

// FromTable reads matings. Where the table has no litters, each has b.Litter progeny, or an equal part of b.Progeny, or one.
func FromTable(table *frame.Frame, samples []geno.Sample, b Brood) ([]pop.Cross, error) {
	if unknown := table.Without(func(name string) bool { return !slices.Contains(litterSynonyms, strings.ToLower(name)) }); len(unknown.Columns) > 0 && !table.Has(Litter) {
		return nil, fmt.Errorf("the column %s may be the size of each litter; name it %s if it is, or remove it", unknown.Columns[0].Name, Litter)
	}
	litters, err := table.Numbers(Litter)
	switch {
	case err != nil:
		return nil, err
	case table.Has(Litter) && b != Brood{}:
		return nil, errors.New("the matings have litters of their own; drop --progeny and --litter, or that column")
	case b.Progeny > 0 && b.Litter > 0:
		return nil, errors.New("with a table of matings, give either --progeny or --litter")
	}
	place := make(map[string]int, len(samples))
	for i, s := range samples {
		place[s.ID] = i
	}
	matings, sires, dams := make([]pop.Cross, table.Len()), table.Texts(Sire), table.Texts(Dam)
	for row := range matings {
		for _, id := range []string{sires[row], dams[row]} {
			if _, found := place[id]; !found {
				return nil, fmt.Errorf("%s: %.40q is not among the genotypes, whose IDs are like %.40q; correct it, or remove the mating", table.Place(row), id, samples[0].ID)
			}
		}
		sire, dam := place[sires[row]], place[dams[row]]
		if sire != dam && (samples[sire].Sex == geno.Female || samples[dam].Sex == geno.Male) {
			return nil, fmt.Errorf("%s: the sire %.40q is female or the dam %.40q male; correct the mating", table.Place(row), sires[row], dams[row])
		}
		litter := float64(max(1, b.Litter))
		if table.Has(Litter) {
			litter = litters[row]
		}
		if litter != math.Trunc(litter) || litter < 0 || litter > geno.MaxSamples {
			return nil, fmt.Errorf("%s: litter is %g; give a whole number from 0 to %d", table.Place(row), litter, geno.MaxSamples)
		}
		matings[row] = pop.Cross{Sire: sire, Dam: dam, Litter: int(litter)}
	}
	if b.Progeny > 0 {
		pop.SortCrosses(matings, samples)
		for k := range matings {
			matings[k].Litter = (k+1)*b.Progeny/len(matings) - k*b.Progeny/len(matings)
		}
	}
	return matings, nil
}

var litterSynonyms = []string{"n", "count", "number", "size", "offspring", "litter_size", "n_progeny"}
