package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/gsim/gsim/pkg/eval"
	"github.com/gsim/gsim/pkg/frame"
)

// metricTitles label the axes.
var metricTitles = map[string]string{
	"r_additive": "Additive accuracy (r)", "r_dominance": "Dominance accuracy (r)",
	"r_total": "Total genetic accuracy (r)", "r_phenotype": "Phenotype accuracy (r)",
	"mse_total": "MSE (trait units²)", "slope": "Slope of truth on prediction", "auc": "Area under the ROC curve",
	"gain": "Genetic gain (trait units)", "genetic_variance": "Genetic variance (trait units²)",
	"inbreeding": "Inbreeding (F)", "accuracy": "Accuracy of selection (r)",
}

// point is one row of a summary.
type point struct {
	labels      map[string]string
	method      string
	mean, upper float64
}

// scored is a summary's means, without its paired differences.
type scored struct {
	labels, methods, metrics []string // labels has only those that vary
	points                   map[string][]point
}

func readSummary(summary *frame.Frame) scored {
	s, labels := scored{points: map[string][]point{}}, eval.Labels(summary)
	for _, column := range labels.Columns {
		if len(distinct(column.AsTexts())) > 1 {
			s.labels = append(s.labels, column.Name)
		}
	}
	number := func(name string, row int) float64 { return summary.Columns[summary.Index(name)].Numbers[row] }
	for row, method := range summary.Texts(eval.Method) {
		p, metric := point{map[string]string{}, method, number(eval.Mean, row), number(eval.Upper, row)}, summary.Texts(eval.Metric)[row]
		if eval.IsDifference(method) || math.IsNaN(p.mean) {
			continue
		}
		for _, column := range labels.Columns {
			p.labels[column.Name] = column.Text(row)
		}
		s.methods, s.metrics, s.points[metric] = append(s.methods, method), append(s.metrics, metric), append(s.points[metric], p)
	}
	s.methods, s.metrics = distinct(s.methods), distinct(s.metrics)
	return s
}

// distinct keeps the first of each.
func distinct(values []string) (kept []string) {
	seen := map[string]bool{}
	for _, value := range values {
		if !seen[value] {
			kept, seen[value] = append(kept, value), true
		}
	}
	return kept
}

// scenario names a point by the given labels.
func (p point) scenario(labels []string, separator string) string {
	var parts []string
	for _, label := range labels {
		if value := p.labels[label]; value != "" {
			parts = append(parts, label+" = "+value)
		}
	}
	return strings.Join(parts, separator)
}

// Comparisons returns, for each metric of a summary, the methods side by side in each scenario.
func Comparisons(summary *frame.Frame) (figures []Figure) {
	const perPanel = 6
	s := readSummary(summary)
	for _, metric := range s.metrics {
		f := Figure{Name: metric, legend: s.methods, Caption: cmp.Or(metricTitles[metric], metric) + " of each method: means with 95% intervals."}
		scenarios := distinct(frame.Map(s.points[metric], func(p point) string { return p.scenario(s.labels, "\n") }))
		for shown := range slices.Chunk(scenarios, perPanel) {
			panel := newPanel("", "", cmp.Or(metricTitles[metric], metric))
			s.addSeries(panel, s.points[metric], false, func(p point, method int) (float64, bool) {
				at := slices.Index(shown, p.scenario(s.labels, "\n"))
				return float64(at) + 0.7*s.dodge(method), at >= 0
			})
			panel.NominalX(shown...)
			panel.X.Min, panel.X.Max = -0.5, float64(min(len(scenarios), perPanel))-0.5
			f.panels = append(f.panels, panel)
		}
		figures = append(figures, f.withOneScale())
	}
	return figures
}

// Trends returns, for each metric and each label with three or more numbers as values, a panel for each scenario.
func Trends(summary *frame.Frame) (figures []Figure) {
	s := readSummary(summary)
	for _, along := range s.labels {
		steps := slices.DeleteFunc(distinct(summary.Texts(along)), frame.IsMissing)
		slices.SortFunc(steps, eval.CompareLabels)
		var ticks plot.ConstantTicks
		for _, step := range steps {
			if x, numeric := frame.ParseNumber(step); numeric {
				ticks = append(ticks, plot.Tick{Value: x, Label: step})
			}
		}
		if len(ticks) < 3 || len(ticks) < len(steps) {
			continue
		}
		for _, metric := range s.metrics {
			if f := s.trend(metric, along, ticks); len(f.panels) > 0 {
				figures = append(figures, f)
			}
		}
	}
	return figures
}

func (s scored) trend(metric, along string, ticks plot.ConstantTicks) Figure {
	title, others := cmp.Or(metricTitles[metric], metric), slices.DeleteFunc(slices.Clone(s.labels), func(l string) bool { return l == along })
	f := Figure{Name: metric + "-by-" + along, legend: s.methods, columns: 2, Caption: title + " along " + along + ": means with 95% intervals."}
	for _, scenario := range distinct(frame.Map(s.points[metric], func(p point) string { return p.scenario(others, ", ") })) {
		points := slices.DeleteFunc(slices.Clone(s.points[metric]), func(p point) bool {
			return p.scenario(others, ", ") != scenario || frame.IsMissing(p.labels[along])
		})
		if len(distinct(frame.Map(points, func(p point) string { return p.labels[along] }))) < 3 {
			continue
		}
		panel := newPanel(scenario, along, title)
		s.addSeries(panel, points, true, func(p point, method int) (float64, bool) {
			x, shown := frame.ParseNumber(p.labels[along])
			return x + 0.06*(ticks[len(ticks)-1].Value-ticks[0].Value)*s.dodge(method), shown
		})
		if len(ticks) <= 8 {
			panel.X.Tick.Marker = ticks
		}
		f.panels = append(f.panels, panel)
	}
	return f.withOneScale()
}

// dodge moves a method aside, by less than ±0.5, so that intervals do not hide one another.
func (s scored) dodge(method int) float64 { return (float64(method)+0.5)/float64(len(s.methods)) - 0.5 }

// addSeries draws each method's points where place puts them, with their intervals.
func (s scored) addSeries(panel *plot.Plot, points []point, joined bool, place func(p point, method int) (x float64, shown bool)) {
	for k, method := range s.methods {
		bars := &plotter.YErrorBars{LineStyle: stroke(k), CapWidth: 3}
		for _, p := range points {
			if x, shown := place(p, k); shown && p.method == method {
				reach := p.upper - p.mean
				if math.IsNaN(reach) {
					reach = 0
				}
				bars.XYs, bars.YErrors = append(bars.XYs, plotter.XY{X: x, Y: p.mean}), append(bars.YErrors, struct{ Low, High float64 }{reach, reach})
			}
		}
		if bars.XYs == nil {
			continue
		}
		if panel.Add(bars, &plotter.Scatter{XYs: bars.XYs, GlyphStyle: style(k)}); joined {
			panel.Add(&plotter.Line{XYs: bars.XYs, LineStyle: stroke(k)})
		}
	}
}

// withOneScale gives the panels one vertical range, so that they can be compared.
func (f Figure) withOneScale() Figure {
	low, high := math.Inf(1), math.Inf(-1)
	for _, panel := range f.panels {
		low, high = min(low, panel.Y.Min), max(high, panel.Y.Max)
	}
	for _, panel := range f.panels {
		panel.Y.Min, panel.Y.Max = low, high
	}
	return f
}
