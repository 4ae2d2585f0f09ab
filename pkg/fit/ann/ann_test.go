package ann

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/forest"
	"github.com/gsim/gsim/pkg/fit/internal/fittest"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/trait"
)

func uniformInputs(seed uint64, inputs, n int) [][]float64 {
	random, columns := rng.New(seed).Rand(), make([][]float64, inputs)
	for k := range inputs * n {
		columns[k/n] = append(columns[k/n], 2*random.Float64()-1)
	}
	return columns
}

func TestJacobianMatchesFiniteDifferences(t *testing.T) {
	const n, h = 30, 1e-6
	inputs, y, net := uniformInputs(1, 11, n), make([]float64, n), newNetwork(3, 11, n, rng.New(2).Rand())
	activations, errors := net.forward(inputs, y)
	lin := net.newLinearisation(n)
	gradient := lin.update(net, inputs, activations, errors)
	column := func(w int) []float64 { return lin.jacobians[w/13].Column(w % 13) }
	for w, weight := range net.weights {
		net.weights[w] = weight + h
		_, above := net.forward(inputs, y)
		net.weights[w] = weight - h
		_, below := net.forward(inputs, y)
		net.weights[w] = weight
		floats.Sub(above, below)
		if floats.Scale(1/(2*h), above); !floats.EqualApprox(above, column(w), 1e-8) || math.Abs(gradient[w]-floats.Dot(above, errors)) > 1e-7 {
			t.Fatalf("weight %d: derivatives %.4f, want %.4f", w, column(w), above)
		}
		for other := range net.weights {
			if got, want := lin.hessian.At(w, other), floats.Dot(column(w), column(other)); math.Abs(got-want) > 1e-12 {
				t.Fatalf("J'J has %g at %d, %d, want %g", got, w, other, want)
			}
		}
	}
}

func TestRecoversANonlinearFunction(t *testing.T) {
	const n = 400
	bump := func(x [][]float64) (y []float64) {
		for i := range n {
			y = append(y, 0.5*math.Tanh(3*x[0][i]+x[1][i]+1)-0.5*math.Tanh(3*x[0][i]-x[2][i]-1))
		}
		return y
	}
	inputs, fresh, random := uniformInputs(1, 6, n), uniformInputs(2, 6, n), rng.New(3).Rand()
	net := newNetwork(2, 6, n, random)
	o := net.train(inputs, frame.Map(bump(inputs), func(y float64) float64 { return y + 0.05*random.NormFloat64() }), DefaultEpochs, progress.Reporter{})
	_, errors := net.forward(fresh, bump(fresh))
	if rms := math.Sqrt(squares(errors) / n); !o.converged || rms > 0.02 || o.effective > 16 {
		t.Errorf("error %.3f on new inputs after %+v", rms, o)
	}
}

func TestOnlyImportanceOfTheSameRecordsIsUsed(t *testing.T) {
	herd, small := fittest.Simulate(t, 200, 300, trait.Options{}), forest.Method{Trees: 30}
	run := func(importance *fit.Importance) (total []float64, used bool) {
		report := progress.Reporter{OnNote: func(line string) { used = used || strings.HasPrefix(line, "ranking") }}
		result, err := fit.Run(Method{Forest: small}, fit.Inputs{Markers: herd.Genotypes.Markers(), Importance: importance, Report: report}, herd.Records, fit.Settings{}, true)
		if err != nil {
			t.Fatal(err)
		}
		return fittest.Numbers(t, result.Predictions, "total"), used
	}
	want, _ := run(nil)
	if got, used := run(herd.Run(t, small, fit.Settings{}).Importance); !used || !slices.Equal(got, want) {
		t.Errorf("the forest's own importance: used %v, same predictions %v", used, slices.Equal(got, want))
	}
	everyone, otherTrait := herd, herd
	everyone.Records = herd.Records.Without(func(name string) bool { return name == "set" })
	otherTrait.Records = herd.Records.With(frame.Reals("y", fittest.Numbers(t, herd.Records, "true_total")))
	for _, leaky := range []fittest.Herd{everyone, otherTrait} {
		if got, used := run(leaky.Run(t, small, fit.Settings{}).Importance); used || !slices.Equal(got, want) {
			t.Error("an importance of other records reached the network")
		}
	}
}

func TestAnyMethodsPromises(t *testing.T) {
	fittest.CheckPromises(t, Method{Top: 5, Forest: forest.Method{Trees: 50}})
}

func Example() {
	genotypes := testkit.Genotypes(1, 300, 100, 0)
	y := make([]float64, 300)
	for i := range y {
		y[i] = math.Tanh(float64(genotypes.Calls[10].State(i) - genotypes.Calls[70].State(i)))
	}
	records := frame.New(frame.Texts("id", genotypes.IDs()), frame.Reals("y", y))
	result, _ := fit.Run(Method{Top: 4}, fit.Inputs{Markers: genotypes.Markers()}, records, fit.Settings{Name: "ann"}, true)
	total, _ := result.Predictions.Numbers("total")
	fmt.Printf("%.2f\n", stat.Correlation(total, y, nil))
	// Output: 1.00
}
