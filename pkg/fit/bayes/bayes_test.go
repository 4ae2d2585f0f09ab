package bayes_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/bayes"
	"github.com/gsim/gsim/pkg/fit/gblup"
	"github.com/gsim/gsim/pkg/fit/internal/fittest"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/trait"
)

var priors = []bayes.Prior{bayes.B{}, bayes.R{}, bayes.R{Dominance: true}}

func short(prior bayes.Prior, iterations int) bayes.Method {
	return bayes.Method{Prior: prior, Schedule: bayes.Schedule{Iterations: iterations}}
}

func TestBayesBAgreesWithBGLR(t *testing.T) {
	for _, c := range []struct {
		file     string
		settings fit.Settings
		least    float64
	}{
		{"bayesb.tsv", fit.Settings{Analysis: fit.Analysis{Trait: "adjusted"}}, 0.999},
		{"bayesb-ordinal.tsv", fit.Settings{Analysis: fit.Analysis{Trait: "size"}, Ordinal: true}, 0.999},
		{"bayesb-hdl.tsv", fit.Settings{Analysis: fit.Analysis{Trait: "hdl", Fixed: []string{"sex"}}}, 0.995},
	} {
		result := fittest.Mice(t).Run(t, bayes.Method{Prior: bayes.B{}}, c.settings)
		got, want := fittest.Beside(t, result.Predictions, c.file, "total")
		r := stat.Correlation(got, want, nil)
		t.Logf("%s: r = %.5f", c.file, r)
		if _, slope := stat.LinearRegression(got, want, nil, false); !(r >= c.least) || math.Abs(slope-1) > 0.05 {
			t.Errorf("%s: correlation %.5f, slope %.3f", c.file, r, slope)
		}
	}
}

func TestNoiseHasNoHeritability(t *testing.T) {
	herd := fittest.Simulate(t, 1000, 1000, trait.Options{})
	random := rng.New(1).Rand()
	herd.Records = herd.Records.With(frame.Reals("y", frame.Map(herd.Records.Texts("id"), func(string) float64 { return random.NormFloat64() })))
	for _, prior := range priors[1:] {
		if h2 := fittest.Variance(t, herd.Run(t, short(prior, 600), fit.Settings{}), "h2", "estimate"); !(h2 < 0.05) {
			t.Errorf("%#v: h2 %.3f", prior, h2)
		}
	}
}

func TestDominanceIsFoundAndReliabilitiesHold(t *testing.T) {
	herd := fittest.Simulate(t, 800, 6000, trait.Options{QTL: 10, H2: new(0.4), D2: new(0.2)})
	result := herd.Run(t, short(priors[2], 600), fit.Settings{})
	additive, dominance := herd.Accuracy(t, result, "additive"), herd.Accuracy(t, result, "dominance")
	dense := herd.Run(t, gblup.Method{Dominance: true}, fit.Settings{})
	if a, d := herd.Accuracy(t, dense, "additive"), herd.Accuracy(t, dense, "dominance"); !(additive > a+0.05 && dominance > d+0.05) {
		t.Errorf("with ten QTL the accuracies are %.2f and %.2f, and GBLUP-D has %.2f and %.2f", additive, dominance, a, d)
	}
	if claimed := math.Sqrt(stat.Mean(fittest.Tested(t, result.Predictions, "reliability"), nil)); math.Abs(claimed-additive) > 0.1 {
		t.Errorf("the reliabilities claim an accuracy of %.2f, and it is %.2f", claimed, additive)
	}
	for component, want := range map[string]float64{"h2": 0.4, "d2": 0.2} {
		if got, sd := fittest.Variance(t, result, component, "estimate"), fittest.Variance(t, result, component, "se"); math.Abs(got-want) > 0.12 || !(sd > 0.005 && sd < 0.1) {
			t.Errorf("%s is %.3f ± %.3f, want about %g", component, got, sd, want)
		}
	}
	if inclusion := fittest.Numbers(t, result.Effects, "inclusion"); floats.Min(inclusion) < 0 || floats.Max(inclusion) < 0.9 || floats.Max(inclusion) > 1 {
		t.Errorf("inclusion runs from %g to %g", floats.Min(inclusion), floats.Max(inclusion))
	}
}

func TestThresholdModel(t *testing.T) {
	herd := fittest.Simulate(t, 800, 300, trait.Options{QTL: 20, H2: new(0.5)})
	records, points, err := trait.Threshold(herd.Records, trait.Cut{Shares: []float64{0.5, 0.35, 0.15}})
	if err != nil {
		t.Fatal(err)
	}
	herd.Records = records
	for _, prior := range priors {
		result := herd.Run(t, short(prior, 1500), fit.Settings{Ordinal: true})
		gap, ess := fittest.Variance(t, result, "threshold2", "estimate"), fittest.Variance(t, result, "threshold2", "ess")
		if want := (points[1] - points[0]) / math.Sqrt(0.5); math.Abs(gap/want-1) > 0.2 || ess < 30 {
			t.Errorf("%#v: the thresholds lie %.2f apart, want %.2f; ESS %.0f", prior, gap, want, ess)
		}
		y, sums := fittest.Tested(t, result.Predictions, "y"), make([]float64, 800)
		for class := 1; class <= 3; class++ {
			p := fittest.Tested(t, result.Predictions, fmt.Sprint("p_", class))
			floats.Add(sums, p)
			if seen := float64(floats.Count(func(x float64) bool { return x == float64(class) }, y)) / 800; math.Abs(stat.Mean(p, nil)-seen) > 0.06 {
				t.Errorf("%#v: class %d has the mean probability %.2f and the share %.2f", prior, class, stat.Mean(p, nil), seen)
			}
		}
		if !floats.EqualApprox(sums, slices.Repeat([]float64{1}, 800), 1e-9) {
			t.Errorf("%#v: the probabilities do not sum to 1", prior)
		}
	}
}

func TestAnyMethodsPromises(t *testing.T) {
	for _, prior := range priors {
		fittest.CheckPromises(t, short(prior, 120))
	}
}

func TestAShortChainSaysSo(t *testing.T) {
	herd := fittest.Simulate(t, 100, 200, trait.Options{})
	var notes []string
	herd.Report = progress.Reporter{OnNote: func(line string) { notes = append(notes, line) }}
	herd.Run(t, short(priors[0], 30), fit.Settings{})
	if !strings.Contains(strings.Join(notes, "\n"), "too short") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestChainsDiffer(t *testing.T) {
	herd := fittest.Simulate(t, 100, 200, trait.Options{})
	run := func(chains int) []float64 {
		return fittest.Numbers(t, herd.Run(t, bayes.Method{Prior: priors[0], Schedule: bayes.Schedule{Chains: chains, Iterations: 60}}, fit.Settings{}).Predictions, "total")
	}
	if reflect.DeepEqual(run(1), run(2)) {
		t.Error("a second chain changed nothing")
	}
}

func Example() {
	genotypes := testkit.Genotypes(1, 300, 100, 0)
	noise := rng.New(1).Rand()
	y := make([]float64, 300)
	for i := range y {
		y[i] = float64(genotypes.Calls[41].State(i)) + noise.NormFloat64()
	}
	records := frame.New(frame.Texts("id", genotypes.IDs()), frame.Reals("y", y))

	method := bayes.Method{Prior: bayes.R{}}
	result, _ := fit.Run(method, fit.Inputs{Markers: genotypes.Markers()}, records, fit.Settings{Name: "bayesr"}, true)
	alpha, _ := result.Effects.Numbers("alpha")
	fmt.Println("largest effect:", result.Effects.Texts("id")[floats.MaxIdx(alpha)])
	// Output: largest effect: m42
}
