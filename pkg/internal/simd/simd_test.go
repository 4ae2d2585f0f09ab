package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachSet runs a comparison with the plain twins for every other set that this CPU has.
func eachSet(t *testing.T, compare func(t *testing.T, set kernels, random *rand.Rand)) {
	if len(available) == 1 {
		t.Skip("only the plain kernels are available")
	}
	for _, set := range available[:len(available)-1] {
		t.Run(set.name, func(t *testing.T) { compare(t, set, rand.New(rand.NewPCG(1, 2))) })
	}
}

func fill[F float32 | float64](random *rand.Rand, values []F) {
	for i := range values {
		values[i] = F(random.NormFloat64())
	}
}

func checkClose[F float32 | float64](t *testing.T, got, want []F, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance) {
			t.Fatalf("entry %d is %g, want %g", i, got[i], want[i])
		}
	}
}

func TestMismatches(t *testing.T) {
	eachSet(t, func(t *testing.T, set kernels, random *rand.Rand) {
		for _, words := range []int{1, 2, 14, 15, 16, 31, 47} {
			rows, cols := make([]AlleleWord, words), make([]AlleleWord, words)
			for w := range words {
				for i := 1; i < Block; i++ {
					rows[w][0][i], rows[w][1][i], cols[w][0][i], cols[w][1][i] = random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64()
				}
				// Opposite homozygotes throughout give the largest count, which must not overflow a byte.
				cols[w][0][0], cols[w][1][0] = math.MaxUint64, math.MaxUint64
			}
			got := MismatchTile{3: {5: 7}}
			want := got
			set.mismatches(&got, rows, cols)
			plain.mismatches(&want, rows, cols)
			if got != want || got[0][0] != uint64(128*words) {
				t.Fatalf("%d words: the counts differ", words)
			}
		}
	})
}

func TestTabulateAndLookup(t *testing.T) {
	eachSet(t, func(t *testing.T, set kernels, random *rand.Rand) {
		for states, combinations := range map[int]int{3: 81, 4: 64} {
			markers := Groups * GroupSize(states)
			values, calls := make([][4]float32, markers), make([]uint32, markers)
			for j := range values {
				fill(random, values[j][:])
				calls[j] = random.Uint32()
			}
			got, want := new(Tables), new(Tables)
			set.tabulate[states-3](got, values, calls)
			plain.tabulate[states-3](want, values, calls)
			for g := range want {
				for e := range combinations {
					checkClose(t, got[g][e][:], want[g][e][:], 1e-5)
				}
			}
			for _, rows := range []int{1, 2, 7, 64, 101} {
				index := make([]uint8, Groups*(rows+3))
				for i := range index {
					index[i] = uint8(random.IntN(combinations))
				}
				sums := make([]Strip, rows+1) // the last is a guard
				for i := range sums {
					fill(random, sums[i][:])
				}
				twin := slices.Clone(sums)
				set.lookup(sums[:rows], want, index, rows+3)
				plain.lookup(twin[:rows], want, index, rows+3)
				for i := range sums {
					checkClose(t, sums[i][:], twin[i][:], 1e-4)
				}
			}
		}
	})
}

func TestMulTile(t *testing.T) {
	eachSet(t, func(t *testing.T, set kernels, random *rand.Rand) {
		for _, depth := range []int{1, 2, 23, 72} {
			a, b := make([]TileRow, depth), make([]TileRow, depth)
			for k := range depth {
				fill(random, a[k][:])
				fill(random, b[k][:])
			}
			var got Tile
			for i := range got {
				fill(random, got[i][:])
			}
			want := got
			set.mulTile(&got, a, b, -0.5)
			plain.mulTile(&want, a, b, -0.5)
			for i := range got {
				checkClose(t, got[i][:], want[i][:], 1e-12)
			}
		}
	})
}
