// Command gsim-fit predicts genetic values from markers.
package main

import (
	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/ann"
	"github.com/gsim/gsim/pkg/fit/forest"
	"github.com/gsim/gsim/pkg/fit/svr"
)

// methods lists every method that gsim-fit offers.
var methods = []method{gblupMethod, gblupDMethod, bayesBMethod, bayesRMethod, bayesRDMethod, forestMethod, svrMethod, annMethod}

// families lists what can be saved with --model.
var families = map[string]fit.Loader{
	fit.LinearFamily: fit.LoadLinear, forest.Family: forest.Load, svr.Family: svr.Load, ann.Family: ann.Load,
}

func main() {
	root := stage.Command{
		Name:    "gsim-fit",
		Summary: "predict genetic values from markers",
		Details: `Each method learns from the training records and predicts every genotyped
individual. In a pipe their results accumulate, and later methods inherit the
first one's trait, fixed effects and folds.`,
		Examples: []string{"gsim-pop --preset mini | gsim-pheno --d2 0.1 | gsim-fit gblup | gsim-fit gblup-d | gsim-eval"},
		Run: func(*stage.Stage) error {
			return stage.Misusef("name a method, such as gblup; gsim-fit --help lists them")
		},
	}
	for _, m := range methods {
		root.Subcommands = append(root.Subcommands, m.command())
	}
	root.Subcommands = append(root.Subcommands, predictCommand)
	stage.Main(root)
}
