package bayes

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/simd"
	"github.com/gsim/gsim/pkg/progress"
)

// The residual variance has BGLR's prior: scaled inverse χ², whose mode is half of the trait's variance.
const (
	priorDF   = 5
	priorR2   = 0.5
	refreshes = 100 // iterations after which the residual is recomputed, so that rounding cannot build up
)

// chain is the state of one Markov chain. Always, residual = y - X·fixed - genetic values.
type chain struct {
	*data
	key      rng.Key
	source   *rand.PCG
	random   *rand.Rand // draws from source
	y        []float64  // the trait, or the liabilities
	fixed    []float64
	effects  []effect
	residual vector
	variance float64 // of the residual
	// thresholds bound the classes of a threshold model, from -Inf to +Inf.
	thresholds []float64
	// wide holds the residual in float64 between sweeps.
	wide []float64
}

func newChain(d *data, key rng.Key) *chain {
	c := &chain{
		data: d, key: key, source: key.Source(), y: d.y, fixed: make([]float64, len(d.Fixed)),
		effects: make([]effect, len(d.markers)), residual: newVector(d.n), variance: 1 - priorR2,
	}
	c.random = rand.New(c.source)
	if d.Classes > 0 {
		c.startThresholds()
	}
	c.wide = slices.Clone(c.y)
	return c
}

func (c *chain) run(m Method, task progress.Task) *posterior {
	markers := m.Prior.start(c)
	defer markers.stop()
	kept := newPosterior(c)
	thin := max(1, min(m.Prior.thin(), (m.Iterations-*m.BurnIn)/minKept))
	for iteration := 1; iteration <= m.Iterations; iteration++ {
		c.iterate(markers)
		if iteration%refreshes == 0 {
			c.refresh()
		}
		if iteration > *m.BurnIn && (m.Iterations-iteration)%thin == 0 {
			kept.add(c)
		}
		task.Advance(1)
	}
	return kept
}

func (c *chain) iterate(markers sampler) {
	c.drawFixed()
	c.residual.copyFrom(c.wide)
	markers.sweep()
	c.residual.copyTo(c.wide)
	if c.Classes > 0 {
		c.drawLiabilities()
		c.drawWidths()
		return
	}
	prior := (priorDF + 2) * (1 - priorR2) * c.traitVariance
	c.variance = (floats.Dot(c.wide, c.wide) + prior) / chiSquared(c.random, float64(c.n+priorDF))
}

// drawFixed uses that the columns are orthonormal. Their prior is flat, except in a threshold model.
func (c *chain) drawFixed() {
	shrink := 1.0
	if c.Classes > 0 {
		shrink = 1 / (1 + c.ProbitPrecision())
	}
	for k, column := range c.Fixed {
		drawn := shrink*(floats.Dot(column, c.wide)+c.fixed[k]) + math.Sqrt(shrink*c.variance)*c.random.NormFloat64()
		c.moveFixed(k, drawn-c.fixed[k])
	}
}

func (c *chain) moveFixed(k int, step float64) {
	c.fixed[k] += step
	floats.AddScaled(c.wide, -step, c.Fixed[k])
}

// unexplained returns y less the fixed effects.
func (c *chain) unexplained() []float64 {
	rest := slices.Clone(c.y)
	for k, column := range c.Fixed {
		floats.AddScaled(rest, -c.fixed[k], column)
	}
	return rest
}

// refresh recomputes the residual from the effects.
func (c *chain) refresh() {
	c.sum(c.residual, c.records, func(_ *marker, e effect) effect { return e })
	floats.SubTo(c.wide, c.unexplained(), c.residual.copyTo(c.wide))
}

// sum sets out to the individuals' sums over markers of some part of the effects.
func (c *chain) sum(out vector, states coded.Packed, part func(*marker, effect) effect) vector {
	clear(out)
	var values simd.Values
	for j, e := range c.effects {
		if e != (effect{}) {
			m := &c.markers[j]
			values = m.values(part(m, e))
			simd.Add(out, states.Marker(j), &values)
		}
	}
	return out
}

func chiSquared(random *rand.Rand, df float64) float64 { return 2 * gamma(random, df/2) }

func gamma(random *rand.Rand, shape float64) float64 {
	return distuv.Gamma{Alpha: shape, Beta: 1, Src: random}.Rand()
}

// nonZero is 1 or 0, without a branch.
func nonZero(x float32) float32 {
	magnitude := math.Float32bits(x) << 1
	return float32(int32((magnitude | -magnitude) >> 31))
}
