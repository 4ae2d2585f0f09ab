package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/eval"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/table"
)

var summaryCommand = stage.Command{
	Name:     "summary",
	Summary:  "average scores over replicates",
	Operands: "[SCORES...]",
	Details: `Gathers scores by their labels into means, SDs and 95% intervals, and counts the
null ones. Rows such as "rf - gblup" hold paired differences.`,
	Examples: []string{
		"gsim-pop --preset mini --seed 1 | gsim-pheno | gsim-fit gblup | gsim-eval -o 1.arrow",
		"gsim-pop --preset mini --seed 2 | gsim-pheno | gsim-fit gblup | gsim-eval -o 2.arrow",
		"gsim-eval summary 1.arrow 2.arrow",
	},
	Flags: append(summaryFlags(), stage.Switch("wide", "print the means alone, with a column for each metric")),
	Makes: table.Summary,
	Run:   summarise,
}

func summaryFlags() []cli.Flag {
	return []cli.Flag{
		stage.List("over", "average over these `LABELS` (default: replicate, rep and seed)"),
		stage.Text("baseline", "compare each method with `METHOD` (default: the first)"),
	}
}

func summarise(s *stage.Stage) error {
	tables, err := s.Tables(table.Options{Skip: bulky})
	if err != nil {
		return err
	}
	scores, others := splitScores(tables)
	if scores == nil {
		return s.Lacks(table.Scores, others)
	}
	summary, err := summaryOf(s, scores)
	if err != nil {
		return err
	}
	if s.Bool("wide") {
		summary = eval.Wide(summary)
	}
	return s.Show(&table.Table{Kind: table.Summary, Meta: table.Meta{Step: s.Step()}, Frame: summary})
}

func splitScores(tables []*table.Table) (scores []*frame.Frame, others []*table.Table) {
	for _, t := range tables {
		if t.Kind == table.Scores {
			scores = append(scores, t.Frame)
		} else {
			others = append(others, t)
		}
	}
	return scores, others
}

func summaryOf(s *stage.Stage, scores []*frame.Frame) (*frame.Frame, error) {
	over := s.StringSlice("over")
	for _, label := range over {
		if !slices.ContainsFunc(scores, func(f *frame.Frame) bool { return slices.Contains(eval.Labels(f).Names(), label) }) {
			return nil, fmt.Errorf("--over: no scores have the label %q", label)
		}
	}
	if len(over) == 0 {
		over = eval.ReplicateLabels
	}
	return eval.Summarise(scores, over, s.String("baseline"))
}
