package gblup_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/gblup"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

func ordinary(seed uint64, n, markers int, signal, noise float64) problem {
	return simulate(seed, testkit.Genotypes(seed, n+3, markers, 0), cycle(n, n), signal, noise)
}

func inbred(seed uint64, n int) problem {
	g := testkit.Genotypes(seed, n, 50, 0)
	for l := range g.Calls {
		copy(g.Calls[l].Hap2, g.Calls[l].Hap1)
	}
	return simulate(seed, g, cycle(n, n), 1, 1)
}

func (p problem) withTrait(change func(float64) float64) problem {
	p.records = p.records.With(frame.Reals("y", frame.Map(numbers(p.records, "y"), change)))
	return p
}

func (p problem) withRandomCopy(column string) problem {
	p.records = p.records.With(frame.Texts("copy", p.records.Texts(column)))
	p.settings.Random = append(p.settings.Random, "copy")
	return p
}

func TestAwkwardProblemsConverge(t *testing.T) {
	seeds := uint64(62) // the last two for the iterative solver
	if testing.Short() {
		seeds = 60
	}
	for name, build := range map[string]func(seed uint64) problem{
		"noise":       func(s uint64) problem { return ordinary(s, 30, 200, 0, 1) },
		"no noise":    func(s uint64) problem { return ordinary(s, 30, 60, 1, 0) },
		"few markers": func(s uint64) problem { return ordinary(s, 30, 3, 1, 1) },
		"exact":       func(s uint64) problem { return ordinary(s, 30, 4, 1, 0) },
		"tiny":        func(s uint64) problem { return ordinary(s, 3+int(s%5), 40, 1, 1) },
		"inbred":      func(s uint64) problem { return inbred(s, 30) },
		"duplicates": func(s uint64) problem {
			g := testkit.Genotypes(s, 30, 50, 0)
			twins := g.SelectSamples(cycle(30, 10))
			twins.Samples = g.Samples
			return simulate(s, twins, cycle(30, 30), 1, float64(s%3))
		},
		"repeated": func(s uint64) problem {
			return simulate(s, testkit.Genotypes(s, 12, 50, 0), cycle(30, 12), 1, float64(s%3))
		},
		"residual twice": func(s uint64) problem { return ordinary(s, 30, 50, 1, 1).withRandomCopy("id") },
		"pen twice": func(s uint64) problem {
			p := ordinary(s, 30, 50, 1, 1)
			p.settings.Random = []string{"pen"}
			return p.withRandomCopy("pen")
		},
	} {
		for seed := range seeds {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				p := build(seed)
				p.method.Dominance = seed%2 == 1 && name != "inbred"
				if seed >= 60 && name != "tiny" {
					p.method.Solver = gblup.Iterative
				}
				result, _ := p.run(t)
				for _, column := range []string{"total", "reliability"} {
					if math.IsNaN(slices.Max(numbers(result.Predictions, column))) {
						t.Errorf("NaN in %s", column)
					}
				}
				for row, estimate := range numbers(result.Variances, "estimate") {
					if se := numbers(result.Variances, "se")[row]; estimate != 0 && !(estimate > 0 && estimate < 1e4 && se >= 0) {
						t.Errorf("%s is %g ± %g", result.Variances.Texts("component")[row], estimate, se)
					}
				}
			})
		}
	}
}

func TestChangesThatLeaveTheModelAlone(t *testing.T) {
	for seed := range uint64(20) {
		p := ordinary(seed, 40, 50, 1, 1)
		p.method.Dominance, p.settings.Fixed = seed%2 == 1, []string{"sex"}
		want, _ := p.run(t)
		for name, c := range map[string]struct {
			problem
			unit float64
		}{
			"scaled":           {p.withTrait(func(y float64) float64 { return y * 1e-6 }), 1e-6},
			"shifted":          {p.withTrait(func(y float64) float64 { return y + 1e9 }), 1},
			"fixed and random": {p.withRandomCopy("sex"), 1},
		} {
			t.Run(name, func(t *testing.T) {
				got, _ := c.run(t)
				near(t, "h2", byKey(got.Variances, "component", "estimate")["h2"], byKey(want.Variances, "component", "estimate")["h2"], 1e-4)
				for i, total := range numbers(got.Predictions, "total") {
					near(t, "total", total/c.unit, numbers(want.Predictions, "total")[i], 1e-3)
				}
			})
		}
	}
}

func TestZeroVarianceIsReported(t *testing.T) {
	zeros := 0
	for seed := range uint64(20) {
		result, notes := ordinary(seed, 30, 50, 0, 1).run(t)
		zero := numbers(result.Variances, "estimate")[0] == 0
		if zero != strings.Contains(notes, "additive variance is estimated at zero") {
			t.Errorf("variances %v with the notes %q", result.Variances, notes)
		}
		if zero {
			zeros++
			near(t, "largest prediction", slices.Max(numbers(result.Predictions, "total")), 0, 0)
		}
	}
	if zeros == 0 {
		t.Error("noise never gave a variance of zero")
	}
}

func TestDominanceNeedsHeterozygotes(t *testing.T) {
	p := inbred(1, 30)
	if _, err := fit.Run(gblup.Method{Dominance: true}, p.in, p.records, p.settings, true); !errors.Is(err, grm.ErrNoHeterozygotes) {
		t.Errorf("got %v", err)
	}
}

func TestSameBits(t *testing.T) {
	const n = 203
	g, r := testkit.Genotypes(1, n, 300, 0.02), rand.New(rand.NewPCG(1, 2))
	p := simulate(1, g, cycle(220, 180), 1, 1)
	p.method.Dominance, p.settings.Fixed, p.settings.Random = true, []string{"sex", "age"}, []string{"pen"}
	bits := func(p problem, threads int) string {
		return testkit.WithThreads(threads, func() string {
			result, _ := p.run(t)
			return fmt.Sprint(result.Predictions.Columns, result.Variances.Columns)
		})
	}
	want := bits(p, 1)
	shuffled := func() *geno.Markers { return g.SelectSamples(r.Perm(n)).Markers() }
	for name, change := range map[string]func(*problem){
		"threads":     func(*problem) {},
		"records":     func(p *problem) { p.records = p.records.Take(r.Perm(220)) },
		"individuals": func(p *problem) { p.in.Markers = shuffled() },
		"matrices":    func(p *problem) { p.in = fit.Inputs{Relationships: p.relationships(t, grm.Kinds...)} },
		"one matrix": func(p *problem) {
			p.in = fit.Inputs{Relationships: p.relationships(t, grm.Additive), Markers: shuffled()}
		},
	} {
		changed := p
		change(&changed)
		if bits(changed, 3) != want {
			t.Errorf("%s changed the result", name)
		}
	}
}

func TestConfoundingIsReported(t *testing.T) {
	p := ordinary(1, 60, 50, 1, 1)
	p.settings.Fixed = []string{"sex"}
	if _, notes := p.run(t); strings.Contains(notes, "cannot tell") {
		t.Errorf("a sound model has the notes %q", notes)
	}
	for column, want := range map[string]string{"sex": "dropped the random factor copy", "id": "variances copy, residual apart"} {
		if _, notes := p.withRandomCopy(column).run(t); !strings.Contains(notes, want) {
			t.Errorf("the notes %q lack %q", notes, want)
		}
	}
	p = simulate(1, testkit.Genotypes(1, 10, 50, 0), cycle(30, 10), 1, 1)
	p.settings.Factors = []string{"id"}
	if _, err := fit.Run(p.method, p.in, p.records, p.settings, true); !strings.Contains(fmt.Sprint(err), "all additive differences") {
		t.Errorf("with individuals as fixed effects: %v", err)
	}
}
