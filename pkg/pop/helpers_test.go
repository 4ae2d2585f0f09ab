package pop

import (
	"math"
	"testing"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

// foundersOnly is n founders at frequency 0.5, all of them in G0.
func foundersOnly(n, chromosomes, markers int) Design {
	return Design{
		Genome:   Genome{Chromosomes: chromosomes, LengthCM: 100},
		Markers:  Loci{Count: markers, Spacing: EvenSpacing},
		Founders: Founders{Size: n, Kind: Independent, Frequency: 0.5},
		Base:     Base{Males: malesOf(n), Females: femalesOf(n)},
	}
}

// oddHerd has every stage, in sizes that fill no word.
func oddHerd() Design {
	return Design{
		Genome:    Genome{LengthsCM: []float64{130, 7.5, 61}},
		Markers:   Loci{Count: 701, Spacing: RandomSpacing, MutationRate: 1e-3, MinMAF: 0.1},
		QTL:       Loci{Count: 33, Spacing: EvenSpacing, MutationRate: 1e-4, MinMAF: 0.2},
		Founders:  Founders{Size: 61, Kind: Independent, Frequency: 0.3},
		History:   []Phase{{20, 45, RandomMating}, {7, 31, PairMating}},
		Expansion: Expansion{Dams: []int{15, 37, 71}, Sires: 9, LitterSize: 5},
		Base:      Base{Males: 10, Females: 155},
		Recent:    Recent{Generations: 6, LitterSize: 3, SireReplacement: 0.6, DamReplacement: 0.2},
	}
}

func simulated(t *testing.T, d Design, seed uint64) *geno.Matrix {
	t.Helper()
	m, err := Simulate(d, seed, progress.Reporter{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func preset(t *testing.T, name string) Design {
	t.Helper()
	d, err := Preset(name)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func indexByID(m *geno.Matrix) map[string]int {
	index := map[string]int{}
	for i, id := range m.IDs() {
		index[id] = i
	}
	return index
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.5f, want %.5f within %.5f", what, got, want, tolerance)
	}
}
