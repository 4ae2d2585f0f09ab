package geno_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

func TestR2(t *testing.T) {
	m := testkit.Genotypes(1, 150, 10, 0.1)
	for j := range m.Calls {
		var x, y []float64
		for i := range m.Samples {
			if a, b := m.Calls[0].State(i), m.Calls[j].State(i); max(a, b) != geno.Missing {
				x, y = append(x, float64(a)), append(y, float64(b))
			}
		}
		if got, want := geno.R2(&m.Calls[0], &m.Calls[j], 150), math.Pow(stat.Correlation(x, y, nil), 2); !(math.Abs(got-want) < 1e-12) {
			t.Errorf("locus %d: %g, want %g", j, got, want)
		}
	}
}
