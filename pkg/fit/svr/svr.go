// Package svr is ε-insensitive support vector regression with the radial kernel exp(-γ‖x - x'‖²).
// It minimises ½‖w‖² + C Σ max(0, |y - f(x)| - ε), as libsvm does.
package svr

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/fastmath"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/parallel"
)

// Auto is the Gamma that means one over the number of inputs.
const Auto = -1

// Method is support vector regression. Its zero value has the settings of Alves et al. (2020).
type Method struct {
	// Cost and Epsilon are in the trait's units, or in its SDs with Standardize.
	// By default they follow Cherkassky and Ma (2004).
	Cost, Epsilon *float64
	// Gamma is a number or Auto. If it is 0, cross-validation in the training set chooses it.
	Gamma float64
	// Standardize gives every input unit variance.
	Standardize bool
	// Dominance adds each marker's dominance code to the inputs.
	Dominance bool
}

// Abilities implements fit.Method.
func (Method) Abilities() fit.Abilities { return fit.Abilities{} }

// Prepare implements fit.Method.
func (m Method) Prepare(in fit.Inputs) (fit.Learner, error) {
	if in.Markers == nil {
		return nil, fit.ErrNoMarkers
	}
	return learner{m, in.Markers}, nil
}

type learner struct {
	Method
	markers *geno.Markers
}

func (l learner) IDs() []string { return l.markers.IDs() }

func (l learner) Learn(t *fit.Training) (*fit.Estimates, error) {
	n := len(t.Y)
	if err := memory.Check(12*float64(n)*float64(n), fmt.Sprintf("a kernel of %d records", n)); err != nil {
		return nil, err
	}
	tallies := l.markers.Tallies(t.Individual)
	codes, err := l.code(tallies)
	if err != nil {
		return nil, err
	}
	y := fit.Adjust(t.Y, t.Fixed)
	scale := stat.StdDev(y, nil)
	floats.Scale(1/scale, y)

	// The first batch of other individuals shares the training set's product.
	batches := batchesOf(t.Others(l.markers.IDs()), n)
	first := codes.distances(l.markers.Calls(), l.markers.N(), t.Individual, batches[0], true, t.Report)
	p := l.problem(y, scale, first)
	m := &machine{codes: codes, gamma: l.Gamma}
	switch l.Gamma {
	case Auto:
		m.gamma = 1 / float64(codes.inputs())
	case 0:
		m.gamma = p.searchGamma(first, t)
	}
	s, converged := p.solve(first.kernel(n, m.gamma, nil), nil)
	if !converged {
		return nil, fmt.Errorf("the solver did not converge with a cost of %g; lower --cost", p.cost*scale)
	}
	m.weights, m.intercept = floats.ScaleTo(make([]float64, n), scale, s.beta), scale*s.intercept
	units := scale
	if l.Standardize {
		units = 1
	}
	t.Report.Notef("cost %.4g, epsilon %.4g, gamma %.4g; %d support vectors",
		p.cost*units, p.epsilon*units, m.gamma, floats.Count(func(b float64) bool { return b != 0 }, s.beta))

	total := make([]float64, l.markers.N())
	m.scoreTo(total, first, slices.Concat(t.Individual, batches[0]))
	for _, batch := range batches[1:] {
		m.scoreTo(total, codes.distances(l.markers.Calls(), l.markers.N(), t.Individual, batch, false, t.Report), batch)
	}
	e := &fit.Estimates{Total: total}
	if t.Save {
		e.Model = m.model(l.markers, t.Individual, tallies)
	}
	return e, nil
}

// problem settles C and ε, in SDs of the trait.
func (m Method) problem(y []float64, scale float64, d distances) problem {
	n := float64(len(y))
	p := problem{y: y, cost: 3} // max|mean ± 3 SD| of a centred trait
	if m.Standardize {
		scale = 1
	}
	if m.Cost != nil {
		p.cost = *m.Cost / scale
	}
	if m.Epsilon != nil {
		p.epsilon = *m.Epsilon / scale
	} else {
		p.epsilon = 3 * noise(y, d) * math.Sqrt(math.Log(n)/n)
	}
	return p
}

// noise estimates the residual SD from a regression on each record and its two nearest neighbours.
func noise(y []float64, d distances) float64 {
	const k = 3
	squares := make([]float64, len(y))
	parallel.For(len(y), func(i int) {
		nearest, far := [2]int{i, i}, [2]float64{math.Inf(1), math.Inf(1)}
		for j := range y {
			if distance := d.at(i, j); j != i && distance < far[0] {
				nearest, far = [2]int{j, nearest[0]}, [2]float64{distance, far[0]}
			} else if j != i && distance < far[1] {
				nearest[1], far[1] = j, distance
			}
		}
		squares[i] = fastmath.Square(y[i] - (y[i]+y[nearest[0]]+y[nearest[1]])/k)
	})
	freedom := k * math.Pow(float64(len(y)), 0.2)
	return math.Sqrt(stat.Mean(squares, nil) * freedom / (freedom - 1))
}

// machine is a fitted regression on the training individuals.
type machine struct {
	codes            codes
	gamma, intercept float64
	weights          []float64
}

// scoreTo predicts the individuals that the last rows of the distances belong to.
func (m *machine) scoreTo(total []float64, d distances, individuals []int) {
	first := len(d.own) - len(individuals)
	parallel.For(len(individuals), func(k int) {
		sum := m.intercept
		for r, weight := range m.weights {
			sum += weight * fastmath.Exp(-m.gamma*d.at(first+k, r))
		}
		total[individuals[k]] = sum
	})
}
