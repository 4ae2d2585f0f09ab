package eval

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
)

// The columns of a summary, besides the labels, method, metric, se and n.
const (
	Mean  = "mean"
	SD    = "sd"
	Lower = "lower"
	Upper = "upper"
	Nulls = "nulls"
)

var errNoScores = errors.New("there are no scores to summarise")

// ReplicateLabels are the labels that a summary averages over by default.
var ReplicateLabels = []string{"replicate", "rep", "seed"}

// Labels returns the label columns of scores or of a summary.
func Labels(table *frame.Frame) *frame.Frame {
	own := []string{Method, Metric, Value, SE, N, Mean, SD, Lower, Upper, Nulls}
	return table.Without(func(name string) bool { return slices.Contains(own, strings.ToLower(name)) })
}

// Summarise averages tables of scores over their replicates: the values of the labels in over or, without
// such labels, the tables. It returns a row for each set of other labels, method and metric, with a 95% interval,
// and then each method's paired differences from the baseline, by default the first method.
func Summarise(tables []*frame.Frame, over []string, baseline string) (*frame.Frame, error) {
	scores := frame.Stack(tables...)
	values, err := scores.Numbers(Value)
	if err != nil {
		return nil, err
	}
	ownSEs, err := scores.Numbers(SE)
	if err != nil {
		return nil, err
	}
	methods, metrics := scores.Texts(Method), scores.Texts(Metric)
	if len(methods) == 0 {
		return nil, errNoScores
	}
	if baseline = cmp.Or(baseline, methods[0]); !slices.Contains(methods, baseline) {
		return nil, fmt.Errorf("no method is named %q; choose another baseline", baseline)
	}
	labels := Labels(scores).Without(func(name string) bool { return slices.Contains(over, name) })
	scenarios := frame.New(append(slices.Clone(labels.Columns), frame.Texts(Metric, metrics))...)
	scenario, _ := groupRows(scenarios)
	replicate := replicates(tables, scores, over)

	type cell struct {
		scenario int
		method   string
	}
	byReplicate, firsts := map[cell]map[int]int{}, []int(nil)
	for row, method := range methods {
		c := cell{scenario[row], method}
		if byReplicate[c] == nil {
			byReplicate[c], firsts = map[int]int{}, append(firsts, row)
		}
		if _, twice := byReplicate[c][replicate[row]]; twice {
			return nil, fmt.Errorf("%s of %s is there twice for one replicate and set of labels; give each file once, and label what tells them apart", metrics[row], method)
		}
		byReplicate[c][replicate[row]] = row
	}
	slices.SortStableFunc(firsts, func(a, b int) (order int) {
		for _, label := range labels.Columns {
			order = cmp.Or(order, CompareLabels(label.Text(a), label.Text(b)))
		}
		return order
	})

	var means, differences []summary
	for _, first := range firsts {
		var own, paired []float64
		base := byReplicate[cell{scenario[first], baseline}]
		for rep, row := range byReplicate[cell{scenario[first], methods[first]}] {
			own = append(own, values[row])
			if other, found := base[rep]; found {
				paired = append(paired, values[row]-values[other])
			}
		}
		means = append(means, summaryOf(first, "", own, ownSEs[first]))
		if d := summaryOf(first, baseline, paired, math.NaN()); methods[first] != baseline && d.n > 0 && len(own) > 1 {
			differences = append(differences, d)
		}
	}
	return summaryFrame(labels, methods, metrics, append(means, differences...)), nil
}

func replicates(tables []*frame.Frame, scores *frame.Frame, over []string) (replicate []int) {
	if named := scores.Without(func(name string) bool { return !slices.Contains(over, name) }); len(named.Columns) > 0 {
		replicate, _ = groupRows(named)
		return replicate
	}
	for t, table := range tables {
		replicate = append(replicate, slices.Repeat([]int{t}, table.Len())...)
	}
	return replicate
}

// CompareLabels orders numbers by value, and other text as names.
func CompareLabels(a, b string) int {
	x, isNumber := frame.ParseNumber(a)
	if y, too := frame.ParseNumber(b); isNumber && too && x != y {
		return cmp.Compare(x, y)
	}
	return geno.CompareNames(a, b)
}

type summary struct {
	row                 int // of the scores, for the labels
	baseline            string
	mean, sd, se, reach float64
	n, nulls            int
}

// summaryOf falls back on a lone replicate's own standard error.
func summaryOf(row int, baseline string, values []float64, ownSE float64) summary {
	// Sorting makes the sums independent of the order of the files.
	known := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(values), math.IsNaN)))
	s := summary{row: row, baseline: baseline, n: len(known), nulls: len(values) - len(known)}
	s.mean, s.sd = stat.MeanStdDev(known, nil)
	switch {
	case s.n > 1:
		s.se = s.sd / math.Sqrt(float64(s.n))
		s.reach = s.se * distuv.StudentsT{Sigma: 1, Nu: float64(s.n - 1)}.Quantile(0.975)
	case len(values) == 1:
		s.sd, s.se, s.reach = math.NaN(), ownSE, ownSE*distuv.UnitNormal.Quantile(0.975)
	default:
		s.sd, s.se, s.reach = math.NaN(), math.NaN(), math.NaN()
	}
	return s
}

func summaryFrame(labels *frame.Frame, methods, metrics []string, list []summary) *frame.Frame {
	rows := make([]int, len(list))
	for i, s := range list {
		rows[i] = s.row
	}
	return labels.Take(rows).With(
		frame.Texts(Method, frame.Map(list, func(s summary) string {
			if s.baseline != "" {
				return differenceName(methods[s.row], s.baseline)
			}
			return methods[s.row]
		})),
		frame.Texts(Metric, frame.Take(metrics, rows)),
		frame.Reals(Mean, frame.Map(list, func(s summary) float64 { return s.mean })),
		frame.Reals(SD, frame.Map(list, func(s summary) float64 { return s.sd })),
		frame.Reals(SE, frame.Map(list, func(s summary) float64 { return s.se })),
		frame.Reals(Lower, frame.Map(list, func(s summary) float64 { return s.mean - s.reach })),
		frame.Reals(Upper, frame.Map(list, func(s summary) float64 { return s.mean + s.reach })),
		frame.Integers(N, frame.Map(list, func(s summary) float64 { return float64(s.n) })),
		frame.Integers(Nulls, frame.Map(list, func(s summary) float64 { return float64(s.nulls) })),
	)
}

const minus = " - "

func differenceName(method, baseline string) string { return method + minus + baseline }

// IsDifference says whether a method's name stands for a paired difference of two.
func IsDifference(method string) bool { return strings.Contains(method, minus) }
