package parallel_test

import (
	"slices"
	"testing"

	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

func TestRangesVisitEachIndexOnce(t *testing.T) {
	for _, threads := range []int{1, 5} {
		for _, n := range []int{0, 1, 7, 1000} {
			visits := testkit.WithThreads(threads, func() []int {
				visits := make([]int, n)
				parallel.Ranges(n, 7, func(from, to int) {
					for i := from; i < to; i++ {
						visits[i]++
					}
				})
				return visits
			})
			if !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
				t.Errorf("%d threads: %v", threads, visits)
			}
		}
	}
}
