package coded_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/simd"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

func TestMultiplyAgainstPlainLoops(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 80).Draw(t, "n")
		m := testkit.Genotypes(1, n, rapid.IntRange(1, 300).Draw(t, "markers"), rapid.SampledFrom([]float64{0, 0.01, 0.3}).Draw(t, "missing"))
		individuals := rapid.SliceOfN(rapid.IntRange(0, n-1), 1, 70).Draw(t, "individuals")
		// Small whole numbers make every order of summing exact.
		in, want, got := make([]simd.Strip, len(individuals)), make([]simd.Strip, len(individuals)), make([]simd.Strip, len(individuals))
		for i := range in {
			in[i], got[i] = simd.Strip{0: 1, 5: float32(i%7 - 3), 15: float32(i % 2)}, simd.Strip{float32(math.NaN())}
		}
		transform := func(j int, v *coded.ByState) {
			v[0], v[1], v[2] = v[1], v[2], v[0]
			v[1][3] = float32(j % 5)
		}
		for j, calls := range m.Calls {
			var values [4]simd.Strip
			for r, i := range individuals {
				for k, x := range in[r] {
					values[calls.State(i)][k] += x
				}
			}
			transform(j, (*coded.ByState)(values[:]))
			values[geno.Missing] = simd.Strip{}
			for r, i := range individuals {
				for k, x := range values[calls.State(i)] {
					want[r][k] += x
				}
			}
		}
		coded.Index(m.Calls, n, individuals).Multiply(got, in, transform)
		for r := range got {
			if got[r] != want[r] {
				t.Fatalf("row %d is %v, want %v", r, got[r], want[r])
			}
		}
	})
}
