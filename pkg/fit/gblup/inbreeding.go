package gblup

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
)

// Depression names, among the variances, the change in the trait from no inbreeding to complete inbreeding.
const Depression = "inbreeding_depression"

// directional is the covariate of genomic inbreeding, F = 1 - Σh/Σ2pq. Fitting it gives the dominance effects
// a common mean μ = -b/Σ2pq, where D alone takes it to be zero.
type directional struct {
	// unit is the effects of d = 1 and a = 0 at every marker, and additive and dominance what they give each individual.
	unit                *fit.Effects
	additive, dominance []float64
	heterozygosity      float64 // Σ2pq
}

// newDirectional takes the individuals' places among the markers.
func newDirectional(markers *geno.Markers, places []int) *directional {
	tallies := markers.Tallies(geno.Span(0, markers.N()))
	d := &directional{unit: newEffects(markers, tallies, true)}
	for j, p := range d.unit.Freq {
		if tallies[j].Polymorphic() {
			d.unit.Alpha[j], d.unit.D[j], d.heterozygosity = 1-2*p, 1, d.heterozygosity+2*p*(1-p)
		}
	}
	additive, dominance := d.unit.Score(markers.Calls(), markers.N())
	d.additive, d.dominance = frame.Take(additive, places), frame.Take(dominance, places)
	return d
}

// learn fits the records with the covariate as their last fixed effect, and moves its part into the genetic values.
func (d *directional) learn(t *fit.Training, solve func(*fit.Training) (*fitted, error)) (*fitted, error) {
	if t.LeaveOneOut {
		return nil, errors.New("--loo cannot leave a record out of the inbreeding effect; use --cv")
	}
	covariate := floats.AddTo(make([]float64, len(t.Y)), frame.Take(d.additive, t.Individual), frame.Take(d.dominance, t.Individual))
	column := fit.Adjust(fit.Adjust(covariate, t.Fixed), t.Fixed)
	length := floats.Norm(column, 2)
	if !(length > 1e-9*d.heterozygosity) || len(t.Y) < len(t.Fixed)+3 {
		return nil, errors.New("the training individuals do not differ in inbreeding beyond the fixed effects, so its effect cannot be estimated; drop --inbreeding")
	}
	floats.Scale(1/length, column)
	extended := *t
	extended.Fixed = append(slices.Clip(t.Fixed), column)
	f, err := solve(&extended)
	if err != nil {
		return nil, err
	}
	mean := f.last / length
	floats.AddScaled(f.Additive, mean, d.additive)
	floats.AddScaled(f.Dominance, mean, d.dominance)
	if f.Effects != nil {
		floats.AddScaled(f.Effects.Alpha, mean, d.unit.Alpha)
		floats.AddScaled(f.Effects.D, mean, d.unit.D)
	}
	if f.Probit != nil {
		f.Probit.Fixed = f.Probit.Fixed[:len(t.Fixed)]
		for k, unit := range t.Fixed {
			f.Probit.Fixed[k] -= mean * floats.Dot(unit, covariate)
		}
	}
	f.Variances = append(f.Variances, fit.Variance{
		Component: Depression, Estimate: -mean * d.heterozygosity, SE: math.Sqrt(f.lastVariance) / length * d.heterozygosity,
	})
	return f, nil
}
