package gblup

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/gsim/gsim/pkg/internal/linalg"
	"github.com/gsim/gsim/pkg/progress"
)

// conjugate applies P = V⁻¹ - V⁻¹X(X'V⁻¹X)⁻¹X'V⁻¹, which inverts V among the vectors that are free of the fixed effects.
type conjugate struct {
	*implicit
	// residual and sketch make the preconditioner (θe R)⁻¹ - FF', at the θ that the fit started from.
	residual float64
	sketch   *lowRank
	task     progress.Task
}

// newConjugate builds Nyström's approximation Y(Ω'Y)⁻¹Y' of K = V - θe R from Y = KΩ, and inverts it with θe R added
// by Woodbury's identity. That takes out the largest eigenvalues, which family structure makes very large.
func newConjugate(v *implicit, theta []float64, random *rand.Rand, task progress.Task) *conjugate {
	const blocks = 12 // whose 192 columns save about a third of the steps on 100,000 cattle
	n, e := len(v.r), len(v.terms)
	c := &conjugate{implicit: v, residual: theta[e], task: task}
	withoutResidual := slices.Concat(theta[:e], []float64{0})
	omega, y := linalg.New(n, blocks*width), linalg.New(n, blocks*width)
	for b := range blocks {
		in, out := v.project(signs(n, random)), v.newBlock()
		v.multiply(out, in, withoutResidual)
		v.project(out)
		for i := range n {
			for k := range width {
				omega.Set(i, b*width+k, float64(in[i][k]))
				y.Set(i, b*width+k, float64(out[i][k]))
			}
		}
		task.Advance(1)
	}
	inner := linalg.NewSymmetric(blocks * width)
	inner.AddProduct(1, omega, y)
	// The ridge covers rounding, and a K of lower rank than the sketch.
	for k := range blocks * width {
		inner.Set(k, k, inner.At(k, k)*(1+1e-4))
	}
	for i, r := range v.r {
		for k := range blocks * width {
			omega.Set(i, k, y.At(i, k)/(c.residual*r))
		}
	}
	inner.AddProduct(1, omega, y)
	if factor, ok := linalg.Factorize(inner); ok {
		c.sketch = newLowRank(factor.Whiten(omega.Transposed()).Transposed())
	}
	return c
}

func (c *conjugate) precondition(z, r block) {
	clear(z)
	for i := range z {
		addStrip(&z[i], float32(1/(c.residual*c.r[i])), &r[i])
	}
	if c.sketch != nil {
		c.sketch.subtract(z, r)
	}
	c.project(z)
}

var errSlow = errors.New("the iterative solver did not converge, as with extreme weights or a trait without noise; use --solver exact")

// solve moves x to Pb by conjugate gradients, until each column's error e has e'Ve below a limit,
// which may depend on x'b. The preconditioned residual bounds that error. It returns the residual b - Vx.
func (c *conjugate) solve(x, b block, theta []float64, limit func(explained float64) float64) (block, error) {
	const mostSteps = 3000
	r, z, direction, image := c.newBlock(), c.newBlock(), c.newBlock(), c.newBlock()
	c.multiply(image, x, theta)
	r.addScaled(b, same(-1), image)
	c.project(r)
	var last byColumn
	for range mostSteps {
		c.precondition(z, r)
		size, explained, done := r.dot(z), x.dot(b), true
		for k := range size {
			done = done && size[k]*c.residual/min(c.residual, theta[len(c.terms)]) <= limit(explained[k])
		}
		if done {
			return r, nil
		}
		direction.addScaled(z, ratios(size, last, 1), direction)
		c.multiply(image, direction, theta)
		bend := direction.dot(c.project(image))
		x.addScaled(x, ratios(size, bend, 1), direction)
		r.addScaled(r, ratios(size, bend, -1), image)
		last = size
		c.task.Advance(1)
	}
	return nil, errSlow
}

// ratios leaves a column at rest once it has nothing more to gain.
func ratios(above, below byColumn, sign float64) (out byColumn) {
	for k := range out {
		if above[k] > 1e-20 && below[k] > 0 {
			out[k] = sign * above[k] / below[k]
		}
	}
	return out
}
