// Package report draws figures of gsim's tables, and gathers them in one self-contained HTML page.
package report

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Figure is a grid of panels under one legend.
type Figure struct {
	// Name picks the figure on the command line.
	Name, Caption string
	panels        []*plot.Plot
	columns       int
	legend        []string // the series, in the order of their styles
}

// Formats lists the endings that Write takes.
var Formats = []string{".svg", ".png", ".pdf"}

const (
	figureWidth  = 18 * vg.Centimeter // two columns of a journal
	panelHeight  = 6.5 * vg.Centimeter
	legendHeight = 0.6 * vg.Centimeter
	legendWidth  = figureWidth / 6
)

// Write draws the figure in the format of an ending.
func (f Figure) Write(w io.Writer, ending string) error {
	columns := min(max(f.columns, 1), len(f.panels))
	grid := make([][]*plot.Plot, (len(f.panels)+columns-1)/columns)
	for r := range grid {
		grid[r] = make([]*plot.Plot, columns)
		copy(grid[r], f.panels[r*columns:])
	}
	top := legendHeight * vg.Length((len(f.legend)+5)/6)
	height := top + panelHeight*vg.Length(len(grid))
	var canvas vg.CanvasWriterTo
	switch ending {
	case ".svg":
		canvas = vgsvg.New(figureWidth, height)
	case ".pdf":
		canvas = vgpdf.New(figureWidth, height)
	case ".png":
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(figureWidth, height), vgimg.UseDPI(300))}
	default:
		return fmt.Errorf("a figure cannot be written as %s", ending)
	}
	page := draw.New(canvas)
	f.drawLegend(page)
	gap := 4 * vg.Millimeter
	tiles := plot.Align(grid, draw.Tiles{Rows: len(grid), Cols: columns, PadX: gap, PadY: gap, PadTop: top + gap/2, PadRight: gap}, page)
	for i, panel := range f.panels {
		panel.Draw(tiles[i/columns][i%columns])
	}
	_, err := canvas.WriteTo(w)
	return err
}

func (f Figure) drawLegend(page draw.Canvas) {
	text := newPanel("", "", "").X.Label.TextStyle
	text.XAlign, text.YAlign = draw.XLeft, draw.YCenter
	for k, name := range f.legend {
		at := vg.Point{X: legendWidth*vg.Length(k%6) + 5*vg.Millimeter, Y: page.Max.Y - legendHeight*(vg.Length(k/6)+0.5)}
		page.DrawGlyph(style(k), at)
		page.FillText(text, at.Add(vg.Point{X: 2 * vg.Millimeter}), name)
	}
}

func newPanel(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	sans := func(size vg.Length) font.Font { return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size} }
	p.Title.TextStyle.Font = sans(9)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font, axis.Tick.Marker = sans(9), sans(8), plot.TickerFunc(roundTicks)
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 225}
	p.Add(grid)
	return p
}

// roundTicks steps by 1, 2 or 5 times a power of ten. The library's own ticks round their labels, so that 1.04 can read 1.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	const most = 6
	power := math.Floor(math.Log10((high - low) / most))
	step := math.Pow(10, power)
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > most {
			step *= factor
		}
	}
	digits := max(0, int(-math.Floor(math.Log10(step)+1e-9)))
	for k := math.Ceil(low / step); k*step <= high && len(ticks) <= most; k++ {
		ticks = append(ticks, plot.Tick{Value: k * step, Label: strconv.FormatFloat(float64(int64(k))*step, 'f', digits, 64)})
	}
	return ticks
}

// palette is that of Okabe and Ito, which people with colour blindness can tell apart. Shapes differ too.
var (
	palette = []color.RGBA{{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {86, 180, 233, 255}, {213, 94, 0, 255}, {0, 0, 0, 255}}
	shapes  = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}}
)

func style(series int) draw.GlyphStyle {
	return draw.GlyphStyle{Color: palette[series%len(palette)], Shape: shapes[series%len(shapes)], Radius: 2.4}
}

func dots(points plotter.XYs, series int, radius vg.Length) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: style(series).Color, Shape: draw.CircleGlyph{}, Radius: radius}}
}

func stroke(series int) draw.LineStyle { return draw.LineStyle{Color: style(series).Color, Width: 0.9} }
