package main

import (
	"cmp"
	"errors"
	"maps"
	"strconv"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/eval"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/pheno"
	"github.com/gsim/gsim/pkg/table"
)

var gainCommand = stage.Command{
	Name:     "gain",
	Summary:  "score a breeding scheme, generation by generation",
	Operands: "[GENOTYPES] [PHENOTYPES] [PREDICTIONS]",
	Details: `Gives each generation's gain and inbreeding since the oldest one, its genetic variance,
and the accuracy of what it is selected on. Summaries and reports take these like any scores.`,
	Examples: []string{"gsim-pop --preset mini | gsim-pheno | gsim-fit gblup | gsim-eval gain --by additive"},
	Flags: append(stage.CriterionFlags("give the accuracy of `COLUMN` of the phenotypes or predictions"),
		stage.Text("name", "call the scheme `NAME`, in the column method (default: scheme)"),
		stage.Switch("newest", "print the newest generation alone")),
	Makes: table.Scores,
	Run:   gain,
}

func gain(s *stage.Stage) error {
	set, err := s.Inputs(table.Options{Skip: []table.Kind{table.Relationships}}, table.Genotypes, table.Phenotypes)
	if err != nil {
		return err
	}
	m, records := set[table.Genotypes].Genotypes, set[table.Phenotypes]
	if !records.Frame.Has(pheno.TrueTotal, pheno.TrueAdditive) {
		return records.Fault(errors.New("gain is measured on true values, which only simulated records have; give those of gsim-pheno"))
	}
	var criterion []float64
	if s.IsSet("by") {
		if criterion, err = set.Values(s.Criterion(), m.IDs()); err != nil {
			return err
		}
	}
	scores, err := eval.Gain(cmp.Or(s.String("name"), "scheme"), m, records.Frame, criterion)
	if err != nil {
		return records.Fault(err)
	}
	if generations, newest := scores.Texts(pheno.Generation), strconv.Itoa(geno.GenerationsOf(m.Samples).Last); s.Bool("newest") {
		scores = scores.Where(func(row int) bool { return generations[row] == newest })
	}
	meta := set.Inherit(s.Step())
	labels := maps.Clone(meta.Labels)
	delete(labels, pheno.Generation)
	return s.Show(&table.Table{Kind: table.Scores, Meta: meta, Frame: eval.Labelled(scores, func(string) map[string]string { return labels })})
}
