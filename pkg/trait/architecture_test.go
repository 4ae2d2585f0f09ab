package trait_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/trait"
)

func TestValuesFollowTheModel(t *testing.T) {
	m := testkit.Genotypes(1, 4, 1, 0)
	m.Calls = geno.NewCalls(1, 4)
	for state := range 4 {
		m.Calls[0].SetState(state, state)
	}
	// With p = 1/4, a = 1 and d = 2, the genotypes are worth -1, 2 and 1, and their mean is 1/4.
	given := &trait.Architecture{Mean: 10, QTL: []trait.QTL{{ID: "m1", Freq: 0.25, A: 1, D: 2, Alpha: math.NaN()}}}
	_, records := simulate(t, m, given, trait.Options{})
	for name, want := range map[string][]float64{
		"true_additive": {-1, 1, 3, 0}, "true_dominance": {-0.25, 0.75, -2.25, 0},
		"true_total": {-1.25, 1.75, 0.75, 0}, "y": {8.75, 11.75, 10.75, 10},
	} {
		if got := column(records, name); !slices.Equal(got, want) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}

func swapAlleles(m *geno.Matrix) *geno.Matrix {
	swapped := &geno.Matrix{Samples: m.Samples, Loci: slices.Clone(m.Loci), Calls: geno.NewCalls(len(m.Loci), len(m.Samples))}
	for j, states := range testkit.States(m) {
		swapped.Loci[j].Ref, swapped.Loci[j].Alt = m.Loci[j].Alt, m.Loci[j].Ref
		for i, state := range states {
			swapped.Calls[j].SetState(i, []int{2, 1, 0, geno.Missing}[state])
		}
	}
	return swapped
}

func TestATraitPersists(t *testing.T) {
	m, none := testkit.Genotypes(5, 200, 60, 0.05), trait.Options{Test: parseTest(t, "none")}
	a, records := simulate(t, m, nil, trait.Options{QTL: 20, D2: new(0.2), Test: none.Test})
	saved, err := trait.ArchitectureFromFrame(a.Frame())
	if err != nil {
		t.Fatal(err)
	}
	saved.ResidualVariance = a.ResidualVariance
	slices.Reverse(saved.QTL)
	few := []int{3, 50, 120}
	again, got := simulate(t, swapAlleles(m).SelectSamples(few), saved, none)
	if !same(got, records.Take(few)) || !same(again.Frame(), a.Frame()) {
		t.Error("three individuals with swapped alleles got another trait")
	}
}

func TestTagNamesTheEffects(t *testing.T) {
	a, _ := simulate(t, population(50, 10), nil, trait.Options{})
	b := &trait.Architecture{QTL: slices.Clone(a.QTL), Thresholds: []float64{0}}
	slices.Reverse(b.QTL)
	q := &b.QTL[0]
	q.Ref, q.Alt, q.Freq, q.A, q.Alpha, q.D = q.Alt, q.Ref, 1-q.Freq, -q.A, -q.Alpha, math.Copysign(0, -1)
	if a.Tag() != b.Tag() {
		t.Error("the same effects got another tag")
	}
	if q.D = 0.1; a.Tag() == b.Tag() {
		t.Error("other effects got the same tag")
	}
}

func typed(columns ...frame.Column) *frame.Frame {
	return frame.New(frame.Texts("ID", []string{"m1", "m2"})).With(columns...)
}

func pair(name string, x, y float64) frame.Column { return frame.Reals(name, []float64{x, y}) }

func TestTypedArchitecture(t *testing.T) {
	m := population(500, 3)
	apply := func(f *frame.Frame, o trait.Options) (*trait.Architecture, error) {
		given, err := trait.ArchitectureFromFrame(f)
		if err != nil {
			return nil, err
		}
		o.Population = "p"
		a, _, err := trait.Simulate(m, given, o, progress.Reporter{})
		return a, err
	}
	a, h2 := pair("a", 1, -2), trait.Options{H2: new(0.2)}

	got, err := apply(typed(a, pair("d", 0.5, 1), frame.Texts("alt", []string{"a", ""})), h2)
	if err != nil {
		t.Fatal(err)
	}
	additive, dominance := sums(got)
	near(t, "Σ2pqα²", additive, 0.2, 1e-12)
	near(t, "the total variance", additive+dominance+got.ResidualVariance, 1, 1e-12)
	near(t, "the ratio of effects", got.QTL[1].A/got.QTL[0].A, -2, 1e-12)
	near(t, "the degree of dominance", got.QTL[0].D/got.QTL[0].A, 0.5, 1e-12)
	near(t, "the frequency of the named allele", got.QTL[0].Freq, 1-m.Calls[0].Tally(500).Freq(), 1e-12)

	if got, err = apply(typed(pair("alpha", 1, 3), pair("d", 1, 1)), trait.Options{H2: new(0.2), D2: new(0.1)}); err != nil {
		t.Fatal(err)
	}
	_, dominance = sums(got)
	near(t, "Σ(2pqd)²", dominance, 0.1, 1e-12)
	near(t, "the ratio of average effects", got.QTL[1].Alpha/got.QTL[0].Alpha, 3, 1e-12)

	for want, f := range map[string]*frame.Frame{
		"needs the columns":             typed(),
		`row 2: QTL "m2" has no effect`: typed(pair("a", 1, math.NaN())),
		"row 1: freq is 30":             typed(a, pair("freq", 30, 0.5)),
		"row 2: alpha is 5":             typed(a, pair("freq", 0.5, 0.5), pair("alpha", 1, 5)),
		"listed twice":                  typed(a, frame.Texts("id", []string{"m1", "m1"})),
		`such as "x"`:                   typed(a, frame.Texts("id", []string{"m1", "x"})),
		"alleles A/G":                   typed(a, frame.Texts("ref", []string{"A", "A"}), frame.Texts("alt", []string{"C", "G"})),
		"lower --h2 or set --d2":        typed(pair("alpha", 1, 1), pair("d", 50, 50)),
	} {
		_, err := apply(f, h2)
		wantError(t, err, want)
	}
	for want, o := range map[string]trait.Options{
		"give --h2": {}, "only with --h2": {D2: new(0.1)}, "supplies the QTL": {QTL: 1}, "no dominance variance": {H2: h2.H2, D2: new(0.1)},
	} {
		_, err := apply(typed(a), o)
		wantError(t, err, want)
	}
}
