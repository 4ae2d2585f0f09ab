package trait

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/internal/parallel"
)

// value is a genetic value, as deviations from the base population.
type value struct{ additive, dominance float64 }

// byState gives the value of each state of the calls. A missing call is worth zero.
func (s *site) byState() [4]value {
	p, q := s.Freq, 1-s.Freq
	states := [4]value{
		{-2 * p * s.Alpha, -2 * p * p * s.D},
		{(q - p) * s.Alpha, 2 * p * q * s.D},
		{2 * q * s.Alpha, -2 * q * q * s.D},
	}
	if s.swapped {
		states[0], states[2] = states[2], states[0]
	}
	return states
}

// geneticValues sums over the sites for each of n samples.
func geneticValues(sites []site, n int) []value {
	const wordsPerBlock = 16 // so that a block's sums stay in the first-level cache
	values := make([]value, (n+63)/64*64)
	parallel.Ranges(len(values)/64, wordsPerBlock, func(from, to int) {
		for j := range sites {
			states, calls := sites[j].byState(), sites[j].calls
			for w := from; w < to; w++ {
				low, high := calls.StateBits(w)
				sums := (*[64]value)(values[64*w:])
				for i := range sums {
					state := &states[low&1|high&1<<1]
					sums[i].additive += state.additive
					sums[i].dominance += state.dominance
					low, high = low>>1, high>>1
				}
			}
		}
	})
	return values[:n]
}

// meanVariance sums in sorted order, so that the order of x does not change the last digits.
func meanVariance(x []float64) (mean, variance float64) {
	x = slices.Sorted(slices.Values(x))
	if len(x) == 0 || x[0] == x[len(x)-1] {
		return stat.Mean(x, nil), 0
	}
	return stat.MeanVariance(x, nil)
}
