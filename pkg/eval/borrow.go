package eval

import (
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/frame"
)

// borrowPhenotypes gives a run that came as bare values what the runs beside it are scored against,
// unless they, or its records, disagree about the trait.
func (r *run) borrowPhenotypes(runs []*run) {
	if !r.bare {
		return
	}
	var y, adjusted []float64
	for _, other := range runs {
		if other.bare {
			continue
		}
		theirY, theirAdjusted := other.valuesFor(r.ids, other.y), other.valuesFor(r.ids, other.adjusted)
		if y == nil {
			y, adjusted = theirY, theirAdjusted
		}
		if !agree(r.y, theirY) || !agree(y, theirY) || !agree(adjusted, theirAdjusted) {
			return
		}
	}
	if y != nil && r.tested(adjusted) {
		r.y, r.adjusted = y, adjusted
	}
}

// valuesFor looks the IDs up in one of the run's columns.
func (r *run) valuesFor(ids []string, column []float64) []float64 {
	byID := make(map[string]float64, len(r.ids))
	for row, id := range r.ids {
		byID[id] = column[row]
	}
	return frame.Map(ids, func(id string) float64 {
		if value, found := byID[id]; found {
			return value
		}
		return math.NaN()
	})
}

// tested says whether a column has a value in the test set.
func (r *run) tested(values []float64) bool {
	return slices.ContainsFunc(r.folds, func(f fold) bool { return known(frame.Take(values, f.rows)) })
}
