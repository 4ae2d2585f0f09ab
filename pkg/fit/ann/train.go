package ann

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/internal/linalg"
	"github.com/gsim/gsim/pkg/progress"
)

// brnn's settings.
const (
	firstDamping = 0.005
	leastDamping = 1e-20
	mostDamping  = 1e10
	leastChange  = 1e-3 // of the objective, three times running
	leastError   = 0.01
)

// trainer minimises F = β·Σe² + α·Σθ², and after each step sets α and β to their most probable values.
type trainer struct {
	net                  *network
	inputs               [][]float64
	y                    []float64
	alpha, beta, damping float64
	activations          [][]float64
	errors               []float64
	*linearisation
	factor, whitener *linalg.Matrix // scratch
	// cholesky is the latest factor of this hessian, with its ridge.
	cholesky *linalg.Cholesky
	ridge    float64
}

type outcome struct {
	epochs    int
	effective float64 // weights
	converged bool
}

func (net *network) train(inputs [][]float64, y []float64, epochs int, report progress.Reporter) (o outcome) {
	n, size := len(y), len(net.weights)
	t := &trainer{
		net: net, inputs: inputs, y: y, damping: firstDamping,
		linearisation: net.newLinearisation(n), factor: linalg.NewSymmetric(size),
	}
	t.activations, t.errors = net.forward(inputs, y)
	if t.weigh(float64(size)); t.beta <= 0 {
		t.beta = 1
	}
	task := report.Start("training the network", -1)
	defer task.Done()
	calm, last := 0, 0.0
	for !o.converged && o.epochs < epochs {
		o.epochs++
		objective, improved := t.step()
		if !improved {
			o.converged = true
			break
		}
		if effective, ok := t.effectiveWeights(); ok {
			o.effective = effective
			t.weigh(effective)
		}
		if calm++; math.Abs(objective-last) >= leastChange {
			calm = 0
		}
		last, o.converged = objective, calm == 3 || squares(t.errors) < leastError
		task.Advance(1)
	}
	return o
}

func squares(x []float64) float64 { return floats.Dot(x, x) }

// weigh shares the degrees of freedom between the weights and the errors.
func (t *trainer) weigh(effective float64) {
	t.alpha, t.beta = effective/(2*squares(t.net.weights)), (float64(len(t.y))-effective)/(2*squares(t.errors))
}

// step raises the damping until a Gauss-Newton step lowers the objective, and returns that objective.
func (t *trainer) step() (objective float64, improved bool) {
	gradient := t.update(*t.net, t.inputs, t.activations, t.errors)
	t.cholesky = nil
	floats.AddScaled(gradient, t.alpha/t.beta, t.net.weights)
	before := t.beta*squares(t.errors) + t.alpha*squares(t.net.weights)
	for ; t.damping <= mostDamping; t.damping *= 10 {
		// Damping that is lost beside α is left out, so that effectiveWeights can use the same factor.
		ridge := t.alpha / t.beta
		if t.damping > 1e-8*t.alpha {
			ridge += t.damping / 2 / t.beta
		}
		factor, ok := t.factorize(ridge)
		if !ok {
			continue
		}
		move := factor.Solve(gradient)
		trial := network{t.net.inputs, floats.SubTo(move, t.net.weights, move)}
		activations, errors := trial.forward(t.inputs, t.y)
		if objective = t.beta*squares(errors) + t.alpha*squares(trial.weights); objective < before {
			*t.net, t.activations, t.errors, t.damping = trial, activations, errors, max(t.damping/10, leastDamping)
			return objective, true
		}
	}
	return before, false
}

// factorize factors J'J + ridge·I.
func (t *trainer) factorize(ridge float64) (*linalg.Cholesky, bool) {
	if t.cholesky != nil && ridge == t.ridge {
		return t.cholesky, true
	}
	t.factor.CopyFrom(t.hessian)
	for i := range t.net.weights {
		t.factor.Set(i, i, t.hessian.At(i, i)+ridge)
	}
	cholesky, ok := linalg.Factorize(t.factor)
	if t.cholesky, t.ridge = cholesky, ridge; !ok {
		t.cholesky = nil
	}
	return cholesky, ok
}

// effectiveWeights counts those that the data determine: P - (α/β)·tr[(J'J + (α/β)·I)⁻¹].
func (t *trainer) effectiveWeights() (float64, bool) {
	ridge := t.alpha / t.beta
	factor, ok := t.factorize(ridge)
	if !ok {
		return 0, false
	}
	t.whitener = factor.Whitener(t.whitener)
	diagonal := make([]float64, len(t.net.weights))
	t.whitener.Columns(func(j int, column []float64) { diagonal[j] = squares(column[j:]) })
	effective := float64(len(diagonal)) - ridge*floats.Sum(diagonal)
	return effective, effective > 1e-9 && effective < float64(len(t.y))
}
