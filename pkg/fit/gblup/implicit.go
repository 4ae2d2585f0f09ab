package gblup

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/linalg"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// implicit is V = Σ θK + θe R, known only by its products. A genetic K is ZZ', with the divisor taken into Z.
type implicit struct {
	terms    []term         // the genetic ones first
	codes    [][][3]float32 // Z's, by kind, marker and state
	divisors []float64      // by kind
	records  *coded.Indexed
	r        []float64
	fixed    *lowRank
}

func newImplicit(markers *geno.Markers, kinds []grm.Kind, t *fit.Training) (_ *implicit, err error) {
	v := &implicit{r: inverseWeights(t), fixed: newLowRank(linalg.FromColumns(len(t.Y), t.Fixed...))}
	for _, kind := range kinds {
		columns, divisor, err := grm.Code(markers, kind, grm.Options{})
		if err != nil {
			return nil, err
		}
		codes := make([][3]float32, len(columns))
		for j := range codes {
			for state := range codes[j] {
				codes[j][state] = float32(columns[j].Values[state] / math.Sqrt(divisor))
			}
		}
		v.terms, v.codes, v.divisors = append(v.terms, term{name: string(kind)}), append(v.codes, codes), append(v.divisors, divisor)
	}
	for _, factor := range t.Random {
		v.terms = append(v.terms, term{name: factor.Name, level: factor.Level})
	}
	v.records = coded.Index(markers.Calls(), markers.N(), t.Individual)
	v.terms, err = estimable(v.terms, len(kinds), t, func(one term, x []float64) float64 {
		in := v.newBlock()
		in.setColumn(0, x)
		return floats.Norm(v.times(slices.IndexFunc(v.terms, func(other term) bool { return other.name == one.name }), in).column(0), 2)
	})
	return v, err
}

func (v *implicit) newBlock() block { return make(block, len(v.r)) }

// project takes the fixed effects out of x.
func (v *implicit) project(x block) block {
	v.fixed.subtract(x, x)
	return x
}

// multiply sets out = Vx.
func (v *implicit) multiply(out, x block, theta []float64) {
	if clear(out); floats.Sum(theta[:len(v.codes)]) > 0 {
		v.records.Multiply(out, x, func(j int, values *coded.ByState) {
			sums := *values
			clear(values[:])
			for kind, codes := range v.codes {
				along := collect(&codes[j], &sums)
				spread(values, &codes[j], &along, float32(theta[kind]))
			}
		})
	}
	for a := len(v.codes); a < len(v.terms); a++ {
		level := v.terms[a].level
		sums := make(block, slices.Max(level)+1)
		for i, l := range level {
			addStrip(&sums[l], 1, &x[i])
		}
		for i, l := range level {
			addStrip(&out[i], float32(theta[a]), &sums[l])
		}
	}
	for i, r := range v.r {
		addStrip(&out[i], float32(theta[len(v.terms)]*r), &x[i])
	}
}

// times returns Kx for one term or, past the last, Rx.
func (v *implicit) times(a int, x block) block {
	theta, out := make([]float64, len(v.terms)+1), v.newBlock()
	theta[a] = 1
	v.multiply(out, x, theta)
	return out
}

// toMarkers returns Z'x for one kind.
func (v *implicit) toMarkers(kind int, x block) block {
	out := make(block, len(v.codes[kind]))
	v.records.Multiply(nil, x, func(j int, sums *coded.ByState) { out[j] = collect(&v.codes[kind][j], sums) })
	return out
}

// fromMarkers returns Z·effects for one kind, in any individuals.
func (v *implicit) fromMarkers(kind int, individuals *coded.Indexed, effects block) block {
	out := make(block, individuals.N())
	individuals.Multiply(out, nil, func(j int, values *coded.ByState) { spread(values, &v.codes[kind][j], &effects[j], 1) })
	return out
}

func collect(codes *[3]float32, sums *coded.ByState) (along simd.Strip) {
	for k := range along {
		along[k] = codes[0]*sums[0][k] + codes[1]*sums[1][k] + codes[2]*sums[2][k]
	}
	return along
}

func spread(values *coded.ByState, codes *[3]float32, effects *simd.Strip, scale float32) {
	for state, code := range codes {
		addStrip(&values[state], scale*code, effects)
	}
}

func addStrip(to *simd.Strip, scale float32, x *simd.Strip) {
	for k, value := range x {
		to[k] += scale * value
	}
}
