package main

import (
	"fmt"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/ann"
	"github.com/gsim/gsim/pkg/fit/forest"
	"github.com/gsim/gsim/pkg/fit/svr"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/table"
)

var forestMethod = method{
	name:    "rf",
	summary: "random forest, with permutation importance",
	details: "Training individuals get their out-of-bag prediction.",
	flags:   forestFlags(),
	sides:   []table.Kind{table.Importance, table.Variances},
	build:   func(s *stage.Stage) (fit.Method, error) { return chooseForest(s), nil },
}

func forestFlags() []cli.Flag {
	return []cli.Flag{
		stage.Int("trees", "grow `N` trees", forest.DefaultTrees, 1, 1_000_000),
		stage.Int("mtry", "try `N` markers at each node (default: the square root of their number)", 0, 1, geno.MaxLoci),
		stage.Int("node-size", "do not split a node of `N` records or fewer", forest.DefaultNodeSize, 1, geno.MaxSamples),
	}
}

func chooseForest(s *stage.Stage) forest.Method {
	return forest.Method{Trees: s.Int("trees"), MTry: s.Int("mtry"), NodeSize: s.Int("node-size")}
}

var svrMethod = method{
	name:    "svr",
	summary: "support vector regression with the radial kernel",
	details: `By default the cost and epsilon follow Cherkassky and Ma, and cross-validation in
the training set chooses gamma. For e1071's defaults, give
--standardize --cost 1 --epsilon 0.1 --gamma auto.`,
	flags: []cli.Flag{
		stage.Float("cost", "the `COST` of an error beyond epsilon", stage.NoDefault, 1e-9, 1e9),
		stage.Float("epsilon", "the `ERROR` that costs nothing", stage.NoDefault, 0, 1e9),
		stage.Text("gamma", "the kernel's `GAMMA`: a number, or auto for one over the number of inputs"),
		stage.Switch("standardize", "give the trait and every input unit variance"),
		stage.Switch("dominance", "add each marker's dominance code to the inputs"),
	},
	build: func(s *stage.Stage) (fit.Method, error) {
		m := svr.Method{Cost: s.OptionalFloat("cost"), Epsilon: s.OptionalFloat("epsilon"), Standardize: s.Bool("standardize"), Dominance: s.Bool("dominance")}
		switch text := s.String("gamma"); text {
		case "":
		case "auto":
			m.Gamma = svr.Auto
		default:
			if m.Gamma, _ = strconv.ParseFloat(text, 64); !(m.Gamma > 0 && m.Gamma < 1e9) {
				return nil, fmt.Errorf("--gamma takes auto or a positive number, not %q", text)
			}
		}
		return m, nil
	},
}

var annMethod = method{
	name:    "ann",
	summary: "a Bayesian-regularised network on the most important markers",
	details: "Uses the importance among its inputs if that came from the same training records,\nand grows a forest otherwise.",
	flags: append([]cli.Flag{
		stage.Int("neurons", "use `N` hidden neurons", ann.DefaultNeurons, 1, 1000),
		stage.Float("top", "use the `N` most important markers or, below 1, that share of them", ann.DefaultShare, 1e-9, geno.MaxLoci),
		stage.Int("epochs", "take at most `N` steps", ann.DefaultEpochs, 1, 1_000_000),
	}, forestFlags()...),
	build: func(s *stage.Stage) (fit.Method, error) {
		return ann.Method{Neurons: s.Int("neurons"), Top: s.Float64("top"), Epochs: s.Int("epochs"), Forest: chooseForest(s)}, nil
	},
}
