package coded_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
)

func TestAgainstPlainLoops(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 210).Draw(t, "n")
		from := rapid.IntRange(0, n-1).Draw(t, "from")
		to := rapid.IntRange(from+1, n).Draw(t, "to")
		m := testkit.Genotypes(rapid.Uint64().Draw(t, "seed"), n, rapid.IntRange(1, 140).Draw(t, "markers"), rapid.SampledFrom([]float64{0, 0.005, 0.05, 0.2}).Draw(t, "missing"))
		columns := make([]coded.Column, len(m.Calls))
		for j, calls := range m.Calls {
			shift := math.Sin(float64(j))
			columns[j] = coded.Column{Calls: calls, Values: [4]float64{shift - 1, shift, shift + 1, 0.25}}
			if j%3 == 0 {
				columns[j].Values[2] = -shift
			}
		}
		states := testkit.States(m)
		triangle := coded.NewTriangle(from, to)
		triangle.AddGram(0.5, columns, n, progress.Reporter{}.Start("", 0))
		sums := coded.Sum(len(columns), func(j int) coded.Column { return columns[j] }, n)
		for i := from; i < to; i++ {
			for j, column := range columns {
				sums[i] -= column.Values[states[j][i]]
			}
			if math.Abs(sums[i]) > 1e-10 {
				t.Fatalf("sum %d is off by %g", i, sums[i])
			}
			for k, got := range triangle.Row(i) {
				want := 0.0
				for j := range columns {
					want += 0.5 * columns[j].Values[states[j][i]] * columns[j].Values[states[j][k]]
				}
				if math.Abs(float64(got)-want) > 1e-4 {
					t.Fatalf("entry %d, %d is %g, want %g", i, k, got, want)
				}
			}
		}
	})
}
