package mate

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/progress"
)

// leastByBruteForce tries every sire for every dam.
func leastByBruteForce(costs [][]float64, room []int) float64 {
	if len(costs) == 0 {
		return 0
	}
	least := math.Inf(1)
	for sire, cost := range costs[0] {
		if room[sire]--; room[sire] >= 0 {
			least = min(least, cost+leastByBruteForce(costs[1:], room))
		}
		room[sire]++
	}
	return least
}

func TestAssignmentEqualsBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			sires, dams := rapid.IntRange(1, 4).Draw(t, "sires"), rapid.IntRange(1, 7).Draw(t, "dams")
			capacity := rapid.IntRange((dams+sires-1)/sires, dams).Draw(t, "capacity")
			cost := rapid.OneOf(rapid.Float64Range(-5, 5), rapid.Float64Range(-5, 5), rapid.SampledFrom([]float64{0, 1, 2, math.Inf(1)}))
			costs := rapid.SliceOfN(rapid.SliceOfN(cost, sires, sires), dams, dams).Draw(t, "costs")
			room := make([]int, sires)
			for sire := range room {
				room[sire] = capacity
			}
			want := leastByBruteForce(costs, room)
			chosen, stuck := assign(costs, capacity, progress.Reporter{})
			if (stuck >= 0) != math.IsInf(want, 1) || stuck >= dams {
				t.Fatalf("stuck at %d, and the least cost is %g", stuck, want)
			}
			got := 0.0
			for dam, sire := range chosen {
				if got, room[sire] = got+costs[dam][sire], room[sire]-1; room[sire] < 0 {
					t.Fatalf("sire %d has too many dams in %v", sire, chosen)
				}
			}
			if stuck < 0 && math.Abs(got-want) > 1e-9 {
				t.Fatalf("%v costs %g, and the least is %g", chosen, got, want)
			}
		}
	})
}
