package eval

import (
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
)

// Wide turns scores or a summary into a row for each method and set of labels, and a column for each metric that has values.
func Wide(scores *frame.Frame) *frame.Frame {
	keys := Labels(scores).With(frame.Texts(Method, scores.Texts(Method)))
	group, firsts := groupRows(keys)
	values := scores.Columns[max(scores.Index(Value), scores.Index(Mean))].Numbers
	wide := keys.Take(firsts)
	for row, metric := range scores.Texts(Metric) {
		if !wide.Has(metric) {
			wide = wide.With(frame.Reals(metric, frame.Nulls(len(firsts))))
		}
		wide.Columns[wide.Index(metric)].Numbers[group[row]] = values[row]
	}
	return wide.Without(func(name string) bool { return !keys.Has(name) && !known(wide.Columns[wide.Index(name)].Numbers) })
}

// IsWide says whether a table is what Wide makes of scores.
func IsWide(f *frame.Frame) bool {
	at := f.Index(Method)
	if at < 0 || f.Has(Metric) {
		return false
	}
	metrics := f.Columns[at+1:]
	return len(metrics) > 0 && !slices.ContainsFunc(metrics, func(c frame.Column) bool { return c.Type == frame.Text })
}

// Long undoes Wide, but for the standard errors and counts that it dropped.
func Long(wide *frame.Frame) *frame.Frame {
	keys, rows := wide.Index(Method)+1, wide.Len()
	var parts []*frame.Frame
	for _, metric := range wide.Columns[keys:] {
		parts = append(parts, frame.New(wide.Columns[:keys]...).With(frame.Texts(Metric, slices.Repeat([]string{metric.Name}, rows)),
			frame.Reals(Value, metric.Numbers), frame.Reals(SE, frame.Nulls(rows)), frame.Integers(N, frame.Nulls(rows))))
	}
	return frame.Stack(parts...)
}

// groupRows numbers the distinct rows of a frame as they first appear, and lists those first rows.
func groupRows(keys *frame.Frame) (group, firsts []int) {
	seen := map[string]int{}
	for row := range keys.Len() {
		key := strings.Join(frame.Map(keys.Columns, func(c frame.Column) string { return c.Text(row) }), "\x00")
		if _, found := seen[key]; !found {
			seen[key], firsts = len(firsts), append(firsts, row)
		}
		group = append(group, seen[key])
	}
	return group, firsts
}
