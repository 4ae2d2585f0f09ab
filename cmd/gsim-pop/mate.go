package main

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/mate"
	"github.com/gsim/gsim/pkg/table"
)

var mateCommand = stage.Command{
	Name:     "mate",
	Summary:  "plan the matings with the best expected progeny",
	Operands: "[GENOTYPES] [EFFECTS|MODEL] [PREDICTIONS]",
	Details: `Gives each dam the sire with whom the progeny's expected total genetic value, summed
over all matings, is greatest. The effects come from bayesr-d or gblup-d --inbreeding.`,
	Examples: []string{
		"gsim-pop --preset mini | gsim-pheno --d2 0.15 | gsim-fit gblup-d --inbreeding > herd.arrows",
		"gsim-pop mate herd.arrows --by additive --sires 10 --dams 100 --max-relationship 0.25 -o plan.tsv",
		"gsim-pop breed herd.arrows plan.tsv --litter 5 -o progeny.arrow",
	},
	Flags: append(selectionFlags(),
		stage.Int("max-per-sire", "give a sire at most `N` matings (default: the fewest that serve all dams)", 0, 1, geno.MaxSamples),
		stage.Float("max-relationship", "mate no two whose genomic relationship is above `X`", stage.NoDefault, -10, 10),
		stage.Switch("true-effects", "plan with the architecture's true effects, as a yardstick"),
	),
	Makes: table.Matings,
	Run:   plan,
}

func plan(s *stage.Stage) error {
	selection, err := chooseSelection(s)
	if err != nil {
		return err
	}
	set, err := s.Inputs(table.Options{NeedGenotypes: true}, table.Genotypes)
	if err != nil {
		return err
	}
	source, effects, err := chooseEffects(s, set)
	if err != nil {
		return err
	}
	m, parents, err := chooseParents(s, set, selection)
	if err != nil {
		return err
	}
	goal := mate.Goal{Lowest: s.Bool("lowest"), PerSire: s.Int("max-per-sire"), MaxRelationship: s.OptionalFloat("max-relationship")}
	if goal.Effects, goal.Calls, err = fit.AlignEffects(effects, &m, s.Report); err != nil {
		return source.Fault(err)
	}
	if !slices.ContainsFunc(goal.Effects.D, func(d float64) bool { return d != 0 }) {
		s.Report.Notef("the effects have no dominance, so it matters how often a sire is used, but not with whom")
	}
	matings, err := mate.Plan(&m, parents, goal, s.Report)
	if err != nil {
		return err
	}
	mean := func(column string) float64 { return stat.Mean(matings.Columns[matings.Index(column)].Numbers, nil) }
	s.Report.Notef("%d matings: mean merit %.4g, mean inbreeding %.3f", matings.Len(), mean(mate.Merit), mean(mate.Inbreeding))
	return s.Emit(set, &table.Table{Kind: table.Matings, Meta: set.Inherit(s.Step()), Frame: matings})
}

// chooseEffects never takes the truth unasked, though it travels in the same pipe.
func chooseEffects(s *stage.Stage, set table.Set) (*table.Table, *frame.Frame, error) {
	switch t, model := set[table.Effects], set[table.Model]; {
	case s.Bool("true-effects") && set[table.Architecture] == nil:
		return nil, nil, s.Lacks(table.Architecture, set.List())
	case s.Bool("true-effects"):
		return set[table.Architecture], set.Frame(table.Architecture), nil
	case t != nil:
		rows, err := t.RowsOf(s.String("method"))
		return t, rows, err
	case model != nil && model.Model().About.Family == fit.LinearFamily:
		return model, model.Frame, nil
	case model != nil:
		return nil, nil, model.Fault(errors.New("this model has no marker effects; fit bayesr-d, or gblup-d --inbreeding"))
	}
	return nil, nil, s.Lacks(table.Effects, set.List())
}
