package eval_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gsim/gsim/pkg/eval"
	"github.com/gsim/gsim/pkg/frame"
)

var null = math.NaN()

func column(name string, values ...float64) frame.Column { return frame.Reals(name, values) }

// tested makes a table of test individuals for one method.
func tested(method string, columns ...frame.Column) *frame.Frame {
	n := columns[0].Len()
	return frame.New(frame.Texts("id", strings.Split("abcdefgh"[:n], "")), frame.Texts("method", slices.Repeat([]string{method}, n)),
		frame.Texts("set", slices.Repeat([]string{"test"}, n))).With(columns...)
}

// check compares values and standard errors, keyed by method and metric.
func check(t *testing.T, predictions, records *frame.Frame, want map[string][2]float64) {
	t.Helper()
	scores, err := eval.Score(predictions, records)
	if err != nil {
		t.Fatal(err)
	}
	values, _ := scores.Numbers(eval.Value)
	errs, _ := scores.Numbers(eval.SE)
	got := map[string][]float64{}
	for row, method := range scores.Texts(eval.Method) {
		got[method+" "+scores.Texts(eval.Metric)[row]] = []float64{values[row], errs[row]}
	}
	same := func(a, b float64) bool { return math.Abs(a-b) < 1e-12 || math.IsNaN(a) && math.IsNaN(b) }
	for key, pair := range want {
		if !slices.EqualFunc(got[key], pair[:], same) {
			t.Errorf("%s is %v, want %v", key, got[key], pair)
		}
	}
}

func TestMetrics(t *testing.T) {
	total, r08 := column("total", 1, 2, 3, 4), [2]float64{0.8, 0.36 / math.Sqrt2}
	truth := tested("", column("true_total", 11, 13, 12, 14), column("true_additive", 2, 4, 6, 8), column("true_dominance", 4, 3, 2, 1), column("y", 2, 1, 4, 3))
	unsplit := map[string][2]float64{
		"m r_additive": {1, 0}, "m r_dominance": {-1, 0}, "m r_total": r08, "m r_phenotype": {0.6, 0.64 / math.Sqrt2},
		"m mse_total": {0.5, math.Sqrt(1.0 / 12)}, "m slope": {0.8, math.Sqrt(0.18)},
	}
	check(t, tested("m", total), truth, unsplit)
	foreign := tested("m", total).Without(func(name string) bool { return name == "set" })
	check(t, foreign.Take([]int{2, 0, 3, 1}), truth, unsplit)
	check(t, tested("m", total, column("additive", 1, 3, 2, 4), column("y_adjusted", 1, 3, 2, 4)), truth,
		map[string][2]float64{"m r_additive": r08, "m r_dominance": {null, null}, "m r_phenotype": r08})
	check(t, tested("m", column("total", 0, 0, 0, 0)), truth, map[string][2]float64{"m r_total": {null, null}, "m slope": {null, null}})
}

func TestThresholdedTraitWithTies(t *testing.T) {
	y := column("y", 1, 1, 2, 2)
	truth := tested("", y, column("true_total", 1, 2, 2, 3), column("liability", -1, -0.5, 0.3, 2))
	want := map[string][2]float64{"m r_total": {1, 0}, "m mse_total": {null, null}, "m slope": {null, null}, "m auc": {0.875, math.Sqrt(1.0 / 32)}}
	check(t, tested("m", column("total", 1, 2, 2, 3), y), truth, want)
	check(t, tested("m", column("total", 1, 2, 2, 3)), truth, want)
}

func TestOnlyTheTestSetIsScored(t *testing.T) {
	p := tested("m", column("total", 1, 2, 3, 9), column("y", 1, 2, 3, 0))
	check(t, p.With(frame.Texts("set", strings.Fields("test test test train"))), nil, map[string][2]float64{"m r_phenotype": {1, 0}})
	if _, err := eval.Score(p.With(frame.Texts("set", slices.Repeat([]string{"train"}, 4))), nil); !errors.Is(err, eval.ErrNoTestSet) {
		t.Errorf("without a test set: %v", err)
	}
	if _, err := eval.Score(frame.Stack(p, p), nil); !strings.Contains(fmt.Sprint(err), "twice") {
		t.Errorf("with repeated rows: %v", err)
	}
}

func TestFoldsAreScoredApartAndPaired(t *testing.T) {
	y, folds := column("y", 1, 2, 3, 4, 1, 2, 3, 4), column("fold", 1, 1, 1, 1, 2, 2, 2, 2)
	a := tested("a", column("total", 1, 2, 3, 4, 51, 53, 52, 54), y, folds)
	b := tested("b", column("total", 1, 3, 2, 4, 2, 1, 4, 3), y, folds)
	se := math.Sqrt(0.02 * (1.0/2 + 1))
	check(t, frame.Stack(a, b), nil, map[string][2]float64{"a r_phenotype": {0.9, se}, "b r_phenotype": {0.7, se}, "b - a r_phenotype": {-0.2, 0}})
}

func ExampleScore() {
	predictions := frame.New(
		frame.Texts("id", []string{"a", "b", "c", "d"}),
		frame.Texts("method", []string{"mine", "mine", "mine", "mine"}),
		frame.Texts("set", []string{"test", "test", "test", "test"}),
		frame.Reals("total", []float64{1, 2, 3, 4}),
		frame.Reals("y", []float64{1, 3, 2, 4}),
	)
	scores, _ := eval.Score(predictions, nil)
	wide := eval.Wide(scores)
	r, _ := wide.Numbers("r_phenotype")
	fmt.Printf("%v %.2f\n", wide.Names(), r)
	// Output: [method r_phenotype slope] [0.80]
}
