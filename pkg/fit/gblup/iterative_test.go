package gblup_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/gblup"
	"github.com/gsim/gsim/pkg/fit/internal/fittest"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

func checkSolversAgree(t *testing.T, exact, iterative *fit.Result) {
	t.Helper()
	want, se := byKey(exact.Variances, "component", "estimate"), byKey(exact.Variances, "component", "se")
	for component, got := range byKey(iterative.Variances, "component", "estimate") {
		if want[component] == 0 {
			near(t, component, got, 0, 0.01*want[fit.Residual])
			continue
		}
		near(t, component, got, want[component], se[component]/4)
		near(t, "the SE of "+component, byKey(iterative.Variances, "component", "se")[component], se[component], se[component]/5)
	}
	if want[fit.Additive] == 0 {
		return
	}
	if r := stat.Correlation(numbers(exact.Predictions, fit.Total), numbers(iterative.Predictions, fit.Total), nil); !(r > 0.999) {
		t.Errorf("the predictions correlate %g", r)
	}
	errors := floats.SubTo(make([]float64, exact.Predictions.Len()), numbers(iterative.Predictions, fit.Reliability), numbers(exact.Predictions, fit.Reliability))
	floats.Div(errors, numbers(iterative.Predictions, fit.ReliabilitySE))
	near(t, "the reliabilities' error, in their standard errors", floats.Norm(errors, 2)/math.Sqrt(float64(len(errors))), 1, 0.6)
}

func TestIterativeSolverAgreesWithExact(t *testing.T) {
	const n = 400
	plain := func(seed uint64, missing, signal float64) problem {
		return simulate(seed, testkit.Genotypes(seed, n+33, 250, missing), cycle(n, n), signal, 0.5)
	}
	dominance, mixed, inbreeding, repeated := plain(2, 0.05, 1), plain(3, 0, 1), plain(4, 0, 1), simulate(5, testkit.Genotypes(5, 150, 300, 0), cycle(n, 140), 1, 0.5)
	dominance.method.Dominance, inbreeding.method = true, gblup.Method{Dominance: true, Inbreeding: true}
	mixed.settings = fit.Settings{Analysis: fit.Analysis{Fixed: []string{"sex", "age"}}, Random: []string{"pen", "sex2"}, Weight: "w"}
	sex, _ := mixed.records.Column("sex")
	sex.Name = "sex2" // which the fixed effects absorb
	mixed.records = mixed.records.With(sex)
	for name, p := range map[string]problem{
		"additive": plain(1, 0, 1), "dominance with missing calls": dominance, "mixed": mixed, "inbreeding": inbreeding, "repeated": repeated,
		"few markers": ordinary(6, n, 20, 1, 1), "inbred": inbred(7, n), "no signal": ordinary(3, n, 250, 0, 1),
		"large units": plain(8, 0, 1).withTrait(func(y float64) float64 { return 1e30 * (y + 1e3) }),
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && !p.method.Dominance {
				t.Skip("the fits with dominance use every kernel")
			}
			t.Parallel()
			exact, _ := p.run(t)
			p.method.Solver = gblup.Iterative
			iterative, notes := p.run(t)
			if !strings.Contains(notes, "iterative solver") || iterative.Variances.Len() != exact.Variances.Len() {
				t.Fatal(notes)
			}
			checkSolversAgree(t, exact, iterative)
		})
	}
}

func TestIterativeSolverAgreesOnMice(t *testing.T) {
	h, s := fittest.Mice(t), fit.Settings{Analysis: fit.Analysis{Trait: "weight", Fixed: []string{"sex"}}}
	checkSolversAgree(t, h.Run(t, gblup.Method{Dominance: true}, s), h.Run(t, gblup.Method{Dominance: true, Solver: gblup.Iterative}, s))
}

func TestIterativeSolverKeepsThePromises(t *testing.T) {
	fittest.CheckPromises(t, gblup.Method{Dominance: true, Solver: gblup.Iterative})
}
