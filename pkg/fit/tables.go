package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/pheno"
)

// The columns of a predictions table, besides id, set, y, additive and dominance.
const (
	MethodColumn  = "method"
	Total         = "total"
	Reliability   = "reliability"
	ReliabilitySE = "reliability_se"
	YAdjusted     = "y_adjusted"
	Repeat        = "repeat"
	Fold          = "fold"
	// ProbabilityPrefix, followed by a class, names the probability of that class.
	ProbabilityPrefix = "p_"
)

// predictions has a row for each individual, in order of ID. Its y is the mean of the individual's records.
func (st *study) predictions(e *Estimates, d design, test []int) *frame.Frame {
	n := len(st.ids)
	sets := slices.Repeat([]string{string(pheno.Candidate)}, n)
	for _, r := range d.train {
		sets[st.individual[r]] = string(pheno.Train)
	}
	for _, r := range test {
		sets[st.individual[r]] = string(pheno.Test)
	}
	rows := slices.Concat(d.train, test)
	table := e.table(st.Settings, st.ids, sets, st.meanByIndividual(st.y, rows), st.meanByIndividual(d.adjust(st.y), rows))
	if e.ReliabilitySE != nil {
		table = table.With(frame.Reals(ReliabilitySE, e.ReliabilitySE))
	}
	if e.Probit != nil {
		table = table.With(st.probabilities(e.Probit, e.total(), d, rows)...)
	}
	return table.Take(geno.OrderOfNames(st.ids))
}

func (e *Estimates) table(s Settings, ids, sets []string, y, adjusted []float64) *frame.Frame {
	n := len(ids)
	return frame.New(
		frame.Texts(pheno.ID, ids), s.nameColumn(n), frame.Texts(pheno.SetColumn, sets),
		optional(Additive, e.Additive, n), optional(Dominance, e.Dominance, n), frame.Reals(Total, e.total()),
		optional(Reliability, e.Reliability, n), frame.Reals(pheno.Y, y), frame.Reals(YAdjusted, adjusted),
	)
}

// heldOut keeps a fold's own individuals.
func heldOut(predictions *frame.Frame, f fold) *frame.Frame {
	sets := predictions.Texts(pheno.SetColumn)
	held := predictions.Where(func(row int) bool { return sets[row] == string(pheno.Test) })
	return held.With(
		frame.Integers(Repeat, slices.Repeat([]float64{float64(f.repeat)}, held.Len())),
		frame.Texts(Fold, slices.Repeat([]string{f.name}, held.Len())),
	)
}

func (st *study) meanByIndividual(values []float64, rows []int) []float64 {
	sums, counts := make([]float64, len(st.ids)), make([]float64, len(st.ids))
	for _, r := range rows {
		if !math.IsNaN(values[r]) {
			sums[st.individual[r]] += values[r]
			counts[st.individual[r]]++
		}
	}
	for i, count := range counts {
		sums[i] /= count // null without a record
	}
	return sums
}

func (s Settings) nameColumn(rows int) frame.Column {
	return frame.Texts(MethodColumn, slices.Repeat([]string{s.Name}, rows))
}

func optional(name string, values []float64, n int) frame.Column {
	if values == nil {
		values = frame.Nulls(n)
	}
	return frame.Reals(name, values)
}

func (s Settings) variances(e *Estimates) *frame.Frame {
	if e.Variances == nil {
		return nil
	}
	table := frame.New(
		s.nameColumn(len(e.Variances)),
		frame.Texts("component", frame.Map(e.Variances, func(v Variance) string { return v.Component })),
		frame.Reals("estimate", frame.Map(e.Variances, func(v Variance) float64 { return v.Estimate })),
		frame.Reals("se", frame.Map(e.Variances, func(v Variance) float64 { return v.SE })),
	)
	if !slices.ContainsFunc(e.Variances, func(v Variance) bool { return v.ESS > 0 }) {
		return table
	}
	return table.With(
		frame.Reals("ess", frame.Map(e.Variances, func(v Variance) float64 { return cmp.Or(v.ESS, math.NaN()) })),
		frame.Reals("rhat", frame.Map(e.Variances, func(v Variance) float64 { return cmp.Or(v.RHat, math.NaN()) })),
	)
}

func (st *study) noteVariances(records int, e *Estimates) {
	parts := []string{fmt.Sprintf("%s: fitted %s to %d records", st.Name, st.Trait, records)}
	for _, v := range e.Variances {
		if v.Component == H2 || v.Component == D2 {
			parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%s %.3f ± %.3f", v.Component, v.Estimate, v.SE), " ± NaN"))
		}
	}
	st.report.Notef("%s", strings.Join(parts, ", "))
}
