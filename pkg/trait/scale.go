package trait

import (
	"errors"
	"fmt"
	"math"

	"github.com/gsim/gsim/pkg/progress"
)

// rescale multiplies alpha and d so that their variances are h2 and d2, recovers a, and
// returns the residual variance that brings the total to 1. Without d2, both get the factor of alpha.
func rescale(sites []site, n int, h2 float64, d2 *float64, realised bool) (residual float64, err error) {
	additive, dominance := expectedVariances(sites)
	if realised {
		additive, dominance = realisedVariances(sites, n)
	}
	alphaFactor, ok := factor(additive, h2)
	if !ok {
		return 0, errors.New("the QTL give no additive variance to scale to --h2; use QTL that have effects and differ between the individuals")
	}
	dFactor := alphaFactor
	if d2 != nil {
		if dFactor, ok = factor(dominance, *d2); !ok {
			return 0, errors.New("the QTL give no dominance variance to scale to --d2; use QTL that have an effect d and differ between the individuals, or drop --d2")
		}
	}
	share := valueOr(d2, dFactor*dFactor*dominance)
	if !within(h2+share, 0, 1+rounding) {
		return 0, fmt.Errorf("at --h2 %g the architecture's dominance variance is %.3g, and the two add up to more than 1; lower --h2 or set --d2", h2, share)
	}
	for j := range sites {
		s := &sites[j]
		s.Alpha, s.D = s.Alpha*alphaFactor+0, s.D*dFactor+0 // adding 0 turns -0 into 0
		s.A = s.Alpha - s.alphaFromDominance()
	}
	return max(0, 1-h2-share), nil
}

// factor is what effects are multiplied by to take their variance to a target.
func factor(variance, target float64) (f float64, ok bool) {
	if target == 0 {
		return 0, true
	}
	f = math.Sqrt(target / variance)
	return f, f > 0 && !math.IsInf(f, 0)
}

// expectedVariances returns Σ2pqα² and Σ(2pqd)².
func expectedVariances(sites []site) (additive, dominance float64) {
	for _, s := range sites {
		het := 2 * s.Freq * (1 - s.Freq)
		additive += het * s.Alpha * s.Alpha
		dominance += het * het * s.D * s.D
	}
	return additive, dominance
}

func realisedVariances(sites []site, n int) (additive, dominance float64) {
	values := geneticValues(sites, n)
	_, additive = meanVariance(each(values, func(v value) float64 { return v.additive }))
	_, dominance = meanVariance(each(values, func(v value) float64 { return v.dominance }))
	return additive, dominance
}

// checkHeterozygotes guards a request for dominance variance. Between two homozygotes
// the dominance deviation is linear in the allele count, so it would pass for additive.
func checkHeterozygotes(sites []site, report progress.Reporter) error {
	var seen, expected float64
	for _, s := range sites {
		p := s.tally.Freq()
		seen += float64(s.tally[1])
		expected += 2 * p * (1 - p) * float64(s.tally.Called())
	}
	if seen == 0 {
		return errors.New("no individual is heterozygous at any QTL, as in inbred lines, and dominance acts only in heterozygotes; drop --d2")
	}
	if seen < expected/2 {
		report.Notef("the QTL have %.2g%% of the heterozygotes that random mating gives, so much of true_dominance will act as an additive effect", 100*seen/expected)
	}
	return nil
}
