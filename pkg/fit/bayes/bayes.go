// Package bayes regresses a trait on all markers by Gibbs sampling:
//
//	y = Xb + Σ (a_j · allele count + d_j · heterozygosity) + e
//
// One engine serves every method. They differ in their Prior on the marker effects alone.
package bayes

import (
	"cmp"
	"fmt"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/rng"
)

// Method is a Bayesian regression. A zero in Schedule takes the prior's default.
type Method struct {
	Prior Prior
	Schedule
}

// Schedule says how long to sample.
type Schedule struct {
	Chains     int
	Iterations int  // of each chain, with its burn-in
	BurnIn     *int // by default a sixth of the iterations
}

// Prior is a distribution of marker effects: B or R.
type Prior interface {
	// Defaults is the schedule that suits the prior.
	Defaults() Schedule
	// thin is the number of iterations from one kept sample to the next.
	thin() int
	dominance() bool
	start(c *chain) sampler
}

// sampler is a prior's part of one chain.
type sampler interface {
	// sweep draws each marker's effects once, then the prior's own parameters.
	sweep()
	stop()
}

// Abilities implements fit.Method.
func (Method) Abilities() fit.Abilities { return fit.Abilities{Ordinal: true} }

// minKept is the fewest iterations after the burn-in.
const minKept = 20

// Settled returns the method with its defaults filled in, or says what is wrong with it.
func (m Method) Settled() (Method, error) {
	defaults := m.Prior.Defaults()
	m.Chains, m.Iterations = cmp.Or(m.Chains, defaults.Chains), cmp.Or(m.Iterations, defaults.Iterations)
	if m.BurnIn == nil {
		m.BurnIn = new(m.Iterations / 6)
	}
	if m.Chains < 1 || *m.BurnIn < 0 || m.Iterations < *m.BurnIn+minKept {
		return m, fmt.Errorf("%d iterations with a burn-in of %d leave too few samples; --iterations must be at least %d more than --burn-in",
			m.Iterations, *m.BurnIn, minKept)
	}
	return m, nil
}

// Prepare implements fit.Method.
func (m Method) Prepare(in fit.Inputs) (fit.Learner, error) {
	if in.Markers == nil {
		return nil, fit.ErrNoMarkers
	}
	m, err := m.Settled()
	return learner{m, in.Markers}, err
}

type learner struct {
	Method
	markers *geno.Markers
}

func (l learner) IDs() []string { return l.markers.IDs() }

func (l learner) Learn(t *fit.Training) (*fit.Estimates, error) {
	data, err := newData(l.markers, t, l.Prior.dominance())
	if err != nil {
		return nil, err
	}
	task := t.Report.Start("sampling", l.Chains*l.Iterations)
	posteriors := make([]*posterior, l.Chains)
	parallel.For(l.Chains, func(k int) {
		posteriors[k] = newChain(data, rng.New(t.Seed, "bayes").At(k)).run(l.Method, task)
	})
	task.Done()
	return summarise(data, posteriors, t.Report), nil
}
