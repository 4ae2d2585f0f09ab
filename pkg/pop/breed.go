package pop

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/rng"
)

// Cross is a litter of two samples, or of one that is selfed.
type Cross struct{ Sire, Dam, Litter int }

// SortCrosses orders matings by their parents' IDs.
func SortCrosses(plan []Cross, samples []geno.Sample) {
	byID := func(i, k int) int { return geno.CompareNames(samples[i].ID, samples[k].ID) }
	slices.SortFunc(plan, func(x, y Cross) int { return cmp.Or(byID(x.Sire, y.Sire), byID(x.Dam, y.Dam), x.Litter-y.Litter) })
}

// Breeding says how progeny are made.
type Breeding struct {
	Seed uint64
	// DoubledHaploids doubles one gamete for each progeny of a selfed parent.
	DoubledHaploids bool
	// RandomPhase admits unphased heterozygotes, whose alleles are then put on either haplotype at random.
	RandomPhase bool
	// FillMissing admits missing calls, whose alleles are then drawn at their frequencies.
	FillMissing bool
}

// Breed returns the progeny of the matings, at all loci of the parents and along their genetic map. Hap1 is from the sire.
//
// The progeny's IDs hold a tag of the seed and the matings, and the meioses are keyed by it. So no two broods
// share IDs or random draws, though one seed serves them all.
func Breed(m *geno.Matrix, plan []Cross, o Breeding) (*geno.Matrix, error) {
	b, err := newBrood(m, plan, o)
	if err != nil {
		return nil, err
	}
	chromosomes, err := linkageGroups(m.Loci)
	if err != nil {
		return nil, err
	}
	if err := b.checkCalls(); err != nil {
		return nil, err
	}
	progeny := &geno.Matrix{Samples: b.pedigree(), Loci: m.Loci, Calls: geno.NewCalls(len(m.Loci), b.born.animals()), Phased: true}
	parallel.Workers(len(chromosomes), func() func(int) {
		var parents, gametes bitTable
		return func(c int) {
			loci := chromosomes[c]
			parents, gametes = parents.resized(2*len(b.parents), len(loci)), gametes.resized(len(b.born), len(loci))
			b.loadParents(parents, loci)
			b.meiosis(loci).breed(gametes, parents, b.born)
			if o.DoubledHaploids {
				for h := 0; h < len(b.born); h += 2 {
					copy(gametes.row(h+1), gametes.row(h))
				}
			}
			gametes.toCalls(gather(progeny.Calls, loci), geno.Span(0, b.born.animals()))
		}
	})
	return progeny, nil
}

// brood is the progeny of one call of Breed.
type brood struct {
	Breeding
	m       *geno.Matrix
	parents []int   // the samples that have progeny
	born    matings // of the parents
	key     rng.Key
}

func newBrood(m *geno.Matrix, plan []Cross, o Breeding) (*brood, error) {
	id := func(i int) string { return m.Samples[i].ID }
	plan = slices.Clone(plan)
	SortCrosses(plan, m.Samples)
	total := 0
	var described strings.Builder
	for _, mating := range plan {
		if total += mating.Litter; total > geno.MaxSamples {
			return nil, fmt.Errorf("the matings have more than %d progeny, which is gsim's limit; ask for fewer", geno.MaxSamples)
		}
		if o.DoubledHaploids && mating.Sire != mating.Dam {
			return nil, fmt.Errorf("a doubled haploid has one parent, not %q and %q; cross them first, and then double their progeny's gametes", id(mating.Sire), id(mating.Dam))
		}
		fmt.Fprintf(&described, "%q %q %d ", id(mating.Sire), id(mating.Dam), mating.Litter)
	}
	if total == 0 {
		return nil, errors.New("the matings have no progeny; give at least one a litter")
	}
	if err := memory.Check(float64(total)*float64(len(m.Loci))/4, fmt.Sprintf("%d progeny", total)); err != nil {
		return nil, err
	}
	b := &brood{Breeding: o, m: m, key: rng.New(o.Seed, "breed", described.String(), strconv.FormatBool(o.DoubledHaploids))}
	place := map[int]int32{}
	for _, mating := range plan {
		for _, parent := range slices.Repeat([]int{mating.Sire, mating.Dam}, mating.Litter) {
			if _, known := place[parent]; !known {
				place[parent], b.parents = int32(len(b.parents)), append(b.parents, parent)
			}
			b.born = append(b.born, place[parent])
		}
	}
	return b, nil
}

// pedigree gives a sex only to the progeny of a male and a female.
func (b *brood) pedigree() []geno.Sample {
	generation, random := geno.GenerationsOf(b.m.Samples).Last+1, b.key.With("sexes").Rand()
	samples, tag := make([]geno.Sample, b.born.animals()), b.key.Tag()[:6]
	for i := range samples {
		sire, dam := b.m.Samples[b.parents[b.born[2*i]]], b.m.Samples[b.parents[b.born[2*i+1]]]
		samples[i] = geno.Sample{ID: fmt.Sprintf("G%d-%s-%04d", generation, tag, i+1), Sire: sire.ID, Dam: dam.ID, Generation: generation}
		if sire.Sex == geno.Male && dam.Sex == geno.Female {
			samples[i].Sex = drawSex(random)
		}
	}
	return samples
}

// meiosis runs from a chromosome's first locus to its last, since crossovers beyond them change nothing.
func (b *brood) meiosis(loci []int) *meiosis {
	const leastCM = 1e-9
	first := b.m.Loci[loci[0]]
	cm := frame.Map(loci, func(j int) float64 { return b.m.Loci[j].CM - first.CM })
	return newMeiosis(cm, cm[len(cm)-1]+leastCM, b.key.With("meiosis", first.Chrom))
}
