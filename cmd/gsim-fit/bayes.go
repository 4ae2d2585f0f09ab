package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/bayes"
	"github.com/gsim/gsim/pkg/table"
)

var (
	bayesBMethod = bayesVariant(method{
		name:    "bayesb",
		summary: "BayesB, with BGLR's priors",
		details: "A share of the markers has an effect, each with a variance of its own.",
		flags:   []cli.Flag{stage.Float("share", "fix the `SHARE` of markers with an effect (default: estimated)", stage.NoDefault, 1e-6, 1-1e-6)},
	}, bayes.B{}, func(s *stage.Stage) bayes.Prior { return bayes.B{Share: s.Float64("share")} })

	bayesRMethod = bayesVariant(method{
		name:    "bayesr",
		summary: "a sparse mixture of additive effects",
		details: "Each marker has no effect, a polygenic one, or that of a QTL of one of three sizes.",
	}, bayes.R{}, nil)

	bayesRDMethod = bayesVariant(method{
		name:    "bayesr-d",
		summary: "a sparse mixture of additive and dominance effects",
		details: "As bayesr, but a marker in the model has a dominance effect too, so that the two\nsignals help each other find the QTL.",
	}, bayes.R{Dominance: true}, nil)
)

// bayesVariant adds what the samplers share. adjust, unless it is nil, replaces the prior according to the flags.
func bayesVariant(m method, prior bayes.Prior, adjust func(*stage.Stage) bayes.Prior) method {
	const most = 1_000_000_000
	defaults := prior.Defaults()
	m.flags = append(m.flags,
		stage.Int("iterations", "run each chain for `N` iterations, with its burn-in", defaults.Iterations, 1, most),
		stage.Int("burn-in", "discard the first `N` iterations (default: a sixth)", -1, 0, most),
		stage.Int("chains", "run `N` chains, in parallel", defaults.Chains, 1, 256),
	)
	m.sides = []table.Kind{table.Effects, table.Variances}
	m.build = func(s *stage.Stage) (fit.Method, error) {
		chosen := bayes.Method{Prior: prior, Schedule: bayes.Schedule{Chains: s.Int("chains"), Iterations: s.Int("iterations")}}
		if adjust != nil {
			chosen.Prior = adjust(s)
		}
		if s.IsSet("burn-in") {
			chosen.BurnIn = new(s.Int("burn-in"))
		}
		return chosen.Settled()
	}
	return m
}
