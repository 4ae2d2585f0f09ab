package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/table"
)

var showCommand = stage.Command{
	Name:     "show",
	Summary:  "print a table, or describe tables",
	Operands: "[KIND] [FILE...]",
	Details:  "Prints the first table of its input, or the one of the given kind, as TSV.",
	Examples: []string{
		"gsim-pop --preset mini | gsim-pheno | gsim-fit gblup | gsim-eval show variances",
		"gsim-pop --preset mini | gsim-pheno | gsim-eval show --describe",
	},
	Flags: []cli.Flag{stage.Switch("describe", "print each table's size and metadata, not its rows"), stage.IDFlag()},
	Run:   show,
}

var selectCommand = stage.Command{
	Name:     "select",
	Summary:  "take one table out of a pipe",
	Operands: "KIND [FILE...]",
	Details: `Reads its input to the end and writes the table of that kind as one Arrow stream,
for another program. Several kinds, separated by commas, follow one another.`,
	Examples: []string{"gsim-pop --preset mini | gsim-pheno | gsim-eval select phenotypes --blind -o training.csv"},
	Flags:    []cli.Flag{stage.Switch("blind", "withhold the QTL, the true values and the test records"), stage.IDFlag()},
	Run:      selectTables,
}

func show(s *stage.Stage) error {
	var kinds []table.Kind
	if len(s.Operands) > 0 {
		if kind, err := table.ParseKind(s.Operands[0]); err == nil {
			kinds, s.Operands = []table.Kind{kind}, s.Operands[1:]
		} else if stage.IsBareWord(s.Operands[0]) {
			return stage.Misuse(err)
		}
	}
	tables, err := pick(s, kinds)
	if err != nil {
		return err
	}
	if !s.Bool("describe") {
		t, err := withhold(s, tables[0])
		if err != nil {
			return err
		}
		return s.Show(t)
	}
	if s.ToFile() {
		return stage.Misusef("--describe prints to standard output; drop -o")
	}
	return stage.Print(func(w io.Writer) error {
		for _, t := range tables {
			text, err := t.Describe()
			if err != nil {
				return err
			}
			fmt.Fprintln(w, text)
		}
		return nil
	})
}

func selectTables(s *stage.Stage) error {
	if len(s.Operands) == 0 {
		return stage.Misusef("name the kind of table to select, such as phenotypes")
	}
	var kinds []table.Kind
	for name := range strings.SplitSeq(s.Operands[0], ",") {
		kind, err := table.ParseKind(name)
		if err != nil {
			return stage.Misuse(err)
		}
		kinds = append(kinds, kind)
	}
	if s.Operands = s.Operands[1:]; s.ToFile() && len(kinds) > 1 {
		return stage.Misusef("a file holds one table; select one kind, or drop -o")
	}
	tables, err := pick(s, kinds)
	if err != nil {
		return err
	}
	for i, t := range tables {
		if tables[i], err = withhold(s, t); err != nil {
			return err
		}
	}
	return s.Deliver(tables...)
}

// withhold applies --blind, and leaves the QTL out of files that would pass them off as markers.
func withhold(s *stage.Stage, t *table.Table) (*table.Table, error) {
	if s.Bool("blind") || t.Kind == table.Genotypes && s.ToFile() && !table.KeepsRoles(s.String("output")) {
		return t.Blind()
	}
	return t, nil
}

// pick returns the input's tables of the given kinds or, for none, all of them.
func pick(s *stage.Stage, kinds []table.Kind) ([]*table.Table, error) {
	if kinds == nil {
		return s.Tables(table.Options{})
	}
	skip := slices.DeleteFunc(slices.Clone(bulky), func(kind table.Kind) bool { return slices.Contains(kinds, kind) })
	set, err := s.Inputs(table.Options{Skip: skip}, kinds...)
	if err != nil {
		return nil, err
	}
	tables := make([]*table.Table, len(kinds))
	for i, kind := range kinds {
		tables[i] = set[kind]
	}
	return tables, nil
}
