package gblup

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/fastmath"
)

// probes are records simulated from the model, by which traces and errors are estimated.
type probes struct {
	parts   []block // one for each term and the residual, at θ = 1
	effects block   // the markers' additive ones, behind the first part
}

// drawProbes uses random signs, which give traces with less noise than normal draws do.
func (v *implicit) drawProbes(random *rand.Rand) (p probes) {
	for a, term := range v.terms {
		if a < len(v.codes) {
			effects := signs(len(v.codes[a]), random)
			if p.parts = append(p.parts, v.fromMarkers(a, v.records, effects)); a == 0 {
				p.effects = effects
			}
			continue
		}
		part, levels := v.newBlock(), signs(slices.Max(term.level)+1, random)
		for i, l := range term.level {
			part[i] = levels[l]
		}
		p.parts = append(p.parts, part)
	}
	residuals := v.newBlock()
	for i, row := range signs(len(v.r), random) {
		addStrip(&residuals[i], float32(math.Sqrt(v.r[i])), &row)
	}
	p.parts = append(p.parts, residuals)
	return p
}

// at returns records whose covariance is V.
func (p probes) at(theta []float64) block {
	sum := make(block, len(p.parts[0]))
	for a, part := range p.parts {
		sum.addScaled(sum, same(math.Sqrt(theta[a])), part)
	}
	return sum
}

func signs(rows int, random *rand.Rand) block {
	b := make(block, rows)
	for i := range b {
		coins := random.Uint32()
		for k := range b[i] {
			b[i][k] = float32(coins>>k&1)*2 - 1
		}
	}
	return b
}

// simulatedErrors measures how well the solver recovers what was simulated in its probes.
type simulatedErrors struct {
	*implicit
	groups []individuals // none if reliabilities are of no use
	// found and missed sum the squares of each individual's predicted additive value, and of its error.
	found, missed []float64
	// last is the last fixed effect, and lastSquares sums the squares of its estimates, which should be zero.
	last        []float64
	lastSquares float64
	probes      float64
}

type individuals struct {
	places []int
	*coded.Indexed
}

func newErrors(v *implicit, markers *geno.Markers, t *fit.Training) *simulatedErrors {
	e := &simulatedErrors{implicit: v, last: t.Fixed[len(t.Fixed)-1], found: make([]float64, markers.N()), missed: make([]float64, markers.N())}
	if t.Whole {
		e.groups = []individuals{{t.Individual, v.records}}
		if others := t.Others(markers.IDs()); len(others) > 0 {
			e.groups = append(e.groups, individuals{others, coded.Index(markers.Calls(), markers.N(), others)})
		}
	}
	return e
}

func (e *simulatedErrors) reset() {
	clear(e.found)
	clear(e.missed)
	e.lastSquares, e.probes = 0, 0
}

// explained returns what the random effects account for along the last fixed effect.
func (e *simulatedErrors) explained(theta []float64, solved block) (along byColumn) {
	image := e.newBlock()
	e.multiply(image, solved, theta)
	for k := range along {
		along[k] = floats.Dot(e.last, image.column(k))
	}
	return along
}

func (e *simulatedErrors) observe(p probes, theta []float64, solved block) {
	e.probes += width
	records := p.at(theta)
	for k, along := range e.explained(theta, solved) {
		e.lastSquares += fastmath.Square(floats.Dot(e.last, records.column(k)) - along)
	}
	if e.groups == nil {
		return
	}
	// Both are in units of σa, which the ratio does not need.
	estimated := make(block, len(p.effects))
	estimated.addScaled(estimated, same(math.Sqrt(theta[0])), e.toMarkers(0, solved))
	for _, group := range e.groups {
		truth, predicted := e.fromMarkers(0, group.Indexed, p.effects), e.fromMarkers(0, group.Indexed, estimated)
		for row, i := range group.places {
			for k, value := range &predicted[row] {
				e.found[i] += fastmath.Square(float64(value))
				e.missed[i] += fastmath.Square(float64(truth[row][k] - value))
			}
		}
	}
}

// reliabilities returns Var(â)/(Var(â) + PEV), with its Monte Carlo error.
func (e *simulatedErrors) reliabilities() (reliability, se []float64) {
	if e.groups == nil {
		return nil, nil
	}
	for i, found := range e.found {
		r := found / max(found+e.missed[i], math.SmallestNonzeroFloat64)
		reliability, se = append(reliability, r), append(se, 2*r*(1-r)/math.Sqrt(e.probes))
	}
	return reliability, se
}
