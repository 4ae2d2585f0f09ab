package ann

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/frame"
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

// jacobianTo fills j with the derivative of each record's error by each weight of one neuron.
func jacobianTo(j *linalg.Matrix, neuron []float64, inputs [][]float64, active []float64) {
	slopes := frame.Map(active, func(a float64) float64 { return neuron[output] * (1 - a*a) })
	j.Fill(func(place int, column []float64) {
		switch place {
		case output:
			copy(column, active)
		case bias:
			copy(column, slopes)
		default:
			floats.MulTo(column, slopes, inputs[place-firstInput])
		}
	})
}

// linearisation holds J'J, with the scratch space that it is made in.
type linearisation struct {
	hessian   *linalg.Matrix
	jacobians []*linalg.Matrix   // a part of J for each neuron
	blocks    [][]*linalg.Matrix // [l][k] is the product of parts k <= l
}

func (net network) newLinearisation(records int) *linearisation {
	size, lin := firstInput+net.inputs, &linearisation{hessian: linalg.NewSymmetric(len(net.weights))}
	for l := range len(net.weights) / size {
		lin.jacobians, lin.blocks = append(lin.jacobians, linalg.New(records, size)), append(lin.blocks, nil)
		for range l + 1 {
			lin.blocks[l] = append(lin.blocks[l], linalg.NewSymmetric(size))
		}
	}
	return lin
}

// update computes J'J, and returns J'e. Two neurons' parts of J are the same inputs under other slopes,
// so their product is symmetric but for the output weights, and half of it is enough.
func (lin *linearisation) update(net network, inputs, activations [][]float64, errors []float64) (gradient []float64) {
	size, vectors := firstInput+net.inputs, linalg.FromColumns(len(errors), slices.Concat(activations, [][]float64{errors})...)
	edges := make([]*linalg.Matrix, len(activations))
	for l, jacobian := range lin.jacobians {
		jacobianTo(jacobian, net.weights[l*size:], inputs, activations[l])
		for k, block := range lin.blocks[l] {
			block.Zero()
			block.AddProduct(1, lin.jacobians[k], jacobian)
		}
		edges[l] = linalg.Product(jacobian, vectors)
		gradient = append(gradient, edges[l].Column(len(activations))...)
	}
	lin.hessian.Fill(func(weight int, column []float64) {
		l, place := weight/size, weight%size
		for k, block := range lin.blocks[l] {
			from, at := block, place
			if place == output {
				from, at = edges[k], l
			}
			part := column[k*size : min((k+1)*size, len(column))]
			for i := range part {
				part[i] = from.At(i, at)
			}
		}
	})
	return gradient
}
