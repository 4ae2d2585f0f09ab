package report

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestTickLabelsSayWhereTheyAre(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low, width := rapid.Float64Range(-100, 100).Draw(t, "low"), rapid.Float64Range(1e-4, 1e4).Draw(t, "width")
		ticks := roundTicks(low, low+width)
		for _, tick := range ticks {
			if value, _ := strconv.ParseFloat(tick.Label, 64); math.Abs(value-tick.Value) > 1e-6*width {
				t.Fatalf("the tick at %g reads %s", tick.Value, tick.Label)
			}
		}
		if len(ticks) < 2 {
			t.Fatalf("%d ticks", len(ticks))
		}
	})
}
