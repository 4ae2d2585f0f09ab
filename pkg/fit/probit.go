package fit

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gsim/gsim/pkg/frame"
)

// Probit is what a threshold model needs to turn genetic values into class probabilities.
type Probit struct {
	Fixed      []float64 // the coefficients of Training.Fixed
	Thresholds []float64 // between the classes
	// PEV is the variance, for each individual, of what its liability has besides the prediction and the unit residual.
	PEV []float64
}

// mean is that of the fixed effects over the training records.
func (p *Probit) mean(records int) float64 { return p.Fixed[0] / math.Sqrt(float64(records)) }

// ProbitPrecision is that of a weak prior on each coefficient of Fixed, which gives each effect an SD of 5.
// Without one, a level whose records share one class would drift without bound.
func (t *Training) ProbitPrecision() float64 { return 1 / (25 * float64(len(t.Y))) }

// StartingThresholds returns bounds, from -Inf to +Inf, that give a standard normal the classes'
// frequencies. Half a record in each keeps room for a class that a fold lacks.
func (t *Training) StartingThresholds() []float64 {
	counts := slices.Repeat([]float64{0.5}, t.Classes)
	for _, class := range t.Y {
		counts[int(class)]++
	}
	bounds := []float64{math.Inf(-1)}
	for _, below := range floats.CumSum(make([]float64, t.Classes), counts)[:t.Classes-1] {
		bounds = append(bounds, distuv.UnitNormal.Quantile(below/floats.Sum(counts)))
	}
	return append(bounds, math.Inf(1))
}

// probabilities returns a column for each class. An individual whose fixed effects are not known gets the training mean.
func (st *study) probabilities(p *Probit, total []float64, d design, rows []int) []frame.Column {
	fixed := make([]float64, len(st.y))
	for k, column := range d.basis {
		floats.AddScaled(fixed, p.Fixed[k], column)
	}
	means := st.meanByIndividual(fixed, rows)
	for i := range means {
		if math.IsNaN(means[i]) {
			means[i] = p.mean(len(d.train))
		}
	}
	floats.Add(means, total)
	return classColumns(st.classNames(), p.Thresholds, means, p.PEV)
}

func (st *study) classNames() []string {
	return frame.Map(st.classes, func(class float64) string {
		if st.Classes != nil {
			return st.Classes[int(class)-1]
		}
		return strconv.FormatFloat(class, 'g', -1, 64)
	})
}

// classColumns integrates a normal liability between the thresholds.
func classColumns(names []string, thresholds, means, pev []float64) []frame.Column {
	bounds := slices.Concat([]float64{math.Inf(-1)}, thresholds, []float64{math.Inf(1)})
	columns := make([]frame.Column, len(names))
	for k, name := range names {
		shares := make([]float64, len(means))
		for i, mean := range means {
			liability := distuv.Normal{Mu: mean, Sigma: math.Sqrt(1 + pev[i])}
			shares[i] = liability.CDF(bounds[k+1]) - liability.CDF(bounds[k])
		}
		columns[k] = frame.Reals(ProbabilityPrefix+name, shares)
	}
	return columns
}
