package gblup_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/gblup"
	"github.com/gsim/gsim/pkg/fit/internal/fittest"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/trait"
)

func TestInbreedingIsAFixedCovariateThatJoinsTheGeneticValues(t *testing.T) {
	const n = 300
	h := fittest.Simulate(t, n, 500, trait.Options{D2: new(0.3), DominanceMean: new(1.0), DominanceSD: new(0.1)})
	markers, inbreeding, expected := h.Genotypes.Markers(), make([]float64, 2*n), 0.0
	for _, calls := range markers.Calls() {
		p := calls.Tally(2 * n).Freq()
		expected += 2 * p * (1 - p)
		for i := range inbreeding {
			inbreeding[i] += 2*p*(1-p) - float64(calls.State(i)%2)
		}
	}
	floats.Scale(1/expected, inbreeding)
	h.Records = h.Records.With(frame.Reals("f", inbreeding))

	for _, ordinal := range []bool{false, true} {
		if ordinal {
			h = thresholded(t, h, 0.4, 0.6)
		}
		got := h.Run(t, gblup.Method{Dominance: true, Inbreeding: true, Effects: true}, fit.Settings{Ordinal: ordinal})
		plain := h.Run(t, gblup.Method{Dominance: true}, fit.Settings{Ordinal: ordinal, Analysis: fit.Analysis{Fixed: []string{"f"}}})
		depression, se := fittest.Variance(t, got, gblup.Depression, "estimate"), fittest.Variance(t, got, gblup.Depression, "se")
		if !(depression < -2*se) {
			t.Errorf("the depression is %g ± %g", depression, se)
		}
		total := numbers(got.Predictions, "total")
		for i, want := range floats.AddScaledTo(make([]float64, 2*n), numbers(plain.Predictions, "total"), depression, inbreeding) {
			near(t, "total", total[i], want, 1e-3)
		}
		if ordinal {
			for i, want := range numbers(plain.Predictions, "p_2") {
				near(t, "a class's probability", numbers(got.Predictions, "p_2")[i], want, 1e-3)
			}
			continue
		}
		// At the solution the residuals are orthogonal to the covariate, which pins the coefficient.
		residuals := floats.SubTo(make([]float64, n), numbers(h.Records, "y")[:n], total[:n])
		near(t, "the residuals' correlation with F", stat.Correlation(residuals, inbreeding[:n], nil), 0, 1e-4)
		effects, calls, err := fit.AlignEffects(got.Effects, h.Genotypes, h.Report)
		if err != nil {
			t.Fatal(err)
		}
		additive, dominance := effects.Score(calls, 2*n)
		if !floats.EqualApprox(slices.Concat(additive, dominance), slices.Concat(numbers(got.Predictions, "additive"), numbers(got.Predictions, "dominance")), 1e-4) {
			t.Error("the effects do not give the predictions")
		}
	}
}
