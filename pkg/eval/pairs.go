package eval

import (
	"math"

	"github.com/gsim/gsim/pkg/frame"
)

// Pairs holds one method's predictions of its test individuals beside what they predict.
type Pairs struct {
	Method              string
	Predicted, Observed []float64
	// True says that Observed is the true total, centred as the predictions are, and not the adjusted phenotype.
	True bool
}

// PairsOf returns each method's pairs. The records may be nil.
func PairsOf(predictions, records *frame.Frame) ([]Pairs, error) {
	runs, err := splitRuns(predictions, records)
	if err != nil {
		return nil, err
	}
	all := make([]Pairs, len(runs))
	for k, r := range runs {
		p, observed := &all[k], r.adjusted
		if p.Method, p.True = r.name, known(r.trueTotal); p.True {
			observed = centreLike(r.trueTotal, r.total)
		}
		for _, f := range r.folds {
			for _, row := range f.rows {
				if !math.IsNaN(r.total[row] + observed[row]) {
					p.Predicted, p.Observed = append(p.Predicted, r.total[row]), append(p.Observed, observed[row])
				}
			}
		}
	}
	return all, nil
}
