package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPackedMarkers(t *testing.T) {
	eachSet(t, func(t *testing.T, random *rand.Rand) {
		for _, n := range []int{1, 2, 5} {
			x, marker, next := make([]Floats, n+1), make([]Slab, n), make([]Slab, n) // x ends in a guard
			for i := range len(x) * SlabSize {
				x[i/SlabSize][i%SlabSize] = random.Float32()
			}
			for i := range n * 16 {
				marker[i/16][i%16], next[i/16][i%16] = random.Uint32(), random.Uint32()
			}
			values := [2]Values{{-1, 0.5, 2, 0}, {0.25, -3, 1, 7}}
			run := func(k kernels, x []Floats) []float32 {
				first, second := k.dots(x[:n], marker, &values)
				k.add(x[:n], next, &values[1])
				return []float32{first, second, k.addDot(x[:n], marker, &values[0], 0.5, next, &values[1])}
			}
			twin := slices.Clone(x)
			got, want := run(active, x), run(plain, twin)
			near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5*math.Abs(float64(b)) }
			if !slices.EqualFunc(got, want, near) || !slices.Equal(x, twin) {
				t.Errorf("%d slabs: sums %v, want %v; equal vectors: %v", n, got, want, slices.Equal(x, twin))
			}
		}
	})
}
