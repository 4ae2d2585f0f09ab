package pop

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/rng"
)

func TestMendelianInheritance(t *testing.T) {
	m := simulated(t, oddHerd(), 1)
	index := indexByID(m)
	var fromHets, alt float64
	for i, animal := range m.Samples {
		if animal.Generation == 0 {
			continue
		}
		sire, dam := index[animal.Sire], index[animal.Dam]
		if m.Samples[sire].Sex != geno.Male || m.Samples[dam].Sex != geno.Female || max(sire, dam) >= i {
			t.Fatalf("%+v has impossible parents", animal)
		}
		for j, calls := range m.Calls {
			for _, gift := range [][2]int{{calls.State(sire), calls.Hap1.Get(i)}, {calls.State(dam), calls.Hap2.Get(i)}} {
				if parent, allele := gift[0], gift[1]; parent == 1 {
					fromHets, alt = fromHets+1, alt+float64(allele)
				} else if allele != parent/2 {
					t.Fatalf("%s has an allele at %s that its parent lacks", animal.ID, m.Loci[j].ID)
				}
			}
		}
	}
	near(t, "the share of alt alleles from heterozygotes", alt/fromHets, 0.5, 0.005)
}

func TestHaldanesRecombinationFractions(t *testing.T) {
	d := foundersOnly(2, 2, 400) // a marker every 0.5 cM
	d.Founders = Founders{Size: 2, Kind: Complementary}
	d.Recent = Recent{Generations: 1, LitterSize: 20_000}
	m := simulated(t, d, 1)
	gametes := 2.0 * 20_000
	for _, pair := range [][2]int{{0, 1}, {63, 64}, {198, 199}, {60, 80}, {100, 160}, {0, 199}, {199, 200}} {
		a, b := m.Calls[pair[0]], m.Calls[pair[1]]
		phase, recombinant := a.Hap1.Get(0)^b.Hap1.Get(0), 0
		for i := 2; i < len(m.Samples); i++ {
			recombinant += a.Hap1.Get(i) ^ b.Hap1.Get(i) ^ phase
			recombinant += a.Hap2.Get(i) ^ b.Hap2.Get(i) ^ phase
		}
		want := 0.5
		if x, y := m.Loci[pair[0]], m.Loci[pair[1]]; x.Chrom == y.Chrom {
			want = (1 - math.Exp(-2*(y.CM-x.CM)/100)) / 2
		}
		near(t, fmt.Sprint("the recombination fraction of loci ", pair), float64(recombinant)/gametes, want, 4*math.Sqrt(want*(1-want)/gametes))
	}
}

// A gamete's alleles at some loci must not depend on which other loci there are.
func TestCrossoversIgnoreTheLoci(t *testing.T) {
	strandsAt := func(cm []float64) bitTable {
		parent, gametes := bitTable{}.resized(2, len(cm)), bitTable{}.resized(70, len(cm))
		for j := range cm {
			parent.row(1).Set(j)
		}
		newMeiosis(cm, 300, rng.New(1)).breed(gametes, parent, make(matings, 70))
		return gametes
	}
	rapid.Check(t, func(t *rapid.T) {
		cm := rapid.SliceOfN(rapid.Float64Range(0, 300), rapid.IntRange(1, 200).Draw(t, "loci"), 200).Draw(t, "cm")
		slices.Sort(cm)
		j := rapid.IntRange(0, len(cm)-1).Draw(t, "locus")
		all, alone := strandsAt(cm), strandsAt(cm[j:j+1])
		for g := range all.rows() {
			if all.row(g).Get(j) != alone.row(g).Get(0) {
				t.Fatalf("gamete %d differs", g)
			}
		}
	})
}

// diversity is the chance that two different haplotypes differ at a locus.
func diversity(m *geno.Matrix, role geno.Role) (mean float64) {
	loci, n := m.WithRole(role), len(m.Samples)
	for _, j := range loci {
		p := m.Calls[j].Tally(n).Freq()
		mean += 2 * p * (1 - p) * float64(2*n) / float64(2*n-1) / float64(len(loci))
	}
	return mean
}

func TestDriftLosesHeterozygosityAtOneOverTwoNe(t *testing.T) {
	const n, generations, replicates = 50, 60, 20
	for mating, ne := range map[Mating]float64{RandomMating: n + 0.5, PairMating: 2*n - 1} {
		d, mean := foundersOnly(n, 30, 3000), 0.0
		d.History = []Phase{{generations, n, mating}}
		for seed := range uint64(replicates) {
			mean += diversity(simulated(t, d, seed), geno.Marker) / replicates
		}
		near(t, "heterozygosity with mating "+string(mating), mean, 0.5*math.Pow(1-1/(2*ne), generations), 0.006)
	}
}

func TestMutationBalancesDriftAtEachRolesRate(t *testing.T) {
	const n = 50
	d := foundersOnly(n, 60, 6000)
	d.Founders.Frequency = 0.01
	d.Markers.MutationRate = 5e-3
	d.QTL = Loci{Count: 6000, Spacing: RandomSpacing, MutationRate: 5e-4}
	d.History = []Phase{{800, n, RandomMating}}
	m := simulated(t, d, 1)
	for role, loci := range d.lociByRole() {
		theta := 4 * n * loci.MutationRate
		near(t, "heterozygosity of "+sections[role], diversity(m, geno.Role(role)), theta/(1+2*theta), 0.012)
	}
}

func TestMutationFlipsItsOwnLociAtExactlyTheRate(t *testing.T) {
	const rows, rate = 100_000, 0.1
	haplotypes, loci := bitTable{}.resized(rows, 70), []int32{0, 63, 69}
	mutate(haplotypes, loci, rate, rng.New(1).Source())
	for j, alleles := range geno.Transpose(haplotypes.list(nil), 70) {
		if share := float64(alleles.Count()) / rows; slices.Contains(loci, int32(j)) {
			near(t, "the share of flips", share, rate, 4*math.Sqrt(rate*(1-rate)/rows))
		} else if share > 0 {
			t.Errorf("locus %d mutated", j)
		}
	}
}

func TestIndependentFounders(t *testing.T) {
	d := foundersOnly(501, 1, 2000)
	d.Founders.Frequency = 0.3
	m, freq := simulated(t, d, 1), 0.0
	for _, calls := range m.Calls {
		freq += calls.Tally(501).Freq() / 2000
	}
	near(t, "the frequency", freq, 0.3, 0.0015)
	near(t, "adjacent r²", AdjacentR2(m.Markers()), 1.0/1001, 0.00013)
}

func TestComplementaryFoundersAreInCompleteLD(t *testing.T) {
	d := foundersOnly(7, 2, 130)
	d.Founders = Founders{Size: 7, Kind: Complementary}
	near(t, "adjacent r²", AdjacentR2(simulated(t, d, 1).Markers()), 1, 1e-12)
}

func TestAdjacentR2SkipsFixedMarkersAndChromosomeEnds(t *testing.T) {
	m := &geno.Matrix{Samples: make([]geno.Sample, 2)}
	for j, haplotypes := range []uint64{0b0011, 0b1111, 0b0001, 0b0001} {
		m.Loci = append(m.Loci, geno.Locus{Chrom: fmt.Sprint(1 + j/3), Pos: int64(j)})
		m.Calls = append(m.Calls, geno.Calls{Hap1: geno.Bits{haplotypes & 3}, Hap2: geno.Bits{haplotypes >> 2}})
	}
	near(t, "r²", AdjacentR2(m.Markers()), 1.0/3, 1e-12)
}
