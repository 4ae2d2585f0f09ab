package eval_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/eval"
	"github.com/gsim/gsim/pkg/frame"
)

func replicateOf(size, replicate string, a, b float64) *frame.Frame {
	return frame.New(
		frame.Texts("size", []string{size, size}), frame.Texts("replicate", []string{replicate, replicate}),
		frame.Texts("method", []string{"a", "b"}), frame.Texts("metric", []string{"r", "r"}),
		frame.Reals("value", []float64{a, b}), frame.Reals("se", []float64{0.1, 0.1}),
	)
}

func TestSummary(t *testing.T) {
	tables := []*frame.Frame{
		replicateOf("1000", "1", 1, 2), replicateOf("1000", "2", 2, 5), replicateOf("1000", "3", 6, math.NaN()), replicateOf("500", "1", 7, 8),
	}
	got, err := eval.Summarise(tables, eval.ReplicateLabels, "")
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got.Texts("size"), []string{"500", "500", "1000", "1000", "1000"}) || got.Texts("method")[4] != "b - a" || got.Has("replicate") {
		t.Fatalf("rows %v %v", got.Texts("size"), got.Texts("method"))
	}
	// The intervals use 1.960 for a lone replicate, and t = 4.303 and 12.706.
	for column, want := range map[string][]float64{
		"mean": {7, 8, 3, 3.5, 2}, "n": {1, 1, 3, 2, 2}, "nulls": {0, 0, 0, 1, 1},
		"upper": {7.196, 8.196, 3 + 4.303*math.Sqrt(7.0/3), 3.5 + 12.706*1.5, 2 + 12.706},
	} {
		if values, _ := got.Numbers(column); !floats.EqualApprox(values, want, 1e-3) {
			t.Errorf("%s is %v, want %v", column, values, want)
		}
	}
	if _, err := eval.Summarise(append(tables, tables[0]), eval.ReplicateLabels, ""); err == nil || !strings.Contains(err.Error(), "twice") {
		t.Errorf("a file given twice gives %v", err)
	}
}
