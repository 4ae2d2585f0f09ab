package svr

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// tolerance is libsvm's: the most by which any pair may violate the optimality conditions.
const tolerance = 1e-3

// problem is the dual: minimise ½β'Kβ - y'β + ε Σ|β| over |β| <= C and Σβ = 0.
type problem struct {
	y             []float64
	cost, epsilon float64
}

type solution struct {
	beta      []float64
	intercept float64
	// gradient is Kβ - y, so a record's error is its gradient plus the intercept.
	gradient []float64
}

// solve moves one pair of weights at a time, chosen by the second-order rule of Fan, Chen and Lin (2005).
// Records that heldOut names, if it is not nil, keep a weight of zero.
func (p problem) solve(k kernel, heldOut func(record int) bool) (_ solution, converged bool) {
	n := len(p.y)
	s := solution{beta: make([]float64, n), gradient: floats.ScaleTo(make([]float64, n), -1, p.y)}
	// Raising β[i] changes the objective at the rate gradient[i] + up[i], and lowering it at minus
	// gradient[i] + down[i]. They are infinite where it cannot move.
	up, down := make([]float64, n), make([]float64, n)
	for i := range up {
		if up[i], down[i] = p.rates(0); heldOut != nil && heldOut(i) {
			up[i], down[i] = math.Inf(1), math.Inf(-1)
		}
	}
	i, lowest := advance(s.gradient, up, k[0], k[0], 0)
	for range max(1_000_000, 100*n) {
		j, highest := partner(s.gradient, down, k[i], lowest)
		if highest-lowest < tolerance {
			s.intercept = p.intercept(s, up, lowest, highest)
			return s, true
		}
		// Each weight stops at the next kink of the objective: zero, or its bound.
		ceiling, floor := p.cost, -p.cost
		if s.beta[i] < 0 {
			ceiling = 0
		}
		if s.beta[j] > 0 {
			floor = 0
		}
		step := min((s.gradient[j]+down[j]-lowest)/curvature(k[i][j]), ceiling-s.beta[i], s.beta[j]-floor)
		s.beta[i], s.beta[j] = ceiling-(ceiling-s.beta[i]-step), floor+(s.beta[j]-floor-step)
		up[i], down[i] = p.rates(s.beta[i])
		up[j], down[j] = p.rates(s.beta[j])
		i, lowest = advance(s.gradient, up, k[i], k[j], step)
	}
	return s, false
}

func (p problem) rates(beta float64) (up, down float64) {
	switch {
	case beta >= p.cost:
		return math.Inf(1), p.epsilon
	case beta <= -p.cost:
		return -p.epsilon, math.Inf(-1)
	case beta > 0:
		return p.epsilon, p.epsilon
	case beta < 0:
		return -p.epsilon, -p.epsilon
	}
	return p.epsilon, -p.epsilon
}

// curvature stays positive for duplicate individuals.
func curvature(similarity float32) float64 { return 2 + 1e-12 - 2*float64(similarity) }

// advance updates the gradient for a step, and finds the weight that is best to raise next.
func advance(gradient, up []float64, raised, lowered []float32, step float64) (best int, lowest float64) {
	up, raised, lowered = up[:len(gradient)], raised[:len(gradient)], lowered[:len(gradient)]
	lowest = math.Inf(1)
	for t, g := range gradient {
		g += step * (float64(raised[t]) - float64(lowered[t]))
		if gradient[t] = g; g+up[t] < lowest {
			best, lowest = t, g+up[t]
		}
	}
	return best, lowest
}

// partner finds the weight whose lowering gains most, and the highest rate of all.
func partner(gradient, down []float64, raised []float32, lowest float64) (best int, highest float64) {
	down, raised = down[:len(gradient)], raised[:len(gradient)]
	highest = math.Inf(-1)
	gain := 0.0
	for t, g := range gradient {
		rate := g + down[t]
		if rate > highest {
			highest = rate
		}
		if gap, c := rate-lowest, curvature(raised[t]); gap*math.Abs(gap) > gain*c {
			best, gain = t, gap*gap/c
		}
	}
	return best, highest
}

// intercept puts the records with free weights on the edge of the tube.
func (p problem) intercept(s solution, up []float64, lowest, highest float64) float64 {
	var sum, free float64
	for i, beta := range s.beta {
		if beta != 0 && math.Abs(beta) < p.cost {
			sum, free = sum+s.gradient[i]+up[i], free+1
		}
	}
	if free == 0 {
		return -(lowest + highest) / 2
	}
	return -sum / free
}
