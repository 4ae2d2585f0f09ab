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
				return []float32{first, second}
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

// The lag and the fused passes must come to the same as one marker after another.
func TestFollow(t *testing.T) {
	eachSet(t, func(t *testing.T, random *rand.Rand) {
		for _, markers := range []int{1, 2, 3, 20} {
			const width = 2
			x, slabs, steps := make([]Floats, width), make([]Slab, width*markers), make([]Step, markers)
			for i := range width * SlabSize {
				x[i/SlabSize][i%SlabSize] = float32(random.NormFloat64())
			}
			for i := range len(slabs) * 16 {
				slabs[i/16][i%16] = random.Uint32()
			}
			want, effects := slices.Clone(x), make([]float32, markers)
			for j := range steps {
				s, own := &steps[j], make([]Floats, width)
				*s = Step{Codes: Values{-1, 0.1 * float32(j), 1, 0}, Bar: 100, Gain: 1e-3, Noise: 0.1, Effect: 0.05 * float32(j%3)}
				addGo(own, slabs[j*width:], &s.Codes)
				s.Squares, _ = dotsGo(own, slabs[j*width:], &[2]Values{s.Codes})
				s.Overlap, _ = dotsGo(own, slabs[max(j-1, 0)*width:], &[2]Values{steps[max(j-1, 0)].Codes})
				r, _ := dotsGo(want, slabs[j*width:], &[2]Values{s.Codes})
				if r += s.Squares * s.Effect; r*r > s.Bar {
					effects[j] = s.Gain*r + s.Noise
				}
				addGo(want, slabs[j*width:], (&Step{Codes: s.Codes, Change: s.Effect - effects[j]}).change())
			}
			Follow(x, slabs, steps)
			near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }
			if !slices.EqualFunc(steps, effects, func(s Step, e float32) bool { return near(s.Effect, e) }) || !slices.EqualFunc(x[1][:], want[1][:], near) {
				t.Errorf("%d markers: got %v, want the effects %v", markers, steps, effects)
			}
		}
	})
}
