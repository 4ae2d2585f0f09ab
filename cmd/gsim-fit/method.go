package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/table"
)

// method is what one method adds to the command that all of them share.
type method struct {
	name, summary, details string
	flags                  []cli.Flag
	sides                  []table.Kind // the tables that it makes besides predictions
	reads                  []table.Kind // the tables that it uses besides genotypes and phenotypes
	build                  func(*stage.Stage) (fit.Method, error)
}

func (m method) command() stage.Command {
	return stage.Command{
		Name: m.name, Summary: m.summary, Operands: "[FILE...]", Details: m.details,
		Examples: []string{
			"gsim-pop --preset mini -o geno.arrow",
			"gsim-pheno geno.arrow -o pheno.csv",
			"gsim-fit " + m.name + " geno.arrow pheno.csv --trait y --fixed sex | gsim-eval",
		},
		Flags: slices.Concat(m.flags, settingsFlags()),
		Makes: table.Predictions,
		Sides: append(slices.Clone(m.sides), table.Model),
		Run:   m.run,
	}
}

func (m method) run(s *stage.Stage) error {
	chosen, err := m.build(s)
	if err != nil {
		return stage.Misuse(err)
	}
	if err := checkFolds(s); err != nil {
		return err
	}
	set, err := s.Inputs(table.Options{Trait: s.String("trait")}, table.Phenotypes)
	if err != nil {
		return err
	}
	name := m.name
	if s.Bool("loo") {
		name += fit.LeaveOneOutSuffix
	}
	settings, err := chooseSettings(s, cmp.Or(s.String("name"), name), set[table.Predictions])
	if err != nil {
		return err
	}
	whole := slices.ContainsFunc(m.sides, func(kind table.Kind) bool { return s.IsSet(string(kind)) })
	result, err := fit.Run(chosen, inputs(s, set), set[table.Phenotypes].Frame, settings, whole)
	if errors.As(err, new(fit.RecordsError)) {
		return set[table.Phenotypes].Fault(err)
	}
	if err != nil {
		return err
	}
	meta := set.Inherit(s.Step())
	meta.Analysis = &result.Analysis
	meta.Runs = map[string]table.Run{settings.Name: {Step: meta.Step, From: append([]table.Kind{table.Genotypes, table.Phenotypes}, m.reads...)}}
	return s.Emit(set, tablesOf(result, meta)...)
}

func inputs(s *stage.Stage, set table.Set) fit.Inputs {
	in := fit.Inputs{Report: s.Report}
	if t := set[table.Genotypes]; t != nil {
		in.Markers = t.Genotypes.Markers()
	}
	if t := set[table.Relationships]; t != nil {
		in.Relationships = t.Relationships
	}
	if t := set[table.Importance]; t != nil {
		in.Importance = &fit.Importance{Table: t.Frame, Digest: t.Meta.Training}
	}
	return in
}

func tablesOf(result *fit.Result, meta table.Meta) (tables []*table.Table) {
	add := func(kind table.Kind, f *frame.Frame) {
		if f != nil {
			tables = append(tables, &table.Table{Kind: kind, Meta: meta, Frame: f})
		}
	}
	add(table.Predictions, result.Predictions)
	add(table.Effects, result.Effects)
	add(table.Variances, result.Variances)
	if result.Model != nil {
		tables = append(tables, table.FromModel(result.Model, meta))
	}
	if result.Importance != nil {
		meta.Training = result.Importance.Digest
		add(table.Importance, result.Importance.Table)
	}
	return tables
}
