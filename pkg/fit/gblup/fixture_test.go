package gblup_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/gblup"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
)

type problem struct {
	method   gblup.Method
	in       fit.Inputs
	records  *frame.Frame
	settings fit.Settings
}

// simulate gives a record to each listed individual. The noise includes effects of dominance and of pens.
func simulate(seed uint64, g *geno.Matrix, individuals []int, signal, noise float64) problem {
	r := rand.New(rand.NewPCG(seed, 1))
	normal := func(int) float64 { return r.NormFloat64() }
	values := make([]float64, len(g.Samples))
	for _, states := range testkit.States(g) {
		a, d := signal*normal(0), noise*normal(0)
		for i, state := range states {
			values[i] += (a*float64(state) + d*float64(state%2)) * math.Sqrt(2/float64(len(g.Loci)))
		}
	}
	pens := frame.Map(make([]int, 7), normal)
	var y, pen []float64
	for _, i := range individuals {
		k := r.IntN(len(pens))
		y, pen = append(y, values[i]+noise*(pens[k]+normal(0))), append(pen, float64(k))
	}
	return problem{in: fit.Inputs{Markers: g.Markers()}, records: frame.New(
		frame.Texts("id", frame.Take(g.IDs(), individuals)), frame.Reals("y", y), frame.Integers("pen", pen),
		frame.Reals("age", frame.Map(individuals, normal)),
		frame.Reals("w", frame.Map(individuals, func(int) float64 { return 0.5 + r.Float64() })),
		frame.Texts("sex", frame.Map(individuals, func(i int) string { return fmt.Sprint("s", i%2) })),
	)}
}

// cycle counts from 0 to period-1, over and over, for n values.
func cycle(n, period int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = i % period
	}
	return values
}

func (p problem) run(t *testing.T) (result *fit.Result, notes string) {
	t.Helper()
	p.in.Report.OnNote = func(line string) { notes += line + "\n" }
	result, err := fit.Run(p.method, p.in, p.records, p.settings, true)
	if err != nil {
		t.Fatal(err)
	}
	return result, notes
}

func (p problem) relationships(t *testing.T, kinds ...grm.Kind) *grm.Relationships {
	t.Helper()
	r, err := grm.Compute(p.in.Markers, kinds, grm.Options{}, progress.Reporter{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func numbers(f *frame.Frame, name string) []float64 { return f.Columns[f.Index(name)].Numbers }

func byKey(f *frame.Frame, key, name string) map[string]float64 {
	values := map[string]float64{}
	for row, text := range f.Texts(key) {
		values[text] = numbers(f, name)[row]
	}
	return values
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %g, want %g ± %g", what, got, want, tolerance)
	}
}
