package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/table"
	"github.com/gsim/gsim/pkg/trait"
)

var mergeCommand = stage.Command{
	Name:     "merge",
	Summary:  "stack the records of several generations or files",
	Operands: "[PHENOTYPES...]",
	Details:  "Columns are matched by name. Records keep their sets, unless --test chooses anew.",
	Examples: []string{
		"gsim-pop --preset mini -o parents.arrow",
		"gsim-pheno parents.arrow --architecture qtl.arrow -o first.arrow",
		"gsim-pop breed parents.arrow | gsim-pheno - qtl.arrow -o second.arrow",
		"gsim-pheno merge first.arrow second.arrow --test none -o training.arrow",
	},
	Flags: []cli.Flag{stage.Text("test", "the new test `SET`: none, a share, a count, or generations such as G5"), stage.IDFlag()},
	Makes: table.Phenotypes,
	Run:   merge,
}

func merge(s *stage.Stage) error {
	test, err := trait.ParseTest(s.String("test"))
	if err != nil {
		return stage.Misuse(err)
	}
	tables, err := s.Tables(table.Options{})
	if err != nil {
		return err
	}
	if tables, err = table.MergeRecords(tables, s.Report); err != nil {
		return err
	}
	set, err := s.Gather(tables, table.Phenotypes)
	if err != nil {
		return err
	}
	records := set.Frame(table.Phenotypes)
	if s.IsSet("test") {
		if records, err = trait.Resplit(records, test, s.Seed()); err != nil {
			return set[table.Phenotypes].Fault(err)
		}
	}
	return s.Emit(set, &table.Table{Kind: table.Phenotypes, Meta: set.Inherit(s.Step()), Frame: records})
}
