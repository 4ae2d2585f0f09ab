package fit_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/progress"
)

// spy is a method for the individuals a to h that records what it is shown.
type spy struct {
	plain  bool
	shown  []fit.Training
	notes  string
	result *fit.Result
}

func (s *spy) Abilities() fit.Abilities                { return fit.Abilities{Mixed: !s.plain, Ordinal: !s.plain} }
func (s *spy) Prepare(fit.Inputs) (fit.Learner, error) { return s, nil }
func (*spy) IDs() []string                             { return strings.Fields("a b c d e f g h") }

func (s *spy) Learn(t *fit.Training) (*fit.Estimates, error) {
	t.Report = progress.Reporter{}
	s.shown = append(s.shown, *t)
	return &fit.Estimates{Total: []float64{0, 1, 2, 3, 4, 5, 6, 7}}, nil
}

// run fits columns that are each written as a name and its values. A dash is missing.
func (s *spy) run(settings fit.Settings, columns ...string) (err error) {
	records := frame.New(frame.Texts("id", s.IDs()))
	for _, column := range columns {
		words := strings.Fields(column)
		records = records.With(frame.Texts(words[0], frame.Map(words[1:], func(w string) string { return strings.TrimSuffix(w, "-") })))
	}
	report := progress.Reporter{OnNote: func(line string) { s.notes += line + "\n" }}
	s.result, err = fit.Run(s, fit.Inputs{Report: report}, records, settings, false)
	return err
}

func watch(t *testing.T, settings fit.Settings, columns ...string) *spy {
	t.Helper()
	s := &spy{}
	if err := s.run(settings, columns...); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *spy) column(name string) string {
	values, _ := s.result.Predictions.Numbers(name)
	return fmt.Sprint(frame.Map(values, func(x float64) float64 { return math.Round(x*1e6) / 1e6 }))
}

func expect[T any](t *testing.T, got T, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %v, want %s", got, want)
	}
}

func of(a fit.Analysis) fit.Settings     { return fit.Settings{Analysis: a} }
func fixed(names ...string) fit.Settings { return of(fit.Analysis{Fixed: names}) }

const (
	rising  = "y 1 2 3 4 5 6 7 8"
	lastTwo = "set train train train train train train test test"
)

func TestJoin(t *testing.T) {
	s := watch(t, fit.Settings{}, "id d x b a b", "y 4 9 3 1 2")
	expect(t, s.notes, "3 individuals matched, 5 genotype-only, 1 phenotype-only")
	expect(t, s.shown[0].Y, "[1 2 3 4]")
	expect(t, s.shown[0].Random, "[{permanent [0 1 1 3]}]")
	expect(t, s.column("y"), "[1 2.5 NaN 4 NaN NaN NaN NaN]")
	expect(t, s.result.Predictions.Texts("set"), "[train train candidate train candidate")
}

func TestTraitValues(t *testing.T) {
	for _, c := range []struct {
		settings fit.Settings
		y, want  string
	}{
		{fit.Settings{}, "y NA NaN . - 0 1 2 0", "0 [0 1 2 0]"},
		{fit.Settings{}, "milk 1 2 1 2 1 2 1 2", "0 [1 2 1 2 1 2 1 2]"},
		{of(fit.Analysis{Missing: []string{"-9"}}), "y -9 -9.0 1 2 3 4 5 6", "0 [1 2 3 4 5 6]"},
		{of(fit.Analysis{Missing: []string{"none"}}), "y -9 0 1 2 3 4 5 6", "0 [-9 0 1 2 3 4 5 6]"},
		{fit.Settings{Ordinal: true}, "y 1 5 9 1 5 9 1 5", "3 [0 1 2 0 1 2 0 1]"},
		{fit.Settings{Ordinal: true, Analysis: fit.Analysis{Classes: []string{"lo", "hi"}}}, "y hi lo hi lo - - - -", "2 [1 0 1 0]"},
	} {
		shown := watch(t, c.settings, c.y).shown[0]
		expect(t, fmt.Sprint(shown.Classes, shown.Y), c.want)
	}
}

func TestRefusals(t *testing.T) {
	for want, c := range map[string]struct {
		settings fit.Settings
		columns  string
	}{
		"--missing -999":   {fit.Settings{}, "y 1 2 3 -999 5 6 7 8"},
		"4x":               {fit.Settings{}, "y 1 2 3 4x 5 6 7 8"},
		"--factor":         {fixed("age"), "age 1 2 3 4x 5 6 7 8"},
		"nothing to learn": {fit.Settings{}, "y 1 1 1 1 1 1 1 1"},
		"one class":        {fit.Settings{Ordinal: true}, "y 1 1 1 1 1 1 1 1"},
		"--classes":        {fit.Settings{Ordinal: true}, "y p q r p q r p q"},
		"too few":          {fit.Settings{}, "y - - - - - - - -"},
		"exactly":          {fixed("x"), "x 2 4 6 8 10 12 14 16"},
		"truth":            {fixed("true_total"), "true_total 1 3 2 4 5 6 7 8"},
		"is the trait":     {fixed("Y"), rising},
		"positive":         {fit.Settings{Weight: "w"}, "w 1 1 0 1 1 1 1 1"},
		"9 folds":          {of(fit.Analysis{CV: fit.CV{Folds: 9}}), rising},
		"two levels":       {of(fit.Analysis{CV: fit.CV{By: "herd"}}), "id a a b c d e f g;herd p q p q p q p q"},
	} {
		expect(t, new(spy).run(c.settings, strings.Split(rising+";"+c.columns, ";")...), want)
	}
	expect(t, (&spy{plain: true}).run(fit.Settings{}, rising, "id a a b c d e f g"), "several records")
	expect(t, (&spy{plain: true}).run(fit.Settings{Ordinal: true}, rising), "no threshold model")
}

func TestCollinearCovariatesAreNamed(t *testing.T) {
	s := watch(t, fixed("kg", "g"), rising, "kg 1 3 2 5 4 1 2 2", "g 1000 3000 2000 5000 4000 1000 2000 2000")
	expect(t, len(s.shown[0].Fixed), "2")
	expect(t, s.notes, "from the others: g\n")
}

func TestLevelsOutsideTraining(t *testing.T) {
	for _, unseen := range []string{"early", "z"} {
		for _, set := range []string{"test", "candidate"} {
			s := watch(t, fixed("herd"), "y 1 2 6 4 5 9 9 8", "herd p p p q q q q "+unseen, strings.TrimSuffix(lastTwo, "test")+set)
			expect(t, s.column("y_adjusted"), "[-2 -1 3 -2 -1 3 3 NaN]")
			expect(t, s.column("total"), "[0 1 2 3 4 5 6 7]")
		}
	}
}

func TestNoLeaks(t *testing.T) {
	for _, cv := range []fit.CV{{}, {Folds: 3}} {
		settings := of(fit.Analysis{Fixed: []string{"x"}, CV: cv})
		a := watch(t, settings, rising, lastTwo, "x 1 3 2 5 4 1 2 2", "true_total 1 2 3 4 5 6 7 8")
		b := watch(t, settings, "y 1 2 3 4 5 6 70 -", lastTwo, "x 1 3 2 5 4 1 9 0", "true_total 8 7 6 5 4 3 2 1")
		expect(t, a.shown, fmt.Sprint(b.shown))
	}
	s := watch(t, fit.Settings{}, rising, lastTwo, "id a b c d e f a h")
	expect(t, s.result.Predictions.Texts("set"), "train train train train train train candidate test")
}

func TestFoldsPartitionIndividuals(t *testing.T) {
	settings := of(fit.Analysis{CV: fit.CV{Folds: 3, Repeats: 4}})
	s := watch(t, settings, "id a a b c d e f g", "y 1 1 1 1 2 2 2 2", "set train train train train train train train test")
	p := s.result.Predictions
	var orders []string
	for k, shown := range s.shown {
		held := p.Take([]int{2 * k, 2*k + 1})
		expect(t, fmt.Sprint(held.Texts("repeat")[1], "/", held.Texts("fold")[1]), fmt.Sprint(k/3+1, "/", k%3+1))
		expect(t, held.Texts("y"), "[1 2]")
		all := slices.Concat(held.Texts("id"), slices.Compact(frame.Take(s.IDs(), shown.Individual)))
		expect(t, slices.Sorted(slices.Values(all)), "[a b c d e f]")
	}
	for ids := range slices.Chunk(p.Texts("id"), 6) {
		expect(t, slices.Sorted(slices.Values(ids)), "[a b c d e f]")
		orders = append(orders, fmt.Sprint(ids))
	}
	if len(orders) != 4 || len(slices.Compact(orders)) == 1 {
		t.Errorf("the repeats are %v", orders)
	}
	reversed := watch(t, settings, "id f e d c b a a", "y 2 2 2 1 1 1 1")
	expect(t, reversed.shown, fmt.Sprint(s.shown))
}

func TestFoldsByColumnKeepTheClassList(t *testing.T) {
	s := watch(t, fit.Settings{Ordinal: true, Analysis: fit.Analysis{CV: fit.CV{By: "herd"}}}, "y 1 5 9 1 9 1 9 1", "herd p p p p q q q q")
	expect(t, s.result.Predictions.Texts("fold"), "[p p p p q q q q]")
	expect(t, fmt.Sprint(s.shown[0].Classes, s.shown[0].Y), "3 [2 0 2 0]")
}
