package svr

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/internal/fastmath"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/rng"
)

// widths are the values of γ that are tried, in units of one over the mean squared distance.
var widths = []float64{1.0 / 32, 1.0 / 16, 1.0 / 8, 1.0 / 4, 1.0 / 2, 1, 2, 4}

const searchFolds = 5

// searchGamma returns the γ with the least squared error in cross-validation of the training records.
func (p problem) searchGamma(d distances, t *fit.Training) float64 {
	n := len(p.y)
	folds, order := min(searchFolds, n), rng.New(t.Seed, "svr", "folds").Rand().Perm(n)
	meanDistance := 2 * floats.Sum(d.own[:n]) / float64(n-1)
	task := t.Report.Start("searching bandwidths", len(widths))
	defer task.Done()
	var k kernel
	errors := make([]float64, len(widths))
	for w, width := range widths {
		k = d.kernel(n, width/meanDistance, k)
		squares := make([]float64, n)
		parallel.For(folds, func(fold int) {
			heldOut := func(r int) bool { return order[r]%folds == fold }
			s, converged := p.solve(k, heldOut)
			for r, gradient := range s.gradient {
				if heldOut(r) && converged {
					squares[r] = fastmath.Square(gradient + s.intercept)
				} else if heldOut(r) {
					squares[r] = math.Inf(1)
				}
			}
		})
		errors[w] = floats.Sum(squares)
		task.Advance(1)
	}
	return widths[floats.MinIdx(errors)] / meanDistance
}
