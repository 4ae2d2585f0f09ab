package gblup

import (
	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/linalg"
	"github.com/gsim/gsim/pkg/internal/parallel"
)

// predict returns θ K[all, records] Py.
func predict(k *grm.Matrix, individuals []int, theta float64, py []float64) []float64 {
	values := make([]float64, k.N())
	parallel.Ranges(k.N(), 64, func(from, to int) {
		// Each sum runs in the records' order, so the order of K's rows does not reach the result.
		for r, other := range individuals {
			for i := from; i < to; i++ {
				values[i] += k.At(i, other) * py[r]
			}
		}
		floats.Scale(theta, values[from:to])
	})
	return values
}

// reliabilities returns 1 - PEV/(σa² Gii) = σa² g'Pg / Gii, where g relates an individual to the records.
func (s *solution) reliabilities(g *grm.Matrix, individuals []int) []float64 {
	const batch = 480 // individuals at a time, to bound memory
	out := make([]float64, g.N())
	var related *linalg.Matrix
	for first := 0; first < len(out); first += batch {
		part := out[first:min(first+batch, len(out))]
		if related == nil || len(part) < batch {
			related = linalg.New(len(individuals), len(part))
		}
		related.Fill(func(j int, column []float64) {
			for r, other := range individuals {
				column[r] = g.At(first+j, other)
			}
		})
		copy(part, s.quadraticDiagonal(s.v.Whiten(related)))
	}
	for i, explained := range out {
		out[i] = 0
		if own := g.At(i, i); own > 0 {
			out[i] = min(max(s.theta[0]*explained/own, 0), 1)
		}
	}
	return out
}
