// Command gsim-eval scores predictions, and shows or hands over the tables of a pipe.
package main

import (
	"maps"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/eval"
	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/table"
)

func main() {
	stage.Main(stage.Command{
		Name:     "gsim-eval",
		Summary:  "score predictions on the test set",
		Operands: "[PREDICTIONS...] [PHENOTYPES]",
		Details: `Prints TSV with a row for each method and metric; a terminal gets a row for each
method. Metrics against the truth need simulated phenotypes among the inputs.`,
		Examples: []string{
			"gsim-pop --preset mini | gsim-pheno | gsim-fit gblup | gsim-eval",
			"gsim-pop --preset mini | gsim-pheno | gsim-fit gblup | gsim-eval --label h2=0.3 -o scores.arrow",
		},
		Flags: []cli.Flag{
			stage.Switch("wide", "print a row for each method and a column for each metric"),
			stage.Switch("long", "print standard errors and counts on a terminal too"),
			stage.IDFlag(),
		},
		Makes:       table.Scores,
		Run:         score,
		Subcommands: []stage.Command{gainCommand, summaryCommand, reportCommand, showCommand, selectCommand},
	})
}

// bulky are the kinds that scoring passes over.
var bulky = []table.Kind{table.Genotypes, table.Relationships}

func score(s *stage.Stage) error {
	set, err := s.Inputs(table.Options{Skip: bulky, BareValues: true}, table.Predictions)
	if err != nil {
		return err
	}
	scores, err := scoresOf(s, set)
	if err != nil {
		return err
	}
	if s.Bool("wide") || s.ToTerminal() && !s.Bool("long") {
		scores.Frame = eval.Wide(scores.Frame)
	}
	return s.Show(scores)
}

func scoresOf(s *stage.Stage, set table.Set) (*table.Table, error) {
	predictions, records := set[table.Predictions], set.Frame(table.Phenotypes)
	scored := predictions.Frame
	if analysis := predictions.Meta.Analysis; analysis != nil && records != nil {
		var err error
		if scored, err = fit.WithObserved(scored, records, *analysis); err != nil {
			return nil, set[table.Phenotypes].Fault(err)
		}
	}
	scores, err := eval.Score(scored, records)
	if err != nil {
		return nil, predictions.Fault(err)
	}
	meta := set.Inherit(s.Step())
	labelsOf := func(method string) map[string]string {
		labels := maps.Clone(meta.Labels)
		maps.Copy(labels, predictions.Meta.Runs[method].Labels)
		maps.Copy(labels, s.Step().Labels)
		return labels
	}
	return &table.Table{Kind: table.Scores, Meta: meta, Frame: eval.Labelled(scores, labelsOf)}, nil
}
