package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/mate"
	"github.com/gsim/gsim/pkg/table"
)

// selectionFlags choose the parents, for breed and mate alike.
func selectionFlags() []cli.Flag {
	return append([]cli.Flag{
		stage.Int("sires", "choose `N` sires (default: all)", 0, 1, geno.MaxSamples),
		stage.Int("dams", "choose `N` dams (default: all)", 0, 1, geno.MaxSamples),
		stage.Int("parents", "choose `N` parents whatever their sex, each to serve as sire or dam", 0, 1, geno.MaxSamples),
		stage.Text("among", "choose among these `GENERATIONS`: all, G5 or G4-G5 (default: the newest)"),
		stage.Switch("lowest", "take low values for the best"),
	}, stage.CriterionFlags("choose the best by `COLUMN` of the phenotypes or predictions, such as y or additive (default: at random)")...)
}

// chooseSelection reads the flags that need no data.
func chooseSelection(s *stage.Stage) (mate.Selection, error) {
	selection := mate.Selection{Seed: s.Seed(), Sires: s.Int("sires"), Dams: s.Int("dams")}
	if s.IsSet("parents") {
		if s.IsSet("sires") || s.IsSet("dams") {
			return selection, stage.Misusef("--parents ignores sex; give it, or --sires and --dams")
		}
		selection.Sires, selection.Dams, selection.Sexless = s.Int("parents"), s.Int("parents"), true
	}
	if s.IsSet("by") && selection.Sires+selection.Dams == 0 {
		return selection, stage.Misusef("--by needs the number to choose; add --sires and --dams, or --parents")
	}
	switch among, ok := geno.ParseGenerations(s.String("among")); {
	case ok:
		selection.Among = &among
	case strings.EqualFold(s.String("among"), "all"):
		selection.Among = &geno.AllGenerations
	case s.IsSet("among"):
		return selection, stage.Misusef("--among is %q; give all, or generations such as G5 or G4-G5", s.String("among"))
	}
	return selection, nil
}

// chooseParents also returns the genotypes, with any sexes that only the records know.
func chooseParents(s *stage.Stage, set table.Set, selection mate.Selection) (m geno.Matrix, p mate.Parents, err error) {
	m = *set[table.Genotypes].Genotypes
	if records := set[table.Phenotypes]; records != nil && !selection.Sexless {
		if m.Samples, err = mate.WithSexes(m.Samples, records.Frame); err != nil {
			return m, p, records.Fault(err)
		}
	}
	if err := refuseIdleFiles(s, set); err != nil {
		return m, p, err
	}
	if s.IsSet("by") {
		if selection.Values, err = set.Values(s.Criterion(), m.IDs()); err != nil {
			return m, p, err
		}
		if s.Bool("lowest") {
			selection.Values = frame.Map(selection.Values, func(x float64) float64 { return -x })
		}
	}
	p, err = selection.Choose(m.Samples, s.Report)
	return m, p, err
}

// refuseIdleFiles keeps a forgotten --by, or matings that were taken for records, from giving random parents in silence.
func refuseIdleFiles(s *stage.Stage, set table.Set) error {
	for _, t := range []*table.Table{set[table.Phenotypes], set[table.Predictions]} {
		if t == nil || s.IsSet("by") || t.Source == set[table.Genotypes].Source || t.Source == table.StandardInput {
			continue
		}
		if t.Frame.Has(mate.Sire, mate.Dam) && !t.Frame.Has("sex") {
			return t.Fault(fmt.Errorf("it has a column of IDs, so it is taken for records; matings have only %s, %s and %s", mate.Sire, mate.Dam, mate.Litter))
		}
		if t.Kind == table.Predictions || !t.Frame.Has("sex") {
			return stage.Misusef("%s would not be used; name the column to select on with --by, or leave the file out", t.Source)
		}
	}
	return nil
}
