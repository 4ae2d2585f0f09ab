package grm_test

import (
	"fmt"
	"testing"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
)

// manyMarkers copies a thousand drawn markers, since drawing is slower than what is measured.
func manyMarkers(n, loci int, missing float64) *geno.Markers {
	drawn := testkit.Genotypes(1, n, 1000, missing)
	m := &geno.Matrix{Samples: drawn.Samples, Loci: make([]geno.Locus, loci), Calls: geno.NewCalls(loci, n)}
	for j := range m.Calls {
		from := drawn.Calls[j%len(drawn.Calls)]
		copy(m.Calls[j].Hap1, from.Hap1)
		copy(m.Calls[j].Hap2, from.Hap2)
		m.Calls[j].Missing = append(m.Calls[j].Missing, from.Missing...)
	}
	return m.Markers()
}

func BenchmarkCompute(b *testing.B) {
	for _, n := range []int{2000, 9100} {
		for _, missing := range []float64{0, 0.002, 0.05} {
			for _, kind := range grm.Kinds {
				b.Run(fmt.Sprintf("n=%d/missing=%g/%s", n, missing, kind), func(b *testing.B) {
					markers := manyMarkers(n, 50_000, missing)
					for b.Loop() {
						if _, err := grm.Compute(markers, []grm.Kind{kind}, grm.Options{}, progress.Reporter{}); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}
