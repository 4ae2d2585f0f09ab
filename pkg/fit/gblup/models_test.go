package gblup_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/gblup"
	"github.com/gsim/gsim/pkg/fit/internal/fittest"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/trait"
)

func thresholded(t *testing.T, h fittest.Herd, shares ...float64) fittest.Herd {
	var err error
	if h.Records, _, err = trait.Threshold(h.Records, trait.Cut{Shares: shares}); err != nil {
		t.Fatal(err)
	}
	return h
}

// The liabilities themselves are the yardstick: classes must give their heritability, which class codes do not.
func TestThresholdModelIsOnTheLiabilityScale(t *testing.T) {
	const traits = 6
	herd := fittest.Herd{Genotypes: testkit.Genotypes(1, 700, 80, 0)}
	for _, shares := range [][]float64{{0.8, 0.2}, {0.2, 0.3, 0.4, 0.1}} {
		var liability, ordinal, codes float64
		for seed := range uint64(traits) {
			_, herd.Records, _ = trait.Simulate(herd.Genotypes, nil, trait.Options{Seed: seed, QTL: 80, H2: new(0.5), Distribution: trait.Normal}, herd.Report)
			h2 := func(h fittest.Herd, s fit.Settings) float64 {
				return fittest.Variance(t, h.Run(t, gblup.Method{}, s), "h2", "estimate") / traits
			}
			classes := thresholded(t, herd, shares...)
			liability, ordinal, codes = liability+h2(herd, fit.Settings{}), ordinal+h2(classes, fit.Settings{Ordinal: true}), codes+h2(classes, fit.Settings{})
		}
		if math.Abs(ordinal-liability) > 0.04 || liability-codes < 0.05 {
			t.Errorf("%v: mean h2 %.3f from liabilities, %.3f from the threshold model, %.3f from codes", shares, liability, ordinal, codes)
		}
	}
}

func TestClassProbabilitiesAreCalibrated(t *testing.T) {
	herd := thresholded(t, fittest.Simulate(t, 700, 1000, trait.Options{H2: new(0.6), D2: new(0.1)}), 0.6, 0.4)
	predictions := herd.Run(t, gblup.Method{Dominance: true}, fit.Settings{Ordinal: true, Analysis: fit.Analysis{Fixed: []string{"sex"}}}).Predictions
	p, y := fittest.Tested(t, predictions, "p_2"), fittest.Tested(t, predictions, "y")
	if _, slope := stat.LinearRegression(p, y, nil, false); math.Abs(slope-1) > 0.25 || math.Abs(stat.Mean(y, nil)-1-stat.Mean(p, nil)) > 0.05 {
		t.Errorf("the class regresses on its probability with the slope %.2f; means %.2f and %.2f", slope, stat.Mean(y, nil)-1, stat.Mean(p, nil))
	}
}

// Rare classes, classes absent from a fold, levels with one class or one record, and noise.
func TestAwkwardOrdinalDataConverge(t *testing.T) {
	seeds := uint64(40)
	if testing.Short() {
		seeds = 8
	}
	for seed := range seeds {
		random, n := rng.New(seed).Rand(), 30+int(seed)*2
		herd := fittest.Herd{Genotypes: testkit.Genotypes(seed, n, 5+int(seed%7)*20, 0)}
		y, pens := make([]float64, n), make([]string, n)
		for i := range y {
			y[i] = math.Floor(float64(seed%4)*float64(herd.Genotypes.Calls[0].State(i))/2 + random.NormFloat64()/2)
			if pens[i] = fmt.Sprint("pen", i%3); i < 4 {
				y[i], pens[i] = 1, fmt.Sprint("odd", min(i, 1))
			}
		}
		herd.Records = frame.New(frame.Texts("id", herd.Genotypes.IDs()), frame.Reals("y", y), frame.Texts("pen", pens))
		result := herd.Run(t, gblup.Method{Dominance: seed%2 == 0}, fit.Settings{Ordinal: true, Analysis: fit.Analysis{Fixed: []string{"pen"}, CV: fit.CV{Folds: 3}}})
		if floats.HasNaN(fittest.Numbers(t, result.Predictions, "total")) || floats.HasNaN(fittest.Numbers(t, result.Predictions, "p_1")) {
			t.Errorf("seed %d: NaN", seed)
		}
	}
}

func TestLeaveOneOutEqualsRefittingAtTheSameVariances(t *testing.T) {
	const n = 60
	herd := fittest.Herd{Genotypes: testkit.Genotypes(2, n, 40, 0)}
	none, _ := trait.ParseTest("none")
	_, herd.Records, _ = trait.Simulate(herd.Genotypes, nil, trait.Options{QTL: 10, H2: new(0.7), Test: none}, herd.Report)
	result := herd.Run(t, gblup.Method{}, fit.Settings{LeaveOneOut: true})
	additive, residual := fittest.Variance(t, result, "additive", "estimate"), fittest.Variance(t, result, "residual", "estimate")
	r, _ := grm.Compute(herd.Genotypes.Markers(), grm.Kinds[:1], grm.Options{}, herd.Report)
	g, y := r.Matrices[grm.Additive], fittest.Numbers(t, herd.Records, "y")
	for out, got := range fittest.Tested(t, result.Predictions, "total") {
		// The records' covariance, bordered by the mean.
		rest := slices.Delete(geno.Span(0, n), out, out+1)
		bordered := mat.NewDense(n, n, nil)
		for a, i := range rest {
			for b, j := range rest {
				bordered.Set(a, b, additive*g.At(i, j))
			}
			bordered.Set(a, a, bordered.At(a, a)+residual)
			bordered.Set(a, n-1, 1)
			bordered.Set(n-1, a, 1)
		}
		var py mat.VecDense
		if err := py.SolveVec(bordered, mat.NewVecDense(n, append(frame.Take(y, rest), 0))); err != nil {
			t.Fatal(err)
		}
		want := 0.0
		for a, i := range rest {
			want += additive * g.At(out, i) * py.AtVec(a)
		}
		if math.Abs(got-want) > 1e-8 || want == 0 {
			t.Fatalf("individual %d: %g, want %g", out, got, want)
		}
	}
}

func TestEffectsNeedMatricesOfTheGenotypes(t *testing.T) {
	herd := fittest.Simulate(t, 150, 200, trait.Options{H2: new(0.5), D2: new(0.4)})
	markers := herd.Genotypes.Markers()
	run := func(m *geno.Matrix, coding grm.Coding) error {
		r, _ := grm.Compute(m.Markers(), grm.Kinds, grm.Options{Coding: coding}, herd.Report)
		_, err := fit.Run(gblup.Method{Dominance: true, Effects: true}, fit.Inputs{Markers: markers, Relationships: r}, herd.Records, fit.Settings{}, true)
		return err
	}
	for _, coding := range []grm.Coding{grm.VanRaden, grm.GCTA} {
		if err := run(herd.Genotypes.SelectSamples(rng.New(1).Rand().Perm(300)), coding); err != nil {
			t.Errorf("%s: %v", coding, err)
		}
	}
	if err := run(herd.Genotypes.SelectLoci(geno.Span(0, 450)), grm.VanRaden); err == nil || !strings.Contains(err.Error(), "without the matrices") {
		t.Errorf("matrices of other markers give %v", err)
	}
}
