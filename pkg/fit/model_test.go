package fit_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/ann"
	"github.com/gsim/gsim/pkg/fit/bayes"
	"github.com/gsim/gsim/pkg/fit/forest"
	"github.com/gsim/gsim/pkg/fit/gblup"
	"github.com/gsim/gsim/pkg/fit/internal/fittest"
	"github.com/gsim/gsim/pkg/fit/svr"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/trait"
)

var savers = []struct {
	method fit.Method
	load   fit.Loader
}{
	{gblup.Method{}, fit.LoadLinear},
	{gblup.Method{Dominance: true}, fit.LoadLinear},
	{bayes.Method{Prior: bayes.B{}, Schedule: bayes.Schedule{Iterations: 60}}, fit.LoadLinear},
	{bayes.Method{Prior: bayes.R{Dominance: true}, Schedule: bayes.Schedule{Iterations: 60}}, fit.LoadLinear},
	{forest.Method{Trees: 20}, forest.Load},
	{svr.Method{}, svr.Load},
	{svr.Method{Dominance: true, Standardize: true}, svr.Load},
	{ann.Method{Top: 12, Forest: forest.Method{Trees: 20}}, ann.Load},
}

// savedHerd has 130 animals, of which the last 30 have no records.
func savedHerd(t *testing.T) fittest.Herd {
	h := fittest.Herd{Genotypes: testkit.Genotypes(1, 130, 90, 0.05)}
	_, records, err := trait.Simulate(h.Genotypes, nil, trait.Options{QTL: 8, H2: new(0.5), D2: new(0.3)}, h.Report)
	if err != nil {
		t.Fatal(err)
	}
	h.Records = frame.New(records.Columns[0], records.Columns[records.Index("y")]).Take(geno.Span(0, 100))
	return h
}

func TestModelsScoreAsTheFitDid(t *testing.T) {
	h := savedHerd(t)
	candidates := h.Genotypes.SelectSamples(geno.Span(100, 130))
	// The same animals from another lab: markers in another order, half of them swapped, some known by position alone.
	other := candidates.SelectLoci(rng.New(1).Rand().Perm(90))
	for j := 0; j < 90; j += 2 {
		other.Loci[j].Ref, other.Loci[j].Alt, other.Calls[j] = other.Loci[j].Alt, other.Loci[j].Ref, other.Calls[j].Swapped(30)
		other.Loci[j/2].ID = other.Loci[j/2].PositionalID()
	}
	lacking, blanked := candidates.SelectLoci(geno.Span(10, 90)), candidates.SelectLoci(geno.Span(0, 90))
	for j := range 10 {
		blanked.Calls[j] = geno.NewCalls(1, 30)[0]
		blanked.Calls[j].SetMissing(blanked.Calls[j].Hap1.Complement(30))
	}
	for _, s := range savers {
		result := h.Run(t, s.method, fit.Settings{Save: true})
		score := func(m *geno.Matrix) []float64 {
			predictions, err := fit.Predict(result.Model, s.load, m, progress.Reporter{})
			if err != nil {
				t.Fatal(err)
			}
			return fittest.Numbers(t, predictions, "total")
		}
		want := fittest.Numbers(t, result.Predictions, "total")[100:]
		for name, pair := range map[string][2][]float64{
			"the same genotypes":  {score(candidates), want},
			"another orientation": {score(other), want},
			"one alone":           {score(candidates.SelectSamples([]int{7})), want[7:8]},
			"absent markers":      {score(lacking), score(blanked)},
		} {
			if gap := floats.Distance(pair[0], pair[1], math.Inf(1)); !(gap < 1e-5) || floats.Norm(want, 2) < 0.1 {
				t.Errorf("%#v, %s: scores differ by %g", s.method, name, gap)
			}
		}
	}
}

func TestGenotypesThatDoNotFitAreRefused(t *testing.T) {
	h := savedHerd(t)
	model := h.Run(t, gblup.Method{}, fit.Settings{Save: true}).Model
	otherStrand, reversed := h.Genotypes.SelectLoci(geno.Span(0, 90)), h.Genotypes.SelectLoci(geno.Span(0, 90))
	for j := range 90 {
		otherStrand.Loci[j].Ref, otherStrand.Loci[j].Alt = "T", "G"
		reversed.Loci[j].Ref, reversed.Loci[j].Alt, reversed.Calls[j] = ".", ".", reversed.Calls[j].Swapped(130)
	}
	for want, m := range map[string]*geno.Matrix{
		"only 30 of the model's 90": h.Genotypes.SelectLoci(geno.Span(0, 30)), "90 with other alleles": otherStrand, "count the same allele": reversed,
	} {
		if _, err := fit.Predict(model, fit.LoadLinear, m, progress.Reporter{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDamagedStateIsRefused(t *testing.T) {
	h, random := savedHerd(t), rng.New(1).Rand()
	for _, s := range savers[4:] {
		model := *h.Run(t, s.method, fit.Settings{Save: true}).Model
		whole, refused := model.State, 0
		for try := range 150 {
			if model.State = slices.Clone(whole); try%3 == 0 {
				model.State = model.State[:random.IntN(len(whole))]
			} else {
				model.State[len(whole)-1-random.IntN(len(whole))/(1+try%2*3)] ^= 1 << random.IntN(8)
			}
			_, err := fit.Predict(&model, s.load, h.Genotypes, progress.Reporter{})
			if errors.Is(err, fit.ErrDamagedModel) {
				refused++
			}
		}
		if refused != 150 {
			t.Errorf("%#v: %d of 150 damaged models were refused", s.method, refused)
		}
	}
}
