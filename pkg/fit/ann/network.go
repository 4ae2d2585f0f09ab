package ann

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/internal/linalg"
)

// network is f(x) = Σ w·tanh(b + x'β). Its weights are w, b and β of one neuron after another.
type network struct {
	inputs  int
	weights []float64
}

// The places of a neuron's weights.
const (
	output = iota
	bias
	firstInput
)

func (net network) neurons() iter.Seq[[]float64] {
	return slices.Chunk(net.weights, firstInput+net.inputs)
}

// newNetwork starts as Nguyen and Widrow (1990) do, in brnn's version: the neurons' active regions are spread over the inputs.
func newNetwork(neurons, inputs, records int, random *rand.Rand) network {
	net := network{inputs, make([]float64, neurons*(firstInput+inputs))}
	for i := range net.weights {
		net.weights[i] = random.Float64() - 0.5
	}
	length, k := 0.7*math.Pow(float64(neurons), 1/float64(records)), 0
	for neuron := range net.neurons() {
		beta := neuron[firstInput:]
		floats.Scale(length/floats.Norm(beta, 2), beta)
		neuron[bias] = length * (float64(2*k-neurons+1) / float64(max(1, neurons-1))) * math.Copysign(1, beta[0])
		k++
	}
	return net
}

// forward returns each neuron's activations, and the errors f(x) - y. Inputs are columns.
func (net network) forward(inputs [][]float64, y []float64) (activations [][]float64, errors []float64) {
	errors = floats.ScaleTo(make([]float64, len(y)), -1, y)
	for neuron := range net.neurons() {
		active := slices.Repeat([]float64{neuron[bias]}, len(y))
		for k, column := range inputs {
			floats.AddScaled(active, neuron[firstInput+k], column)
		}
		for i, sum := range active {
			active[i] = math.Tanh(sum)
		}
		floats.AddScaled(errors, neuron[output], active)
		activations = append(activations, active)
	}
	return activations, errors
}

// jacobianTo fills j with the derivative of each record's error by each weight.
func (net network) jacobianTo(j *linalg.Matrix, inputs, activations [][]float64) {
	size := firstInput + net.inputs
	slopes := make([][]float64, len(activations))
	for k, active := range activations {
		for _, a := range active {
			slopes[k] = append(slopes[k], net.weights[k*size+output]*(1-a*a))
		}
	}
	j.Fill(func(weight int, column []float64) {
		switch k, place := weight/size, weight%size; place {
		case output:
			copy(column, activations[k])
		case bias:
			copy(column, slopes[k])
		default:
			floats.MulTo(column, slopes[k], inputs[place-firstInput])
		}
	})
}
