// Package ann is a network with one hidden layer of tanh neurons, fitted by Levenberg-Marquardt with
// Bayesian regularisation (MacKay 1992) to the markers that a random forest finds most important.
package ann

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/forest"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/rng"
)

// The defaults of Alves et al. (2020), and brnn's limit on epochs.
const (
	DefaultNeurons = 2
	DefaultShare   = 0.01
	DefaultEpochs  = 1000
)

// Method is the network. A zero takes the default.
type Method struct {
	Neurons int
	Epochs  int
	// Top is the number of markers to use or, below 1, their share.
	Top float64
	// Forest ranks the markers, unless the inputs hold an importance of the same training records.
	Forest forest.Method
}

// Abilities implements fit.Method.
func (Method) Abilities() fit.Abilities { return fit.Abilities{} }

// Prepare implements fit.Method.
func (m Method) Prepare(in fit.Inputs) (fit.Learner, error) {
	ranker, err := m.Forest.Prepare(in)
	m.Neurons, m.Epochs, m.Top = cmp.Or(m.Neurons, DefaultNeurons), cmp.Or(m.Epochs, DefaultEpochs), cmp.Or(m.Top, DefaultShare)
	return learner{m, in, ranker}, err
}

type learner struct {
	Method
	in     fit.Inputs
	ranker fit.Learner
}

func (l learner) IDs() []string { return l.in.Markers.IDs() }

func (l learner) Learn(t *fit.Training) (*fit.Estimates, error) {
	markers, count := l.in.Markers, l.Top
	if count < 1 {
		count = max(1, math.Round(count*float64(len(markers.Loci()))))
	}
	count = min(count, float64(len(markers.Loci())))
	size := float64(l.Neurons) * (count + 2)
	if err := memory.Check(size*(12*float64(len(t.Y))+16*size), fmt.Sprintf("a network of %.0f weights", size)); err != nil {
		return nil, err
	}
	importance, err := l.importance(t)
	if err != nil {
		return nil, err
	}
	tallies := markers.Tallies(t.Individual)
	chosen := mostImportant(importance, tallies, int(count))
	if len(chosen) == 0 {
		return nil, fit.ErrNoVariation
	}

	// The trait and each input are mapped to [-1, 1] by their training range.
	y := fit.Adjust(t.Y, t.Fixed)
	f := &fitted{markers: chosen, middle: (floats.Max(y) + floats.Min(y)) / 2, reach: (floats.Max(y) - floats.Min(y)) / 2}
	inputs := make([][]float64, len(chosen))
	for k, j := range chosen {
		f.codes = append(f.codes, rangeCodes(tallies[j]))
		inputs[k] = frame.Map(t.Individual, func(i int) float64 { return f.codes[k][markers.Calls()[j].State(i)] })
	}
	y = frame.Map(y, func(value float64) float64 { return (value - f.middle) / f.reach })
	f.network = newNetwork(l.Neurons, len(inputs), len(y), rng.New(t.Seed, "ann").Rand())
	outcome := f.network.train(inputs, y, l.Epochs, t.Report)
	t.Report.Notef("%d markers, %d weights of which %.0f are effective, %d epochs", len(chosen), len(f.network.weights), outcome.effective, outcome.epochs)
	if !outcome.converged {
		t.Report.Notef("the network had not settled; raise --epochs")
	}
	return &fit.Estimates{Total: f.predict(markers.Calls(), markers.N()), Model: f.model(markers.Loci(), tallies)}, nil
}

func (l learner) importance(t *fit.Training) ([]float64, error) {
	if given, fits := l.in.Importance.For(l.in.Markers.Loci(), t); fits {
		t.Report.Notef("ranking markers by the given importance")
		return given, nil
	}
	if l.in.Importance != nil {
		t.Report.Notef("the given importance is not known to come from these training records and markers; growing a forest")
	}
	whole := *t
	whole.Whole, whole.Save = true, false
	grown, err := l.ranker.Learn(&whole)
	if err != nil {
		return nil, err
	}
	return grown.Importance, nil
}

// mostImportant returns up to count markers that vary, in genome order.
func mostImportant(importance []float64, tallies []geno.Tally, count int) (markers []int) {
	for j, tally := range tallies {
		if max(tally[0], tally[1], tally[2]) < tally.Called() {
			markers = append(markers, j)
		}
	}
	slices.SortStableFunc(markers, func(a, b int) int { return cmp.Compare(importance[b], importance[a]) })
	return slices.Sorted(slices.Values(markers[:min(count, len(markers))]))
}

// rangeCodes gives a missing call the training mean.
func rangeCodes(tally geno.Tally) (codes [4]float64) {
	low, high := 1-float64(min(tally[0], 1)), 1+float64(min(tally[2], 1))
	for state, count := range [4]float64{0, 1, 2, 2 * tally.Freq()} {
		codes[state] = 2*(count-low)/(high-low) - 1
	}
	return codes
}

// fitted is a network with the way in and out of it.
type fitted struct {
	markers       []int
	codes         [][4]float64
	network       network
	middle, reach float64
}

func (f *fitted) predict(calls []geno.Calls, n int) []float64 {
	total := slices.Repeat([]float64{f.middle}, n)
	for neuron := range f.network.neurons() {
		input := func(k int) coded.Column {
			column := coded.Column{Calls: calls[f.markers[k]]}
			floats.ScaleTo(column.Values[:], neuron[firstInput+k], f.codes[k][:])
			return column
		}
		for i, sum := range coded.Sum(len(f.markers), input, n) {
			total[i] += f.reach * neuron[output] * math.Tanh(neuron[bias]+sum)
		}
	}
	return total
}
