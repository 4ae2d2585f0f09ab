package pop

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
)

func TestLociAreExactOrderedAndFiltered(t *testing.T) {
	for _, counts := range []byRole[int]{{701, 33}, {1, 0}, {0, 2}, {20_000, 64}} {
		d := oddHerd() // has no surplus, so chromosomes are run again
		d.Markers.Count, d.QTL.Count, d.Sample.Animals = counts[geno.Marker], counts[geno.QTL], "G0:all"
		m := simulated(t, d, 2)
		if got := (byRole[int]{len(m.WithRole(geno.Marker)), len(m.WithRole(geno.QTL))}); got != counts {
			t.Errorf("got %v loci, want %v", got, counts)
		}
		seen := map[string]bool{}
		for j, locus := range m.Loci {
			if seen[locus.ID] || locus.Ref == locus.Alt || locus.Pos < 1 || locus.CM != float64(locus.Pos)/1e6 {
				t.Fatalf("bad locus %+v", locus)
			}
			seen[locus.ID] = true
			if last := m.Loci[max(0, j-1)]; j > 0 && (geno.CompareLoci(last, locus) >= 0 || last.Chrom == locus.Chrom && last.Pos == locus.Pos) {
				t.Fatalf("%+v follows %+v", locus, last)
			}
			if p := m.Calls[j].Tally(len(m.Samples)).Freq(); min(p, 1-p) < d.lociByRole()[locus.Role].MinMAF-1e-12 {
				t.Fatalf("%s has frequency %v in G0", locus.ID, p)
			}
		}
	}
}

func TestAFilterThatNoLocusPassesFails(t *testing.T) {
	d := foundersOnly(4, 5, 1000)
	d.History, d.Markers.MinMAF = []Phase{{300, 4, RandomMating}}, 0.05
	if _, err := Simulate(d, 1, progress.Reporter{}); err == nil || !strings.Contains(err.Error(), "chromosome 1 reach markers.min_maf = 0.05") {
		t.Errorf("got %v", err)
	}
}

func TestSameResultAtAnyThreadCount(t *testing.T) {
	on := func(threads int, seed uint64) *geno.Matrix {
		return testkit.WithThreads(threads, func() *geno.Matrix { return simulated(t, oddHerd(), seed) })
	}
	if !reflect.DeepEqual(on(1, 1), on(3, 1)) {
		t.Error("threads change the result")
	}
	if reflect.DeepEqual(on(1, 1).Calls, on(1, 2).Calls) {
		t.Error("the seed does not change the result")
	}
}

func TestSamplesAreNestedViewsOfOnePopulation(t *testing.T) {
	d := oddHerd()
	larger, tag := simulated(t, d, 1), d.Tag(1)
	for _, animals := range []string{"G0:all,G1-G4:300,G6:70", "1-4:65,6:70", "G6:1"} {
		d.Sample.Animals = animals
		smaller, index := simulated(t, d, 1), indexByID(larger)
		var rows []int
		for _, id := range smaller.IDs() {
			rows = append(rows, index[id])
		}
		if !reflect.DeepEqual(smaller, larger.SelectSamples(rows)) || !slices.IsSortedFunc(smaller.IDs(), geno.CompareNames) {
			t.Errorf("%s is not an ordered part of the larger sample", animals)
		}
		larger = smaller
	}
	if d.Tag(1) != tag || d.Tag(2) == tag {
		t.Error("the tag must follow the seed and not the sample")
	}
	if d.QTL.Count++; d.Tag(1) == tag {
		t.Error("the tag must follow the design")
	}
}

func TestOldestParentsAreReplacedAtTheirRates(t *testing.T) {
	d := oddHerd()
	h := d.drawHerd(rng.New(1).Rand())
	for i, born := range h.generations {
		g := i + 1
		// Sires, then dams: their numbers by generation of birth.
		got, want := [2]map[int]int{{}, {}}, [2]map[int]int{{}, {}}
		seen := map[int32]bool{}
		for k, parent := range born {
			if !seen[parent] {
				seen[parent] = true
				got[k%2][h.animals[parent].Generation]++
			}
		}
		for sex, rule := range []struct{ parents, replaced int }{{10, 6}, {155, 31}} {
			for place := range rule.parents { // newest first
				want[sex][max(0, g-1-place/rule.replaced)]++
			}
			if !maps.Equal(got[sex], want[sex]) {
				t.Errorf("the parents of G%d were born in %v, want %v", g, got[sex], want[sex])
			}
		}
	}
}

type tally struct{ left atomic.Int64 }

func (t *tally) Advance(steps int) { t.left.Add(-int64(steps)) }
func (t *tally) Done()             {}

func TestProgressAddsUpAndShortagesAreNoted(t *testing.T) {
	d := oddHerd()
	d.Base.Females, d.Recent.LitterSize, d.Recent.DamReplacement = 20, 1, 0.5
	var task tally
	var notes []string
	_, err := Simulate(d, 1, progress.Reporter{
		OnNote: func(line string) { notes = append(notes, line) },
		OnTask: func(_ string, steps int) progress.Task { task.left.Store(int64(steps)); return &task },
	})
	if err != nil || task.left.Load() != 0 || len(notes) != 1 {
		t.Errorf("error %v, %d steps left, notes %q", err, task.left.Load(), notes)
	}
}

func TestCattlePedigree(t *testing.T) {
	d := preset(t, "cattle")
	sizes := d.ancestorSizes()
	if got := gather(sizes, []int{0, 1000, 1510, 2020, 2021, 2025}); len(sizes) != 2026 || !slices.Equal(got, []int{1000, 1000, 550, 100, 250, 4000}) {
		t.Errorf("%d generations, with sizes %v", len(sizes), got)
	}
	d.Genome.Chromosomes, d.Markers.Count, d.QTL.Count = 1, 10, 1
	last, males := 0, 0
	m := simulated(t, d, 1)
	for _, animal := range m.Samples {
		last += animal.Generation / 5
		males += strings.Count(string(animal.Sex), "M")
	}
	if d.recorded() != 9100 || len(m.Samples) != 2000 || last != 500 {
		t.Errorf("%d animals, %d sampled, %d of them in G5", d.recorded(), len(m.Samples), last)
	}
	near(t, "the number of males", float64(males), 1000, 90)
}

func TestMiniHasEvenMarkersAndSegregatingQTL(t *testing.T) {
	m := simulated(t, preset(t, "mini"), 1)
	for j, locus := range m.Markers().Loci() {
		if want := int64(j%1000)*100_000 + 50_000; locus.Pos != want {
			t.Fatalf("%s is at %d, want %d", locus.ID, locus.Pos, want)
		}
	}
	reference := m.SelectSamples(sequence(0, 1000, 1))
	for _, j := range m.WithRole(geno.QTL) {
		if !reference.Calls[j].Tally(1000).Polymorphic() {
			t.Errorf("%s is fixed", m.Loci[j].ID)
		}
	}
}
