package main

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/table"
)

func settingsFlags() []cli.Flag {
	return []cli.Flag{
		stage.Text("trait", "predict `COLUMN` (default: y)"),
		stage.List("fixed", "fit these `COLUMNS` as fixed effects: text as factors, numbers as covariates"),
		stage.List("factor", "fit these `COLUMNS` as fixed factors, though their levels are numbers"),
		stage.List("random", "fit these `COLUMNS` as random factors"),
		stage.Text("weight", "weight each record by `COLUMN`"),
		stage.Switch("ordinal", "fit a threshold model to ordered classes"),
		stage.List("classes", "the trait's `LABELS`, from the lowest to the highest"),
		stage.MissingFlag(),
		stage.IDFlag(),
		stage.Int("cv", "cross-validate in `K` random folds", 0, 2, geno.MaxSamples),
		stage.Int("repeats", "cross-validate `N` times, with new folds", 0, 1, 1000),
		stage.Text("cv-by", "cross-validate by holding out each level of `COLUMN`; with --cv, levels are dealt into K folds"),
		stage.Text("name", "call this run `NAME` (default: the method)"),
	}
}

func checkFolds(s *stage.Stage) error {
	if s.IsSet("repeats") && !s.IsSet("cv") {
		return stage.Misusef("--repeats needs random folds; add --cv 5")
	}
	return nil
}

// chooseSettings reads the flags. Earlier predictions, which may be nil, fix the analysis.
func chooseSettings(s *stage.Stage, name string, earlier *table.Table) (fit.Settings, error) {
	settings := fit.Settings{
		Name: name, Random: s.StringSlice("random"), Weight: s.String("weight"), Ordinal: s.Bool("ordinal"), Seed: s.Seed(),
		LeaveOneOut: s.Bool("loo"), Save: s.IsSet(string(table.Model)),
		Analysis: fit.Analysis{
			Trait: s.String("trait"), Fixed: s.StringSlice("fixed"), Factors: s.StringSlice("factor"),
			Missing: s.StringSlice("missing"), Classes: s.StringSlice("classes"),
			CV: fit.CV{Folds: s.Int("cv"), Repeats: s.Int("repeats"), By: s.String("cv-by")},
		},
	}
	if s.IsSet("cv") {
		settings.CV.Seed = s.Seed()
	}
	if slices.Contains(earlier.Methods(), name) {
		return settings, table.RepeatedName(name)
	}
	if earlier == nil || earlier.Meta.Analysis == nil {
		return settings, nil
	}
	asked, fixed := flagsOf(settings.Analysis), flagsOf(*earlier.Meta.Analysis)
	for i, flag := range asked {
		if s.IsSet(flag.name) && !strings.EqualFold(flag.value, fixed[i].value) {
			return settings, stage.Misusef("--%s is %s, but the first fitter in the pipe fixed it as %s; drop the flag, or start another pipe",
				flag.name, flag.value, cmp.Or(fixed[i].value, "none"))
		}
	}
	settings.Analysis = *earlier.Meta.Analysis
	return settings, nil
}

type flagValue struct{ name, value string }

// flagsOf spells an analysis as the flags that ask for it.
func flagsOf(a fit.Analysis) []flagValue {
	anyOrder := func(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), ",") }
	count := func(n int) string {
		if n == 0 {
			return ""
		}
		return strconv.Itoa(n)
	}
	return []flagValue{
		{"trait", a.Trait}, {"fixed", anyOrder(a.Fixed)}, {"factor", anyOrder(a.Factors)},
		{"missing", anyOrder(a.Missing)}, {"classes", strings.Join(a.Classes, ",")},
		{"cv", count(a.CV.Folds)}, {"repeats", count(max(1, a.CV.Repeats))}, {"cv-by", a.CV.By},
	}
}
