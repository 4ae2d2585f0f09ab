package gblup

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/progress"
)

// estimable drops the random factors that the fixed effects absorb, since the likelihood
// is flat in their variances. The first terms are genetic, and a fit cannot do without them.
// It is told how large a term's K makes a vector, beside the mean of K's diagonal.
func estimable(terms []term, genetic int, t *fit.Training, gain func(term, []float64) float64) (kept []term, err error) {
	// An absorbed K sends every contrast to zero, so one patternless contrast finds it in O(n²).
	contrast := make([]float64, len(t.Y))
	for i := range contrast {
		contrast[i] = math.Sin(float64(i) * float64(i))
	}
	contrast = fit.Adjust(contrast, t.Fixed)
	for a, term := range terms {
		switch {
		case gain(term, contrast) > 1e-5*floats.Norm(contrast, 2):
			kept = append(kept, term)
		case a < genetic:
			return nil, fmt.Errorf("the mean and fixed effects account for all %s differences among the training records; fit fewer of them, or add individuals", term.name)
		default:
			t.Report.Notef("dropped the random factor %s, which the training records cannot tell from the fixed effects", term.name)
		}
	}
	return kept, nil
}

func (t term) gain(x []float64) float64 { return floats.Norm(multiply(t.k, x), 2) / t.meanDiagonal() }

func (t term) meanDiagonal() float64 {
	trace := 0.0
	for i := range t.k.N() {
		trace += t.k.At(i, i)
	}
	return trace / float64(t.k.N())
}

// noteConfounding names the variances of which the records determine only a combination.
func (s *solution) noteConfounding(terms []term, report progress.Reporter) {
	var resolved mat.Dense
	resolved.Mul(s.covariance(), s.information)
	var names []string
	for a, name := range componentNames(terms) {
		if s.theta[a] > 0 && resolved.At(a, a) < 0.99 {
			names = append(names, name)
		}
	}
	if len(names) > 1 {
		report.Notef("the records cannot tell the variances %s apart, so their split and its standard errors are arbitrary", strings.Join(names, ", "))
	}
}
