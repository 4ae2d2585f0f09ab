package trait_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/trait"
)

func threshold(t *testing.T, records *frame.Frame, cut trait.Cut) (*frame.Frame, []float64) {
	t.Helper()
	classes, thresholds, err := trait.Threshold(records, cut)
	if err != nil {
		t.Fatal(err)
	}
	return classes, thresholds
}

func TestClassShares(t *testing.T) {
	const n = 20000
	random, y := rng.New(1).Rand(), make([]float64, n)
	for i := range y {
		y[i] = 100 + 15*random.NormFloat64()
	}
	records := frame.New(frame.Reals("y", y))
	for _, c := range []struct {
		cut  trait.Cut
		want []float64
	}{
		{trait.Cut{Thresholds: 3}, []float64{0.25, 0.25, 0.25, 0.25}},
		{trait.Cut{Shares: []float64{0.7, 0.2, 0.1}}, []float64{0.7, 0.2, 0.1}},
		{trait.Cut{Shares: []float64{0.33, 0.33, 0.33}}, []float64{1. / 3, 1. / 3, 1. / 3}},
	} {
		classes, _ := threshold(t, records, c.cut)
		shares := make([]float64, len(c.want))
		for _, class := range column(classes, "y") {
			shares[int(class)-1] += 1.0 / n
		}
		for k := range shares {
			near(t, "a class's share", shares[k], c.want[k], 0.01)
		}
	}
	binary, _ := threshold(t, records, trait.Cut{Thresholds: 1})
	near(t, "the variance that two classes retain", math.Pow(stat.Correlation(column(binary, "y"), y, nil), 2), 2/math.Pi, 0.01)
}

func TestThresholdsRepeatAndPersist(t *testing.T) {
	m, o := population(300, 20), trait.Options{TrainSize: 200}
	a, records := simulate(t, m, nil, o)
	classes, thresholds := threshold(t, records, trait.Cut{Thresholds: 2})
	if !slices.Equal(classes.Texts("liability"), records.Texts("y")) || !math.IsNaN(column(inSet(classes, "candidate"), "y")[0]) {
		t.Error("the liability should be the old y, and candidates have no class")
	}
	binary, _ := threshold(t, records, trait.Cut{Thresholds: 1})
	order := rng.New(1).Rand().Perm(300)
	if again, points := threshold(t, binary.Take(order), trait.Cut{Thresholds: 2}); !same(again, classes.Take(order)) || !slices.Equal(points, thresholds) {
		t.Error("shuffled classes were not cut afresh at the same points")
	}
	a.Thresholds = thresholds
	if _, again := simulate(t, m, a, o); !same(again, classes) {
		t.Error("the architecture's thresholds gave other classes")
	}
}

func TestThresholdRefusals(t *testing.T) {
	for want, cut := range map[string]trait.Cut{
		"give --thresholds": {}, "give one": {Thresholds: 1, Shares: []float64{0.5, 0.5}}, "each of 2": {Shares: []float64{1}},
		"between 0 and 1": {Shares: []float64{0, 1}}, "add up to 0.5": {Shares: []float64{0.2, 0.3}},
	} {
		_, _, err := trait.Threshold(typed(pair("y", 1, 2)), cut)
		wantError(t, err, want)
	}
	for want, f := range map[string]*frame.Frame{`no column "y"`: typed(), "no variance": typed(pair("y", 1, math.NaN()))} {
		_, _, err := trait.Threshold(f, trait.Cut{Thresholds: 1})
		wantError(t, err, want)
	}
}
