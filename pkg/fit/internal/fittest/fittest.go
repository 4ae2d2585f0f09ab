// Package fittest holds the data and checks that the tests of every method share.
package fittest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/pop"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/table"
	"github.com/gsim/gsim/pkg/trait"
)

// Herd is genotypes with records.
type Herd struct {
	Genotypes    *geno.Matrix
	Records      *frame.Frame
	Architecture *trait.Architecture // nil for real data
	Report       progress.Reporter
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Simulate returns the mini preset with n training and n test animals.
func Simulate(t testing.TB, n, markers int, o trait.Options) (h Herd) {
	t.Helper()
	design, err := pop.Preset("mini")
	check(t, err)
	design.Markers.Count = markers
	design.Sample, err = design.ParseSample(fmt.Sprintf("G0:%d,G1:%d", n, n))
	check(t, err)
	h.Genotypes, err = pop.Simulate(design, 1, h.Report)
	check(t, err)
	h.Architecture, h.Records, err = trait.Simulate(h.Genotypes, nil, o, h.Report)
	check(t, err)
	return h
}

// Mice returns the real mice. It skips the test without them, and in a short run.
func Mice(t testing.TB) Herd {
	t.Helper()
	if testing.Short() {
		t.Skip("fits to the mice are too long for -short")
	}
	genotypes, err := table.Read(testkit.Reference(t, "data/mice/mice.bed"), table.Options{})
	check(t, err)
	records, err := table.Read(testkit.Reference(t, "data/mice/mice.csv"), table.Options{})
	check(t, err)
	return Herd{Genotypes: genotypes[0].Genotypes, Records: records[0].Frame}
}

// Run fits a method.
func (h Herd) Run(t testing.TB, method fit.Method, s fit.Settings) *fit.Result {
	t.Helper()
	result, err := fit.Run(method, fit.Inputs{Markers: h.Genotypes.Markers(), Report: h.Report}, h.Records, s, true)
	check(t, err)
	return result
}

// Numbers returns a column, which must be there.
func Numbers(t testing.TB, f *frame.Frame, column string) []float64 {
	t.Helper()
	_, err := f.Column(column)
	check(t, err)
	values, err := f.Numbers(column)
	check(t, err)
	return values
}

// Tested returns a column's values in the test set.
func Tested(t testing.TB, f *frame.Frame, column string) []float64 {
	t.Helper()
	sets := f.Texts("set")
	return Numbers(t, f.Where(func(row int) bool { return sets[row] == "test" }), column)
}

// Accuracy correlates a predicted with the true part, in the test set.
func (h Herd) Accuracy(t testing.TB, result *fit.Result, part string) float64 {
	t.Helper()
	return stat.Correlation(Tested(t, result.Predictions, part), Tested(t, h.Records, "true_"+part), nil)
}

// Variance returns one cell of the variances.
func Variance(t testing.TB, result *fit.Result, component, column string) float64 {
	t.Helper()
	return Numbers(t, result.Variances, column)[slices.Index(result.Variances.Texts("component"), component)]
}

// Beside returns a column of the predictions and of a file of another program's answers, for that file's individuals.
func Beside(t testing.TB, predictions *frame.Frame, file, column string) (got, want []float64) {
	t.Helper()
	expected, err := table.ReadFrame(testkit.Reference(t, "expected/"+file))
	check(t, err)
	ours, ids := Numbers(t, predictions, column), predictions.Texts("id")
	return frame.Map(expected.Texts("id"), func(id string) float64 { return ours[slices.Index(ids, id)] }), Numbers(t, expected, column)
}

// CheckPromises tests what every method promises, on genotypes with missing calls and markers that do not vary.
func CheckPromises(t *testing.T, method fit.Method) {
	t.Helper()
	const n, markers = 150, 200
	h := Herd{Genotypes: testkit.Genotypes(1, n, markers, 0.04)}
	copy(h.Genotypes.Calls[10:], geno.NewCalls(3, n))
	var err error
	_, h.Records, err = trait.Simulate(h.Genotypes, nil, trait.Options{QTL: 3, H2: new(0.8)}, h.Report)
	check(t, err)
	y, pens := slices.Clone(Numbers(t, h.Records, "y")), make([]string, n)
	for i := range y {
		y[i], pens[i] = y[i]+20*float64(i%2), fmt.Sprint("pen", i%2)
	}
	h.Records = h.Records.With(frame.Reals("y", y), frame.Texts("pen", pens))
	settings := fit.Settings{Analysis: fit.Analysis{Fixed: []string{"pen"}}}
	totals := func(h Herd, threads int) []float64 {
		return testkit.WithThreads(threads, func() []float64 { return Numbers(t, h.Run(t, method, settings).Predictions, "total") })
	}
	want := totals(h, 1)
	if r := stat.Correlation(want, Numbers(t, h.Records, "true_total"), nil); floats.HasNaN(want) || !(r > 0.4) || math.Abs(stat.Mean(want, nil)) > 0.5 {
		t.Errorf("%#v: predictions have the mean %g, and correlate %g with the truth", method, stat.Mean(want, nil), r)
	}

	random, other := rng.New(1).Rand(), h
	y = slices.Clone(y)
	for row, set := range h.Records.Texts("set") {
		if set == "test" {
			y[row] = 100 * random.Float64()
		}
	}
	other.Records = h.Records.With(frame.Reals("y", y)).Take(random.Perm(n))
	other.Genotypes = h.Genotypes.SelectSamples(random.Perm(n)).SelectLoci(random.Perm(markers))
	if !slices.Equal(totals(other, 3), want) {
		t.Errorf("%#v: predictions depend on the threads, the order of the inputs, or the test records", method)
	}
}
