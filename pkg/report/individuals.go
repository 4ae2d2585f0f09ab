package report

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/plotter"

	"github.com/gsim/gsim/pkg/eval"
	"github.com/gsim/gsim/pkg/grm"
)

// Scatters plots each method's test individuals against their true values or, without those, their adjusted records.
func Scatters(pairs []eval.Pairs) (Figure, bool) {
	const most = 1500 // dots in a panel
	f := Figure{Name: "predicted", Caption: "Predictions of the test individuals. The line is equality.", columns: 3}
	for _, p := range pairs {
		var points plotter.XYs
		for i := 0; i < len(p.Predicted); i += 1 + len(p.Predicted)/most {
			points = append(points, plotter.XY{X: p.Predicted[i], Y: p.Observed[i]})
		}
		if len(points) < 3 {
			continue
		}
		observed := "Adjusted phenotype"
		if p.True {
			observed = "True genetic value"
		}
		panel := newPanel(fmt.Sprintf("%s, r = %.2f", p.Method, stat.Correlation(p.Predicted, p.Observed, nil)), "Predicted genetic value", observed)
		equality := plotter.NewFunction(func(x float64) float64 { return x })
		equality.Samples, equality.Width = 2, 0.6
		panel.Add(dots(points, 0, 1), equality)
		f.panels = append(f.panels, panel)
	}
	return f.withOneScale(), f.panels != nil
}

// Relationships draws the distribution of each matrix's entries on and off the diagonal.
func Relationships(r *grm.Relationships) (Figure, bool) {
	const most = 3000 // individuals, taken evenly
	f := Figure{Name: "relationships", Caption: "Entries of the relationship matrices.", columns: 2}
	step := 1 + len(r.IDs)/most
	for _, kind := range r.Kinds() {
		var off, diagonal []float64
		for i := 0; i < len(r.IDs); i += step {
			diagonal = append(diagonal, r.Matrices[kind].At(i, i))
			for k := 0; k < i; k += step {
				off = append(off, r.Matrices[kind].At(i, k))
			}
		}
		if off != nil {
			f.addHistogram(off, "Off-diagonal, "+string(kind), "Pairs")
			f.addHistogram(diagonal, "Diagonal, "+string(kind), "Individuals")
		}
	}
	return f, f.panels != nil
}

func (f *Figure) addHistogram(values []float64, x, y string) {
	const bins = 60
	low, high := floats.Min(values), floats.Max(values)
	h := &plotter.Histogram{Width: math.Max(high-low, 1e-6) / bins, FillColor: palette[0], Bins: make([]plotter.HistogramBin, bins)}
	for b := range h.Bins {
		h.Bins[b].Min, h.Bins[b].Max = low+float64(b)*h.Width, low+float64(b+1)*h.Width
	}
	for _, value := range values {
		h.Bins[min(int((value-low)/h.Width), bins-1)].Weight += 100 / float64(len(values))
	}
	mean, sd := stat.MeanStdDev(values, nil)
	panel := newPanel(fmt.Sprintf("mean %.4f, SD %.4f, from %.3f to %.3f", mean, sd, low, high), x, y+" (%)")
	panel.Add(h)
	f.panels = append(f.panels, panel)
}
