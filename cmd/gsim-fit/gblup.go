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
	return method{
		name:    name,
		summary: summary,
		details: "Uses the relationship matrices among its inputs, and computes from the genotypes\nthose that are not there.",
		flags:   []cli.Flag{stage.Switch("loo", "score each training individual without its own record, reusing the variances")},
		sides:   []table.Kind{table.Effects, table.Variances},
		reads:   []table.Kind{table.Relationships},
		build: func(s *stage.Stage) (fit.Method, error) {
			return gblup.Method{Dominance: dominance, Effects: s.IsSet(string(table.Effects))}, nil
		},
	}
}
