package forest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/internal/fittest"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/fastmath"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/trait"
)

func noisy(seed uint64, n, markers int) (*geno.Matrix, *data) {
	m, random, t := testkit.Genotypes(seed, n, markers, 0.1), rng.New(seed).Rand(), &fit.Training{}
	for i := range n {
		t.Individual, t.Y = append(t.Individual, i), append(t.Y, random.NormFloat64())
	}
	return m, newData(m.Markers(), t)
}

func TestBestSplitEqualsBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, markers := rapid.IntRange(4, 600).Draw(t, "n"), rapid.IntRange(1, 12).Draw(t, "markers")
		m, d := noisy(rapid.Uint64().Draw(t, "seed"), n, markers)
		bag := rapid.SliceOfN(rapid.IntRange(0, n-1), 2, n).Draw(t, "bag")
		squaresLeft := func(marker int, cut float64) (sum float64) {
			var sides [2][]float64
			for _, r := range bag {
				x, side := [4]float64{0, 1, 2, math.Round(2 * d.freq[marker])}[m.Calls[marker].State(r)], 0
				if x > cut {
					side = 1
				}
				sides[side] = append(sides[side], d.y[r])
			}
			for _, y := range sides {
				if len(y) > 1 {
					sum += stat.Variance(y, nil) * float64(len(y)-1)
				}
			}
			return sum
		}
		want := squaresLeft(0, 2)
		g := newGrower(d, Method{MTry: markers})
		for j := range markers {
			want, g.shuffle[j] = min(want, squaresLeft(j, 0.5), squaresLeft(j, 1.5)), int32(j)
		}
		var members []member
		var all total
		for _, r := range bag {
			members, all = append(members, member{int32(r), d.totals[r]}), all+d.totals[r]
		}
		marker, cut, found := g.bestSplit(members, all)
		if !found {
			cut = 2
		}
		if got := squaresLeft(int(marker), float64(cut)); math.Abs(got-want) > 1e-5 {
			t.Fatalf("the split leaves a sum of squares of %g, and the best one %g", got, want)
		}
	})
}

// Over many permutations, a marker's loss must average what trying every other record's value gives.
func TestLossesEqualBruteForce(t *testing.T) {
	const markers, tries = 4, 4000
	_, d := noisy(1, 120, markers)
	g := newGrower(d, Method{MTry: 2, NodeSize: 5})
	g.grow(rng.New(1), false)
	records := []int32{3, 10, 17, 40, 41, 77, 90, 101}
	got, want := make([]float64, markers), make([]float64, markers)
	for range tries {
		_, losses := g.assess(slices.Clone(records))
		for _, l := range losses {
			got[l.marker] += l.rise / tries
		}
	}
	for j := range int32(markers) {
		for _, r := range records {
			squaredError := func(donor int32) float64 {
				return fastmath.Square(d.y[r] - g.tree.leaf(0, func(marker int32) uint8 {
					if marker == j {
						return d.state(j, donor)
					}
					return d.state(marker, r)
				}))
			}
			for _, donor := range records {
				want[j] += (squaredError(donor) - squaredError(r)) / fastmath.Square(float64(len(records)))
			}
		}
	}
	if floats.Distance(got, want, math.Inf(1)) > 0.02 || floats.Norm(want, 1) < 0.1 {
		t.Errorf("losses %.3f, want %.3f", got, want)
	}
}

func TestAgreesWithRanger(t *testing.T) {
	result := fittest.Mice(t).Run(t, Method{}, fit.Settings{Analysis: fit.Analysis{Trait: "adjusted"}})
	got, want := fittest.Beside(t, result.Predictions, "rf.tsv", "total")
	tested := func(column string) []float64 { return fittest.Tested(t, result.Predictions, column) }
	r, mse := stat.Correlation(got, want, nil), fastmath.Square(floats.Distance(tested("total"), tested("y_adjusted"), 2))/float64(len(got))
	ranger := fastmath.Square(floats.Distance(want, tested("y"), 2)) / float64(len(got))
	t.Logf("r = %.4f; MSE %.3f, ranger %.3f", r, mse, ranger)
	if !(r >= 0.99) || math.Abs(mse/ranger-1) > 0.02 {
		t.Errorf("correlation %.4f; test MSE %.3f, and ranger has %.3f", r, mse, ranger)
	}
}

func TestImportancePeaksAtTheLargestQTL(t *testing.T) {
	herd := fittest.Simulate(t, 800, 3000, trait.Options{QTL: 8, H2: new(0.6)})
	result := herd.Run(t, Method{Trees: 200}, fit.Settings{})
	largest := herd.Architecture.QTL[floats.MaxIdx(frame.Map(herd.Architecture.QTL, func(q trait.QTL) float64 { return q.Freq * (1 - q.Freq) * q.Alpha * q.Alpha }))]
	table := result.Importance.Table
	peak := floats.MaxIdx(fittest.Numbers(t, table, "importance"))
	if pos := fittest.Numbers(t, table, "pos")[peak]; table.Texts("chrom")[peak] != largest.Chrom || math.Abs(pos-float64(largest.Pos)) > 5e6 {
		t.Errorf("the peak is at %s:%.0f, and the QTL at %s:%d", table.Texts("chrom")[peak], pos, largest.Chrom, largest.Pos)
	}
}

func TestTrainingPredictionsAreOutOfBag(t *testing.T) {
	herd := fittest.Simulate(t, 400, 300, trait.Options{H2: new(0.001), Test: must(trait.ParseTest("none"))})
	result := herd.Run(t, Method{Trees: 100}, fit.Settings{})
	total, y := fittest.Numbers(t, result.Predictions, "total"), fittest.Numbers(t, result.Predictions, "y_adjusted")
	mse := fastmath.Square(floats.Distance(total, y, 2)) / float64(len(y))
	if r := stat.Correlation(total, y, nil); r > 0.15 || math.Abs(mse-fittest.Variance(t, result, "oob_mse", "estimate")) > 1e-9 {
		t.Errorf("on noise, training predictions correlate %.2f with it, and have an MSE of %g", r, mse)
	}
}

func must(set trait.TestSet, _ error) trait.TestSet { return set }

func TestAnyMethodsPromises(t *testing.T) { fittest.CheckPromises(t, Method{Trees: 100}) }

func Example() {
	genotypes := testkit.Genotypes(1, 200, 50, 0)
	y := make([]float64, 200)
	for i := range y {
		y[i] = float64(genotypes.Calls[6].State(i) % 2) // heterozygotes alone stand out
	}
	records := frame.New(frame.Texts("id", genotypes.IDs()), frame.Reals("y", y))
	result, _ := fit.Run(Method{Trees: 100}, fit.Inputs{Markers: genotypes.Markers()}, records, fit.Settings{Name: "rf"}, true)
	importance, _ := result.Importance.Table.Numbers("importance")
	fmt.Println("most important:", result.Importance.Table.Texts("id")[floats.MaxIdx(importance)])
	// Output: most important: m7
}
