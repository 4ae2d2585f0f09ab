package svr

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/internal/fittest"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/trait"
)

var e1071 = Method{Standardize: true, Cost: new(1.0), Epsilon: new(0.1), Gamma: Auto}

// With few markers some individuals are duplicates, which makes the kernel singular.
func TestSolutionsMeetTheKKTConditions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, seed := rapid.IntRange(10, 120).Draw(t, "n"), rapid.Uint64().Draw(t, "seed")
		m, random := testkit.Genotypes(seed, n, rapid.IntRange(4, 40).Draw(t, "markers"), 0), rng.New(seed).Rand()
		gamma := rapid.Float64Range(0.003, 1).Draw(t, "gamma")
		p := problem{cost: rapid.Float64Range(0.01, 10).Draw(t, "cost"), epsilon: rapid.Float64Range(0, 1.5).Draw(t, "epsilon")}
		all := random.Perm(n)
		for range n {
			p.y = append(p.y, random.NormFloat64())
		}
		codes, err := Method{}.code(m.Markers().Tallies(all))
		if err != nil {
			t.Skip(err)
		}
		s, converged := p.solve(codes.distances(m.Calls, n, all, nil, true, progress.Reporter{}).kernel(n, gamma, nil), nil)
		if !converged || math.Abs(floats.Sum(s.beta)) > 1e-9 {
			t.Fatalf("converged: %v; the weights sum to %g", converged, floats.Sum(s.beta))
		}
		for r, beta := range s.beta {
			residual := p.y[r] - s.intercept
			for other, weight := range s.beta {
				distance := 0.0
				for _, calls := range m.Calls {
					distance += math.Pow(float64(calls.State(all[r])-calls.State(all[other])), 2)
				}
				residual -= weight * math.Exp(-gamma*distance)
			}
			beyond, slack := math.Copysign(1, beta)*residual-p.epsilon, 1.2*tolerance
			inside := beta == 0 && math.Abs(residual) <= p.epsilon+slack
			if !inside && !(math.Abs(beta) < p.cost && math.Abs(beyond) <= slack) && !(math.Abs(beta) == p.cost && beyond >= -slack) {
				t.Fatalf("record %d has the weight %g and the residual %g", r, beta, residual)
			}
		}
	})
}

func TestAgreesWithE1071(t *testing.T) {
	result := fittest.Mice(t).Run(t, e1071, fit.Settings{Analysis: fit.Analysis{Trait: "adjusted"}})
	got, want := fittest.Beside(t, result.Predictions, "svr.tsv", "total")
	floats.AddConst(fittest.Numbers(t, result.Predictions, "y")[0]-fittest.Numbers(t, result.Predictions, "y_adjusted")[0], got)
	gap := floats.Distance(got, want, math.Inf(1))
	t.Logf("largest difference %.4f", gap)
	if !(gap < 0.01) {
		t.Errorf("predictions differ by up to %g", gap)
	}
}

func TestTheSearchBeatsAPoorBandwidth(t *testing.T) {
	herd := fittest.Simulate(t, 400, 1000, trait.Options{H2: new(0.6)})
	searched := herd.Accuracy(t, herd.Run(t, Method{}, fit.Settings{}), "total")
	if narrow := herd.Accuracy(t, herd.Run(t, Method{Gamma: 0.05}, fit.Settings{}), "total"); !(searched > narrow+0.05) {
		t.Errorf("accuracy %.2f, and %.2f with a narrow kernel", searched, narrow)
	}
}

// More individuals than one batch also checks that later batches are scored like the first.
func TestDominanceCodesFindDominance(t *testing.T) {
	herd := fittest.Herd{Genotypes: testkit.Genotypes(1, 2500, 60, 0.02)}
	test, _ := trait.ParseTest("2200")
	_, herd.Records, _ = trait.Simulate(herd.Genotypes, nil, trait.Options{QTL: 20, H2: new(0.1), D2: new(0.7), Test: test}, herd.Report)
	with, without := herd.Run(t, Method{Dominance: true}, fit.Settings{}), herd.Run(t, Method{}, fit.Settings{})
	last := func(f *frame.Frame, column string) []float64 { return fittest.Tested(t, f, column)[1500:] }
	if r := stat.Correlation(last(with.Predictions, "total"), last(herd.Records, "true_total"), nil); !(r > herd.Accuracy(t, without, "total")+0.2) {
		t.Errorf("accuracy %.2f with dominance codes, and %.2f without", r, herd.Accuracy(t, without, "total"))
	}
}

func TestAnyMethodsPromises(t *testing.T) {
	for _, m := range []Method{{}, e1071, {Dominance: true}} {
		fittest.CheckPromises(t, m)
	}
}

func Example() {
	genotypes := testkit.Genotypes(1, 200, 5, 0)
	y := make([]float64, 200)
	for i := range y {
		y[i] = float64(genotypes.Calls[0].State(i) * genotypes.Calls[1].State(i))
	}
	records := frame.New(frame.Texts("id", genotypes.IDs()), frame.Reals("y", y))
	result, _ := fit.Run(Method{Epsilon: new(0.01)}, fit.Inputs{Markers: genotypes.Markers()}, records, fit.Settings{Name: "svr"}, true)
	total, _ := result.Predictions.Numbers("total")
	fmt.Printf("%.1f\n", stat.Correlation(total, y, nil))
	// Output: 1.0
}
