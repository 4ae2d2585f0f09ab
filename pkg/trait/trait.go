// Package trait simulates quantitative and threshold traits on genotypes, with the
// additive and dominance model of Alves et al. 2020.
//
// Every draw is keyed by the ID of its locus or individual, so the order of either changes
// nothing, and one seed gives fresh residuals to new individuals.
package trait

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/pheno"
	"github.com/gsim/gsim/pkg/progress"
)

// Simulate gives every individual a record, in order of ID, and returns the architecture that it used.
// It draws a new trait if given is nil. Otherwise it applies the given effects, base frequencies,
// mean, residual variance and thresholds, and rescales the effects only if o.H2 is set.
func Simulate(m *geno.Matrix, given *Architecture, o Options, report progress.Reporter) (*Architecture, *frame.Frame, error) {
	if err := o.Validate(); err != nil {
		return nil, nil, err
	}
	order, err := orderOfIDs(m.Samples)
	if err != nil {
		return nil, nil, err
	}
	sets, err := assignSets(m.Samples, o)
	if err != nil {
		return nil, nil, err
	}
	if given == nil {
		o.H2 = new(valueOr(o.H2, DefaultH2))
		given, err = drawArchitecture(m, o)
	} else {
		err = checkGiven(given, o)
	}
	if err != nil {
		return nil, nil, err
	}
	a, sites, err := settle(m, given, o, report)
	if err != nil {
		return nil, nil, err
	}
	noteVisible(sites, report)
	return a, a.records(m.Samples, geneticValues(sites, len(m.Samples)), sets, o).Take(order), nil
}

func orderOfIDs(samples []geno.Sample) ([]int, error) {
	if len(samples) == 0 {
		return nil, errors.New("the genotypes hold no individuals")
	}
	order := geno.OrderOfNames(each(samples, func(s geno.Sample) string { return s.ID }))
	for k, i := range order[1:] {
		if samples[i].ID == samples[order[k]].ID {
			return nil, fmt.Errorf("the genotypes have several individuals named %q; give each its own ID", samples[i].ID)
		}
	}
	return order, nil
}

// checkGiven refuses options that a given architecture would otherwise leave without effect.
func checkGiven(a *Architecture, o Options) error {
	switch {
	case o.describesDraws():
		return errors.New("the architecture supplies the QTL and their effects; leave it out, or drop --qtl, --distribution, --shape, --dominance-mean and --dominance-sd")
	case !slices.IsSorted(a.Thresholds) || !within(a.Mean, -math.MaxFloat64, math.MaxFloat64):
		return errors.New("the architecture is damaged: its thresholds must rise, and its mean be a number")
	case o.H2 == nil && (o.D2 != nil || o.Scale != ""):
		return errors.New("an architecture's effects are rescaled only with --h2; add it, or drop --d2 and --scale")
	case o.H2 == nil && !within(a.ResidualVariance, 0, math.MaxFloat64):
		return errors.New("the architecture has no residual variance, which only its .arrow form holds; give --h2")
	}
	return nil
}

// settle completes an architecture from the genotypes, and scales it if o.H2 is set.
func settle(m *geno.Matrix, raw *Architecture, o Options, report progress.Reporter) (*Architecture, []site, error) {
	sites, err := align(m, raw.QTL)
	if err != nil {
		return nil, nil, err
	}
	if valueOr(o.D2, 0) > 0 {
		if err := checkHeterozygotes(sites, report); err != nil {
			return nil, nil, err
		}
	}
	a := *raw
	if o.H2 != nil {
		if a.ResidualVariance, err = rescale(sites, len(m.Samples), *o.H2, o.D2, o.realised()); err != nil {
			return nil, nil, err
		}
	}
	a.QTL = each(sites, func(s site) QTL { return s.QTL })
	return &a, sites, nil
}

func noteVisible(sites []site, report progress.Reporter) {
	visible := 0
	for _, s := range sites {
		if s.visible {
			visible++
		}
	}
	if visible > 0 {
		report.Notef("%d QTL are markers, so fitters will see them; gsim-pop convert --qtl %[1]d draws QTL and hides them first", visible)
	}
}

// records adds residuals to genetic values, in the order of the samples.
func (a *Architecture) records(samples []geno.Sample, values []value, sets []pheno.Set, o Options) *frame.Frame {
	total := each(values, func(v value) float64 { return v.additive + v.dominance })
	y, sd := frame.Nulls(len(samples)), math.Sqrt(a.ResidualVariance)
	residuals := stream(o.Seed, "residuals").With(o.Population)
	for i, sample := range samples {
		if sets[i] != pheno.Candidate {
			y[i] = a.Mean + total[i] + sd*residuals.With(sample.ID).Rand().NormFloat64()
		}
	}
	records := frame.New(
		frame.Texts(pheno.ID, each(samples, func(s geno.Sample) string { return s.ID })),
		frame.Integers(pheno.Generation, each(samples, func(s geno.Sample) float64 { return float64(s.Generation) })),
		frame.Texts(pheno.Sex, each(samples, func(s geno.Sample) string { return string(s.Sex) })),
		pheno.SetsColumn(sets),
		frame.Reals(pheno.Y, y),
		frame.Reals(pheno.TrueAdditive, each(values, func(v value) float64 { return v.additive })),
		frame.Reals(pheno.TrueDominance, each(values, func(v value) float64 { return v.dominance })),
		frame.Reals(pheno.TrueTotal, total),
	)
	if len(a.Thresholds) > 0 {
		return classify(records, y, a.Thresholds)
	}
	return records
}
