package eval

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// estimate is a metric on n individuals. A value that cannot be had is NaN.
type estimate struct {
	value, se float64
	n         int
}

// metric compares predictions with what they predict.
type metric func(predicted, observed []float64) estimate

// over applies the metric to the given rows where both values are known.
func (m metric) over(predicted, observed []float64, rows []int) estimate {
	var x, y []float64
	for _, row := range rows {
		if !math.IsNaN(predicted[row]) && !math.IsNaN(observed[row]) {
			x, y = append(x, predicted[row]), append(y, observed[row])
		}
	}
	if len(x) < 3 {
		return null(len(x))
	}
	return m(x, y)
}

func null(n int) estimate { return estimate{math.NaN(), math.NaN(), n} }

func constant(x []float64) bool { return slices.Min(x) == slices.Max(x) }

func correlation(x, y []float64) estimate {
	if constant(x) || constant(y) {
		return null(len(x))
	}
	r := stat.Correlation(x, y, nil)
	return estimate{r, (1 - r*r) / math.Sqrt(float64(len(x)-2)), len(x)}
}

func meanSquaredError(x, y []float64) estimate {
	squares := make([]float64, len(x))
	for i := range x {
		squares[i] = (x[i] - y[i]) * (x[i] - y[i])
	}
	return meanOf(squares, nil)
}

// slope regresses y on x: it is 1 for predictions that are neither inflated nor shrunk too far.
func slope(x, y []float64) estimate {
	if constant(x) {
		return null(len(x))
	}
	_, b := stat.LinearRegression(x, y, nil, false)
	unexplained := max(0, stat.Variance(y, nil)/stat.Variance(x, nil)-b*b)
	return estimate{b, math.Sqrt(unexplained / float64(len(x)-2)), len(x)}
}

// auc is the chance that a member of the upper class outranks one of the lower, with DeLong's standard error.
func auc(x, y []float64) estimate {
	var lower, upper []float64
	lowest := slices.Min(y)
	for i, class := range y {
		if class == lowest {
			lower = append(lower, x[i])
		} else {
			upper = append(upper, x[i])
		}
	}
	if len(upper) == 0 {
		return null(len(x))
	}
	slices.Sort(lower)
	slices.Sort(upper)
	above, spreadAbove := stat.MeanVariance(placements(upper, lower), nil)
	spreadBelow := stat.Variance(placements(lower, upper), nil)
	return estimate{above, math.Sqrt(spreadAbove/float64(len(upper)) + spreadBelow/float64(len(lower))), len(x)}
}

// placements returns the share of the sorted others that each value exceeds, counting a tie as half.
func placements(values, others []float64) []float64 {
	shares := make([]float64, len(values))
	for i, value := range values {
		below, _ := slices.BinarySearch(others, value)
		notAbove, _ := slices.BinarySearch(others, math.Nextafter(value, math.Inf(1)))
		shares[i] = float64(below+notAbove) / float64(2*len(others))
	}
	return shares
}

// acrossFolds averages the estimates of k-fold cross-validation, repeated or not. Folds share most of their
// training records, so the variance of the mean is s²(1/J + 1/(k-1)), not s²/J (Nadeau and Bengio 2003).
func acrossFolds(folds []estimate, k int) estimate {
	var values []float64
	n := 0
	for _, fold := range folds {
		if !math.IsNaN(fold.value) {
			values, n = append(values, fold.value), n+fold.n
		}
	}
	if len(values) == 0 {
		return null(0)
	}
	mean, variance := stat.MeanVariance(values, nil)
	return estimate{mean, math.Sqrt(variance * (1/float64(len(values)) + 1/float64(k-1))), n * k / len(folds)}
}
