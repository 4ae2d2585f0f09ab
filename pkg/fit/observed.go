package fit

import (
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/pheno"
	"github.com/gsim/gsim/pkg/progress"
)

// WithObserved gives y and y_adjusted to methods that have none, such as those of a saved model or of
// another program, so that they are scored against the same adjusted records as the analysis's own.
func WithObserved(predictions, records *frame.Frame, a Analysis) (*frame.Frame, error) {
	y, err := predictions.Numbers(pheno.Y)
	if err != nil {
		return nil, err
	}
	adjusted, err := predictions.Numbers(YAdjusted)
	if err != nil {
		return nil, err
	}
	methods, observed := predictions.Texts(MethodColumn), map[string]bool{}
	for row, method := range methods {
		observed[method] = observed[method] || !math.IsNaN(y[row])
	}
	if !slices.ContainsFunc(methods, func(method string) bool { return !observed[method] }) {
		return predictions, nil
	}
	ids := slices.Compact(slices.Sorted(slices.Values(predictions.Texts(pheno.ID))))
	a.CV = CV{}
	st, err := newStudy(records, ids, Settings{Analysis: a}, progress.Reporter{})
	if err != nil {
		return nil, RecordsError{err}
	}
	rows, basis := slices.Concat(st.train, st.test), st.train
	if len(basis) == 0 { // only new individuals were predicted, so their own records estimate the fixed effects
		basis = slices.DeleteFunc(slices.Clone(st.test), st.incomplete)
	}
	means, adjustedMeans := st.meanByIndividual(st.y, rows), st.meanByIndividual(st.design(basis).adjust(st.y), rows)
	y, adjusted = slices.Clone(y), slices.Clone(adjusted)
	for row, id := range predictions.Texts(pheno.ID) {
		if i, _ := slices.BinarySearch(ids, id); !observed[methods[row]] {
			y[row], adjusted[row] = means[i], adjustedMeans[i]
		}
	}
	return predictions.With(frame.Reals(pheno.Y, y), frame.Reals(YAdjusted, adjusted)), nil
}

func (st *study) incomplete(row int) bool {
	return math.IsNaN(st.y[row]) || slices.ContainsFunc(st.fixed, func(c fixedColumn) bool { return math.IsNaN(c.values[row]) })
}
