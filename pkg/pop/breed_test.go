package pop

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

func bred(t *testing.T, m *geno.Matrix, crosses []Cross, o Breeding) *geno.Matrix {
	t.Helper()
	progeny, err := Breed(m, crosses, o)
	if err != nil {
		t.Fatal(err)
	}
	return progeny
}

func selfAll(m *geno.Matrix) (crosses []Cross) {
	for i := range m.Samples {
		crosses = append(crosses, Cross{i, i, 1})
	}
	return crosses
}

func heterozygosity(m *geno.Matrix) (mean float64) {
	for _, calls := range m.Calls {
		mean += calls.Tally(len(m.Samples)).Heterozygosity() / float64(len(m.Calls))
	}
	return mean
}

// f1 is one individual with the alt allele on its first haplotype alone, at the given places of one chromosome.
func f1(cm ...float64) *geno.Matrix {
	m := &geno.Matrix{Samples: []geno.Sample{{ID: "f1"}}, Calls: geno.NewCalls(len(cm), 1), Phased: true}
	for j := range cm {
		m.Loci = append(m.Loci, geno.Locus{ID: string(rune('a' + j)), Chrom: "1", CM: cm[j]})
		m.Calls[j].Hap1.Set(0)
	}
	return m
}

func TestProgenyInheritFromTheirNamedParents(t *testing.T) {
	m := simulated(t, oddHerd(), 1)
	progeny, index := bred(t, m, []Cross{{0, 20, 70}, {3, 11, 1}, {3, 20, 60}}, Breeding{}), indexByID(m)
	if err := geno.CheckIDs(append(m.IDs(), progeny.IDs()...)); err != nil || len(progeny.Samples) != 131 || !reflect.DeepEqual(progeny.Loci, m.Loci) {
		t.Fatalf("%d progeny, %v", len(progeny.Samples), err)
	}
	for i, child := range progeny.Samples {
		if child.Generation != 7 || child.Sex == "" {
			t.Fatalf("got %+v", child)
		}
		for strand, parent := range []int{index[child.Sire], index[child.Dam]} {
			for j := range m.Calls {
				if m.Calls[j].State(parent) == 2-2*progeny.Calls[j].Hap(strand).Get(i) {
					t.Fatalf("%s has an allele at %s that its parent lacks", child.ID, m.Loci[j].ID)
				}
			}
		}
	}
}

func TestRecombinationFollowsHaldane(t *testing.T) {
	const n = 40_000
	cm := []float64{130, 30, 30, 35, 60} // out of order, with a tie, and not starting at 0
	lines := bred(t, f1(cm...), []Cross{{0, 0, n}}, Breeding{DoubledHaploids: true})
	near(t, "heterozygosity", heterozygosity(lines), 0, 0)
	for j := range cm {
		near(t, "frequency", lines.Calls[j].Tally(n).Freq(), 0.5, 0.01)
		for k := range j {
			recombinants := 0
			for i := range n {
				recombinants += lines.Calls[j].Hap1.Get(i) ^ lines.Calls[k].Hap1.Get(i)
			}
			near(t, "recombination", float64(recombinants)/n, (1-math.Exp(-math.Abs(cm[j]-cm[k])/50))/2, 0.01)
		}
	}
}

// With the same meioses in each generation, the second selfing would copy the first's strands.
func TestSelfingHalvesHeterozygosityUnderOneSeed(t *testing.T) {
	m := simulated(t, foundersOnly(400, 30, 600), 1)
	seen := m.IDs()
	for range 4 {
		next := bred(t, m, selfAll(m), Breeding{Seed: 1})
		near(t, "the share of heterozygosity kept", heterozygosity(next)/heterozygosity(m), 0.5, 0.03)
		m, seen = next, append(seen, next.IDs()...)
	}
	if err := geno.CheckIDs(seen); err != nil {
		t.Error(err)
	}
}

func TestBroodsOfTheSameParentsShareNoID(t *testing.T) {
	m := f1(1, 2)
	ids := slices.Concat(
		bred(t, m, []Cross{{0, 0, 2}}, Breeding{}).IDs(), bred(t, m, []Cross{{0, 0, 3}}, Breeding{}).IDs(),
		bred(t, m, []Cross{{0, 0, 2}}, Breeding{Seed: 1}).IDs(), bred(t, m, []Cross{{0, 0, 2}}, Breeding{DoubledHaploids: true}).IDs())
	if err := geno.CheckIDs(ids); err != nil {
		t.Error(err)
	}
}

func TestBreedingIgnoresOrderAndThreads(t *testing.T) {
	m := testkit.Genotypes(1, 70, 200, 0.05)
	m.Loci, m.Phased = WithRate(m.Loci, 1000), false
	o, random := Breeding{RandomPhase: true, FillMissing: true}, rng.New(1).Rand()
	want := testkit.WithThreads(1, func() *geno.Matrix { return bred(t, m, []Cross{{0, 65, 3}, {7, 7, 80}}, o) })
	samples, loci := random.Perm(70), random.Perm(200)
	at := func(i int) int { return slices.Index(samples, i) }
	got := testkit.WithThreads(3, func() *geno.Matrix {
		return bred(t, m.SelectSamples(samples).SelectLoci(loci), []Cross{{at(7), at(7), 80}, {at(0), at(65), 3}}, o)
	})
	if !reflect.DeepEqual(got, want.SelectLoci(loci)) {
		t.Error("the progeny differ")
	}
}

func TestUnknownHaplotypesAreRefusedOrDrawn(t *testing.T) {
	m := f1(slices.Repeat([]float64{5}, 400)...)
	m.Phased = false
	if _, err := Breed(m, selfAll(m), Breeding{}); err == nil || !strings.Contains(err.Error(), "--random-phase") {
		t.Errorf("got %v", err)
	}
	// The loci never recombine, so a line is one of the two haplotypes.
	line, alt := bred(t, m, selfAll(m), Breeding{RandomPhase: true, DoubledHaploids: true}), 0.0
	for _, calls := range line.Calls {
		alt += calls.Tally(1).Freq() / 400
	}
	near(t, "the share of alt alleles on one haplotype", alt, 0.5, 0.08)

	lines := bred(t, f1(0, 50), []Cross{{0, 0, 2000}}, Breeding{DoubledHaploids: true})
	missing := make(geno.Bits, geno.Words(2000))
	for i := range 1000 {
		missing.Set(i)
	}
	lines.Calls[0].SetMissing(missing)
	if _, err := Breed(lines, selfAll(lines), Breeding{}); err == nil || !strings.Contains(err.Error(), "--fill-missing") {
		t.Errorf("got %v", err)
	}
	filled := bred(t, lines, selfAll(lines), Breeding{FillMissing: true})
	near(t, "heterozygosity", heterozygosity(filled), 0, 0)
	near(t, "frequency", filled.Calls[0].Tally(2000).Freq(), lines.Calls[0].Tally(2000).Freq(), 0.03)
}

func TestMapNamesOrInterpolates(t *testing.T) {
	loci := []geno.Locus{{ID: "a", Chrom: "1", Pos: 100}, {ID: "b", Chrom: "1", Pos: 150}, {ID: "c", Chrom: "1", Pos: 400}, {ID: "d", Chrom: "1", Pos: 700}, {ID: "e", Chrom: "0"}}
	mapped, err := WithMap(loci, []geno.Locus{{Chrom: "1", Pos: 500, CM: 9}, {ID: "a", CM: 1}, {Chrom: "1", Pos: 200, CM: 3}, {ID: "e", Chrom: "2", CM: 7}})
	if err != nil || mapped[4].Chrom != "2" {
		t.Fatal(mapped, err)
	}
	for j, want := range []float64{1, 2, 7, 13, 7} {
		near(t, loci[j].ID, mapped[j].CM, want, 1e-12)
	}
	if _, err := WithMap(loci[:2], []geno.Locus{{Chrom: "chr1", Pos: 1}, {Chrom: "chr1", Pos: 900, CM: 1}}); err == nil {
		t.Error("a map of other chromosomes was accepted")
	}
}
