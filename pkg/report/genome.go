package report

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/trait"
)

// Manhattan plots a column of a table of markers along the genome. The true QTL, which may be nil, get a panel below.
func Manhattan(name, title string, markers *frame.Frame, values []float64, qtl []trait.QTL) (Figure, error) {
	positions, err := markers.Numbers("pos")
	if err != nil {
		return Figure{}, err
	}
	chroms := markers.Texts("chrom")
	g := newGenome(chroms, positions)
	var alternating [2]plotter.XYs
	low, high := floats.Min(values), floats.Max(values)
	// A dot that would hide behind another is left out, which keeps the page small.
	drawn := map[[2]int]bool{}
	for j, value := range values {
		x := g.start[chroms[j]] + positions[j]
		if spot := [2]int{int(500 * x / g.length), int(120 * (value - low) / (high - low))}; !drawn[spot] && !math.IsNaN(x+value) {
			side := g.rank[chroms[j]] % 2
			alternating[side], drawn[spot] = append(alternating[side], plotter.XY{X: x, Y: value}), true
		}
	}
	panel := g.panel(title)
	panel.Add(dots(alternating[0], 0, 1), dots(alternating[1], 4, 1))
	f := Figure{Name: name, Caption: title + " along the genome.", panels: []*plot.Plot{panel}}
	if qtl != nil {
		f.Caption += " Below, the genetic variance at each true QTL."
		f.panels = append(f.panels, g.truth(qtl))
	}
	return f, nil
}

// genome lays chromosomes end to end.
type genome struct {
	start  map[string]float64
	rank   map[string]int
	ticks  plot.ConstantTicks
	length float64
}

func newGenome(chroms []string, positions []float64) genome {
	ends := map[string]float64{}
	for j, chrom := range chroms {
		if positions[j] > ends[chrom] {
			ends[chrom] = positions[j]
		}
	}
	g, names := genome{start: map[string]float64{}, rank: map[string]int{}}, distinct(chroms)
	slices.SortFunc(names, geno.CompareNames)
	for rank, name := range names {
		g.start[name], g.rank[name] = g.length, rank
		if g.length += ends[name] + 1; rank%(1+len(names)/32) == 0 {
			g.ticks = append(g.ticks, plot.Tick{Value: g.length - ends[name]/2, Label: name})
		}
	}
	return g
}

func (g genome) panel(title string) *plot.Plot {
	panel := newPanel("", "Chromosome", title)
	panel.X.Tick.Marker, panel.X.Min, panel.X.Max = g.ticks, 0, g.length
	return panel
}

func (g genome) truth(qtl []trait.QTL) *plot.Plot {
	stems := &plotter.YErrorBars{LineStyle: draw.LineStyle{Color: color.Gray{Y: 120}, Width: vg.Points(0.5)}}
	for _, q := range qtl {
		if start, shown := g.start[q.Chrom]; shown {
			h := 2 * q.Freq * (1 - q.Freq)
			if variance := h*q.Alpha*q.Alpha + h*h*q.D*q.D; variance > 0 {
				stems.XYs = append(stems.XYs, plotter.XY{X: start + float64(q.Pos), Y: variance})
				stems.YErrors = append(stems.YErrors, struct{ Low, High float64 }{Low: variance})
			}
		}
	}
	panel := g.panel("QTL variance (trait units²)")
	panel.Add(stems, dots(stems.XYs, 5, 1.4))
	return panel
}

// LDDecay plots the mean r² of allele counts against distance. It reports false without pairs of markers at known positions.
func LDDecay(markers *geno.Markers) (Figure, bool) {
	const anchors, perDoubling = 4000, 2
	loci, calls := markers.Loci(), markers.Calls()
	var sums, distances, counts [64 * perDoubling]float64
	for j := 0; j < len(loci); j += 1 + len(loci)/anchors {
		// Neighbours ever further apart cover all scales in few pairs.
		for k := j + 1; k < len(loci) && loci[k].Chrom == loci[j].Chrom; k += 1 + (k-j)/3 {
			distance := float64(loci[k].Pos - loci[j].Pos)
			if r2 := geno.R2(&calls[j], &calls[k], markers.N()); distance > 0 && !math.IsNaN(r2) {
				bin := int(perDoubling * math.Log2(distance))
				sums[bin], distances[bin], counts[bin] = sums[bin]+r2, distances[bin]+distance, counts[bin]+1
			}
		}
	}
	var curve plotter.XYs
	for bin, count := range counts {
		if count >= 30 {
			curve = append(curve, plotter.XY{X: distances[bin] / count / 1e3, Y: sums[bin] / count})
		}
	}
	panel := newPanel("", "Distance (kb)", "Mean r²")
	panel.X.Scale, panel.X.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
	panel.Add(&plotter.Line{XYs: curve, LineStyle: stroke(0)}, dots(curve, 0, 2))
	panel.Y.Min = 0
	return Figure{Name: "ld", Caption: "Linkage disequilibrium between markers, by their distance.", panels: []*plot.Plot{panel}}, len(curve) > 1
}
