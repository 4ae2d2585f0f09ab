package trait_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/trait"
)

func TestExpectedScaling(t *testing.T) {
	a, records := simulate(t, population(10000, 100), nil, trait.Options{Population: "p", D2: new(0.15)})
	additive, dominance := sums(a)
	near(t, "Σ2pqα²", additive, 0.3, 1e-12)
	near(t, "Σ(2pqd)²", dominance, 0.15, 1e-12)
	near(t, "the residual variance", a.ResidualVariance, 0.55, 1e-12)
	for _, q := range a.QTL {
		near(t, "alpha", q.Alpha, q.A+(1-2*q.Freq)*q.D, 1e-12)
	}
	// In equilibrium the sums are the variances, within a sampling error of about 1.5%.
	for name, want := range map[string]float64{"true_additive": 0.3, "true_dominance": 0.15, "true_total": 0.45, "y": 1} {
		mean, variance := stat.MeanVariance(column(records, name), nil)
		near(t, "the mean of "+name, mean, 0, 0.03)
		near(t, "the variance of "+name, variance, want, 0.05*want)
	}
}

func TestRealisedScaling(t *testing.T) {
	m := testkit.Genotypes(2, 300, 200, 0.1)
	for _, o := range []trait.Options{{}, {Population: "p", Scale: trait.Realised}} {
		o.QTL, o.H2, o.D2 = 50, new(0.4), new(0.1)
		_, records := simulate(t, m, nil, o)
		near(t, "the additive variance", stat.Variance(column(records, "true_additive"), nil), 0.4, 1e-12)
		near(t, "the dominance variance", stat.Variance(column(records, "true_dominance"), nil), 0.1, 1e-12)
	}
}

func TestInbredLines(t *testing.T) {
	lines := inbred(population(5000, 100))
	_, records := simulate(t, lines, nil, trait.Options{})
	near(t, "the realised variance", stat.Variance(column(records, "true_additive"), nil), 0.3, 1e-12)
	_, records = simulate(t, lines, nil, trait.Options{Scale: trait.Expected})
	near(t, "(1+F) times the expected variance", stat.Variance(column(records, "true_additive"), nil), 0.6, 0.04)

	_, _, err := trait.Simulate(lines, nil, trait.Options{D2: new(0.1)}, progress.Reporter{})
	wantError(t, err, "no individual is heterozygous")
	lines.Calls[0] = population(5000, 1).Calls[0]
	if got := notes(t, lines, trait.Options{D2: new(0.1)}); !strings.Contains(got, "heterozygotes") {
		t.Errorf("nearly inbred lines got the note %q", got)
	}
}

func TestDirectionalDominanceDepressesInbreds(t *testing.T) {
	m := population(5000, 200)
	a, _ := simulate(t, m, nil, trait.Options{Population: "p", D2: new(0.1), DominanceMean: new(1.0), DominanceSD: new(0.0)})
	var depression float64
	for _, q := range a.QTL {
		if q.D < 0 {
			t.Errorf("%s has d = %g", q.ID, q.D)
		}
		depression += 2 * q.Freq * (1 - q.Freq) * q.D
	}
	_, records := simulate(t, inbred(m), a, trait.Options{})
	near(t, "the mean at F = 1", stat.Mean(column(records, "true_total"), nil), -depression, 0.05)
}

func TestEffectDistributions(t *testing.T) {
	m := population(20, 20000)
	// The ratio E|a|²/Ea² is k/(k+1) for a gamma of shape k, and 2/π for a normal.
	for want, o := range map[float64]trait.Options{0.42 / 1.42: {}, 0.8: {Shape: new(4.0)}, 2 / math.Pi: {Distribution: trait.Normal}} {
		a, _ := simulate(t, m, nil, o)
		var size, square, positive float64
		for _, q := range a.QTL {
			size, square = size+math.Abs(q.A), square+q.A*q.A
			if q.A > 0 {
				positive++
			}
		}
		near(t, "the ratio of moments", size*size/square/20000, want, 0.015)
		near(t, "the share of positive effects", positive/20000, 0.5, 0.015)
	}
}

func TestOtherSharesKeepTheDraws(t *testing.T) {
	m := population(200, 50)
	additive, _ := simulate(t, m, nil, trait.Options{H2: new(0.1)})
	low, lowRecords := simulate(t, m, nil, trait.Options{H2: new(0.1), D2: new(0.05)})
	high, highRecords := simulate(t, m, nil, trait.Options{H2: new(0.4), D2: new(0.45)})
	faint, _ := simulate(t, m, nil, trait.Options{H2: new(0.1), D2: new(0.05), DominanceSD: new(1e-12)})
	for j := range low.QTL {
		near(t, "alpha", high.QTL[j].Alpha, 2*low.QTL[j].Alpha, 1e-12)
		near(t, "d", high.QTL[j].D, 3*low.QTL[j].D, 1e-12)
		near(t, "alpha without dominance", additive.QTL[j].Alpha, faint.QTL[j].Alpha, 1e-9)
	}
	near(t, "the residuals' correlation", stat.Correlation(residuals(lowRecords), residuals(highRecords), nil), 1, 1e-9)
}

func TestOrderAndThreadsChangeNothing(t *testing.T) {
	m, random := testkit.Genotypes(3, 2500, 120, 0.05), rng.New(1).Rand()
	o := trait.Options{QTL: 40, D2: new(0.1), TrainSize: 500}
	run := func(threads int, m *geno.Matrix) *frame.Frame {
		return testkit.WithThreads(threads, func() *frame.Frame {
			a, records := simulate(t, m, nil, o)
			return frame.Stack(a.Frame(), records)
		})
	}
	if !same(run(1, m), run(3, m.SelectLoci(random.Perm(120)).SelectSamples(random.Perm(2500)))) {
		t.Error("the results differ")
	}
}

func TestNewIndividualsGetFreshResiduals(t *testing.T) {
	m := population(2000, 10)
	a, first := simulate(t, m, nil, trait.Options{Population: "p"})
	_, replicate := simulate(t, m, a, trait.Options{Population: "q"})
	for i := range m.Samples {
		m.Samples[i].ID += "x"
	}
	_, progeny := simulate(t, m, a, trait.Options{Population: "p"})
	for _, other := range []*frame.Frame{replicate, progeny} {
		near(t, "the residuals' correlation", stat.Correlation(residuals(first), residuals(other), nil), 0, 0.07)
	}
}

func TestChoiceOfLoci(t *testing.T) {
	m := testkit.Genotypes(4, 100, 40, 0)
	copy(m.Calls, geno.NewCalls(10, 100))
	m.Loci[11].ID = m.Loci[10].ID
	if all, err := trait.DrawQTL(m, 28, 1); err != nil || !slices.Equal(all, upTo(40)[12:]) {
		t.Errorf("drew %v, %v", all, err)
	}
	_, err := trait.DrawQTL(m, 29, 1)
	wantError(t, err, "only 28 markers")

	loci, _ := trait.DrawQTL(m, 5, 1)
	_, visible := simulate(t, m, nil, trait.Options{Seed: 1, QTL: 5})
	if _, hidden := simulate(t, m.WithQTL(loci), nil, trait.Options{Seed: 1}); !same(visible, hidden) {
		t.Error("hiding the QTL first changed the trait")
	}
	if !strings.Contains(notes(t, m, trait.Options{QTL: 5}), "gsim-pop convert --qtl 5") || notes(t, m.WithQTL(loci), trait.Options{}) != "" {
		t.Error("visible QTL, and only they, deserve a note")
	}
	a, _ := simulate(t, m.WithQTL([]int{0, 1, 2, 3, 20, 30}), nil, trait.Options{QTL: 2})
	if got := a.Frame().Texts("id"); !slices.Equal(got, []string{"m21", "m31"}) {
		t.Errorf("picked %v, not the polymorphic QTL", got)
	}
}

func TestRefusals(t *testing.T) {
	m := population(50, 10)
	fixed, twins := population(50, 10), population(50, 10)
	fixed.Calls, twins.Samples[7].ID = geno.NewCalls(10, 50), "s1"
	for want, m := range map[string]*geno.Matrix{
		"no additive variance": fixed, `individuals named "s1"`: twins, "--qtl N": testkit.Genotypes(1, 5, 5, 0), "no individuals": {},
	} {
		_, _, err := trait.Simulate(m, nil, trait.Options{}, progress.Reporter{})
		wantError(t, err, want)
	}
	for want, o := range map[string]trait.Options{
		"--h2 is NaN": {H2: new(math.NaN())}, "--d2 is -1": {D2: new(-1.0)}, "more than 1": {D2: new(0.8)},
		"--shape is 0": {Shape: new(0.0)}, "belongs to the gamma": {Shape: new(1.0), Distribution: trait.Normal},
		"--distribution is": {Distribution: "t"}, "--scale is": {Scale: "log"}, "add --d2": {DominanceMean: new(0.5)},
		"both 0": {D2: new(0.1), DominanceSD: new(0.0)}, "have 10 QTL": {QTL: 11}, "40 individuals are outside": {TrainSize: 41},
	} {
		_, _, err := trait.Simulate(m, nil, o, progress.Reporter{})
		wantError(t, err, want)
	}
}

func BenchmarkSimulate(b *testing.B) {
	for _, size := range [][2]int{{100_000, 300}, {2000, 5000}} {
		m := population(size[0], size[1])
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			for b.Loop() {
				simulate(b, m, nil, trait.Options{D2: new(0.1)})
			}
		})
	}
}
