package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/gblup"
	"github.com/gsim/gsim/pkg/table"
)

var (
	gblupMethod  = gblupVariant("gblup", "additive GBLUP, with variances by REML", false)
	gblupDMethod = gblupVariant("gblup-d", "GBLUP with dominance deviations", true)
)

func gblupVariant(name, summary string, dominance bool) method {
	flags := []cli.Flag{
		stage.Choice("solver", "fit by the `SOLVER`", gblup.Auto, gblup.Auto, gblup.Exact, gblup.Iterative),
		stage.Switch("loo", "score each training individual without its own record, reusing the variances"),
	}
	if dominance {
		flags = append(flags, stage.Switch("inbreeding", "fit genomic inbreeding as a covariate, for directional dominance, and emit the marker effects"))
	}
	return method{
		name:    name,
		summary: summary,
		details: "Uses the relationship matrices among its inputs, and computes from the genotypes\nthose that are not there. Large data without matrices are fitted iteratively, in little\nmore memory than the genotypes take.",
		flags:   flags,
		sides:   []table.Kind{table.Effects, table.Variances},
		reads:   []table.Kind{table.Relationships},
		build: func(s *stage.Stage) (fit.Method, error) {
			return gblup.Method{
				Dominance: dominance, Solver: gblup.Solver(s.String("solver")),
				Inbreeding: s.Bool("inbreeding"), Effects: s.IsSet(string(table.Effects)) || s.Bool("inbreeding"),
			}, nil
		},
	}
}
