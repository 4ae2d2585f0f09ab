// Package eval scores predictions against phenotypes and, where it is known, the truth.
package eval

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/frame"
)

// The columns of a scores table.
const (
	Method = "method"
	Metric = "metric"
	Value  = "value"
	SE     = "se"
	N      = "n"
)

// ErrNoTestSet is the answer when every individual with a record was trained on.
var ErrNoTestSet = errors.New("there is no test set to score; fit with --cv 5 to cross-validate, or mark records as test in a column named set")

type score struct {
	method, metric string
	estimate
}

// Score returns a row for each method and metric. The records may be nil; they supply
// the true values, and whatever the predictions lack of set and y. Cross-validated
// methods are scored within folds, and each is also compared with those before it.
func Score(predictions, records *frame.Frame) (*frame.Frame, error) {
	runs, err := splitRuns(predictions, records)
	if err != nil {
		return nil, err
	}
	var scores, differences []score
	for r, run := range runs {
		if len(run.folds) == 0 {
			return nil, fmt.Errorf("%s: %w", run.name, ErrNoTestSet)
		}
		for _, c := range run.comparisons() {
			byFold := run.apply(c)
			run.results[c.name] = byFold
			scores = append(scores, score{run.name, c.name, run.combine(byFold)})
		}
		for _, earlier := range runs[:r] {
			differences = append(differences, run.differencesFrom(earlier)...)
		}
	}
	scores = append(scores, differences...)
	if !slices.ContainsFunc(scores, func(s score) bool { return s.n > 0 }) {
		return nil, errors.New("no test set or fold has 3 individuals with a record or a true value; add the phenotypes as an operand, with the trait named y, or use fewer folds")
	}
	return scoresFrame(scores), nil
}

func scoresFrame(scores []score) *frame.Frame {
	return frame.New(
		frame.Texts(Method, frame.Map(scores, func(s score) string { return s.method })),
		frame.Texts(Metric, frame.Map(scores, func(s score) string { return s.metric })),
		frame.Reals(Value, frame.Map(scores, func(s score) float64 { return s.value })),
		frame.Reals(SE, frame.Map(scores, func(s score) float64 { return s.se })),
		frame.Integers(N, frame.Map(scores, func(s score) float64 { return float64(s.n) })),
	)
}

// comparison is a metric with its two operands.
type comparison struct {
	name                string
	metric              metric
	predicted, observed []float64
}

func (r *run) comparisons() []comparison {
	additive, dominance := r.additive, r.dominance
	if !known(additive) && !known(dominance) {
		additive, dominance = r.total, r.total
	}
	scaled, target := r.total, r.trueTotal
	if !r.sameScale {
		scaled = frame.Nulls(len(scaled))
	}
	if !known(target) {
		target = r.adjusted
	}
	list := []comparison{
		{"r_additive", correlation, additive, r.trueAdditive},
		{"r_dominance", correlation, dominance, r.trueDominance},
		{"r_total", correlation, r.total, r.trueTotal},
		{"r_phenotype", correlation, r.total, r.adjusted},
		{"mse_total", meanSquaredError, scaled, centreLike(r.trueTotal, r.total)},
		{"slope", slope, scaled, target},
	}
	if classes := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(r.y))), math.IsNaN); len(classes) == 2 {
		list = append(list, comparison{"auc", auc, r.total, r.y})
	}
	return list
}

func (r *run) apply(c comparison) []estimate {
	estimates := make([]estimate, len(r.folds))
	for k, fold := range r.folds {
		estimates[k] = c.metric.over(c.predicted, c.observed, fold.rows)
	}
	return estimates
}

func (r *run) combine(byFold []estimate) estimate {
	if len(byFold) == 1 {
		return byFold[0]
	}
	names := frame.Map(r.folds, func(f fold) string { return f.name })
	return acrossFolds(byFold, len(slices.Compact(slices.Sorted(slices.Values(names)))))
}

// differencesFrom pairs two runs fold by fold, if they have the same folds.
func (r *run) differencesFrom(other *run) (scores []score) {
	sameFold := func(a, b fold) bool { return slices.Equal(frame.Take(r.ids, a.rows), frame.Take(other.ids, b.rows)) }
	if len(r.folds) < 2 || !slices.EqualFunc(r.folds, other.folds, sameFold) {
		return nil
	}
	for _, c := range r.comparisons() {
		paired := slices.Clone(r.results[c.name])
		for k, theirs := range other.results[c.name] {
			paired[k].value -= theirs.value
		}
		if difference := r.combine(paired); other.results[c.name] != nil && difference.n > 0 {
			scores = append(scores, score{differenceName(r.name, other.name), c.name, difference})
		}
	}
	return scores
}

func known(values []float64) bool {
	return slices.ContainsFunc(values, func(x float64) bool { return !math.IsNaN(x) })
}

// centreLike shifts the truth to the predictions' mean, over all individuals that have both.
func centreLike(truth, predicted []float64) []float64 {
	var sum, n float64
	for i, value := range truth {
		if gap := predicted[i] - value; !math.IsNaN(gap) {
			sum, n = sum+gap, n+1
		}
	}
	return frame.Map(truth, func(value float64) float64 { return value + sum/n })
}
