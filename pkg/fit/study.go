package fit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/pheno"
	"github.com/gsim/gsim/pkg/progress"
)

// study is the usable records joined to the individuals. Its slices have one entry per record.
type study struct {
	Settings
	ids        []string
	records    *frame.Frame
	individual []int
	y, weight  []float64
	train      []int // the records of each set
	test       []int
	classes    []float64 // the values of an ordinal trait
	fixed      []fixedColumn
	report     progress.Reporter
}

func newStudy(records *frame.Frame, ids []string, s Settings, report progress.Reporter) (*study, error) {
	records, err := prepareColumns(records, &s, report)
	if err != nil {
		return nil, err
	}
	individual, err := pheno.Match(records, ids)
	if err != nil {
		return nil, err
	}
	sets, err := pheno.Sets(records)
	if err != nil {
		return nil, err
	}
	rows := usableRows(records, individual, sets, s, report)
	noteMatches(records, individual, len(ids), report)

	st := &study{Settings: s, ids: ids, report: report}
	sortRows(rows, records, individual, ids, s)
	st.records, st.individual = records.Take(rows), frame.Take(individual, rows)
	if st.y, err = st.records.Numbers(s.Trait); err != nil {
		return nil, err
	}
	st.split(rows, sets)
	for _, step := range []func() error{st.readWeights, st.readClasses, st.readFixed} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return st, nil
}

// prepareColumns settles the trait, and turns it and the missing-value codes into numbers and nulls.
func prepareColumns(records *frame.Frame, s *Settings, report progress.Reporter) (_ *frame.Frame, err error) {
	if s.Trait, err = chooseTrait(records, *s); err != nil {
		return nil, err
	}
	if err := s.checkColumns(records); err != nil {
		return nil, err
	}
	for _, name := range append(s.explanatory(), s.Trait) {
		records = pheno.WithoutCodes(records, records.Columns[records.Index(name)], s.Missing)
	}
	y, err := traitValues(records, s, report)
	if err != nil {
		return nil, err
	}
	return records.With(frame.Reals(s.Trait, y)), nil
}

// usableRows lists the records of known individuals that can be learned from or scored against.
func usableRows(records *frame.Frame, individual []int, sets []pheno.Set, s Settings, report progress.Reporter) (rows []int) {
	y := records.Columns[records.Index(s.Trait)].Numbers
	var needed [][]string
	for _, name := range s.explanatory() {
		needed = append(needed, records.Texts(name))
	}
	incomplete := 0
	for row, set := range sets {
		switch {
		case individual[row] < 0 || set == pheno.Candidate:
		case set == pheno.Test:
			rows = append(rows, row)
		case math.IsNaN(y[row]):
		case slices.ContainsFunc(needed, func(column []string) bool { return column[row] == "" }):
			incomplete++
		default:
			rows = append(rows, row)
		}
	}
	if incomplete > 0 {
		report.Notef("left out %d training records that lack one of %s", incomplete, strings.Join(s.explanatory(), ", "))
	}
	return rows
}

func noteMatches(records *frame.Frame, individual []int, known int, report progress.Reporter) {
	matched, unmatched := map[int]bool{}, map[string]bool{}
	for row, id := range records.Texts(pheno.ID) {
		if individual[row] >= 0 {
			matched[individual[row]] = true
		} else {
			unmatched[id] = true
		}
	}
	report.Notef("%d individuals matched, %d genotype-only, %d phenotype-only", len(matched), known-len(matched), len(unmatched))
}

// sortRows orders records by ID, and an individual's records by their content.
func sortRows(rows []int, records *frame.Frame, individual []int, ids []string, s Settings) {
	var content [][]string
	for _, name := range append(s.explanatory(), s.Trait) {
		content = append(content, records.Texts(name))
	}
	slices.SortFunc(rows, func(a, b int) int {
		order := geno.CompareNames(ids[individual[a]], ids[individual[b]])
		for _, column := range content {
			order = cmp.Or(order, strings.Compare(column[a], column[b]))
		}
		return order
	})
}

// split sorts the records into sets. An individual that is trained on is never scored.
func (st *study) split(rows []int, sets []pheno.Set) {
	trained := make([]bool, len(st.ids))
	for r, row := range rows {
		if sets[row] == pheno.Train {
			st.train, trained[st.individual[r]] = append(st.train, r), true
		}
	}
	for r, row := range rows {
		if sets[row] == pheno.Test && !trained[st.individual[r]] {
			st.test = append(st.test, r)
		}
	}
	if dropped := len(rows) - len(st.train) - len(st.test); dropped > 0 {
		st.report.Notef("left out %d test records of individuals that also have training records", dropped)
	}
}

func (st *study) readWeights() (err error) {
	if st.Weight == "" {
		return nil
	}
	if st.weight, err = st.records.Numbers(st.Weight); err != nil {
		return err
	}
	for _, r := range st.train {
		if st.weight[r] <= 0 {
			return fmt.Errorf("%s: the weight %s is %g; make it positive, or NA to leave the record out", st.records.Place(r), st.Weight, st.weight[r])
		}
	}
	return nil
}

// repeated returns an individual that has several training records, if there is one.
func (st *study) repeated() string {
	for k := 1; k < len(st.train); k++ {
		if i := st.individual[st.train[k]]; i == st.individual[st.train[k-1]] {
			return st.ids[i]
		}
	}
	return ""
}

// training copies out the given records, which is all that a method gets to see.
func (st *study) training(rows []int, design design) (*Training, error) {
	t := &Training{Individual: frame.Take(st.individual, rows), Y: frame.Take(st.y, rows), Weight: frame.Take(st.weight, rows), Classes: len(st.classes)}
	for _, column := range design.basis {
		t.Fixed = append(t.Fixed, frame.Take(column, rows))
	}
	if len(rows) < len(t.Fixed)+2 {
		return nil, fmt.Errorf("%d training records with a value of %s are too few for %d fixed effects, the mean included", len(rows), st.Trait, len(t.Fixed))
	}
	if slices.Min(t.Y) == slices.Max(t.Y) {
		return nil, fmt.Errorf("%s is %g in every training record, so there is nothing to learn", st.Trait, t.Y[0])
	}
	if mean := Adjust(t.Y, t.Fixed[:1]); sumOfSquares(Adjust(mean, t.Fixed)) < 1e-18*sumOfSquares(mean) {
		return nil, errors.New("the fixed effects explain the trait exactly, so there is nothing to learn; fit fewer of them")
	}
	for r, y := range t.Y {
		if class, found := slices.BinarySearch(st.classes, y); found {
			t.Y[r] = float64(class)
		}
	}
	for _, name := range st.Random {
		level, _ := levelsOf(frame.Take(st.records.Texts(name), rows))
		t.Random = append(t.Random, Factor{name, level})
	}
	if len(slices.Compact(slices.Clone(t.Individual))) < len(rows) {
		t.Random = append(t.Random, Factor{Permanent, t.Individual})
	}
	ids := strings.Join(frame.Take(st.ids, t.Individual), "\n")
	t.Seed, t.Digest = rng.New(st.Seed, "fit", ids).Uint64(), rng.New(0, ids, fmt.Sprint(Adjust(t.Y, t.Fixed))).Tag()
	return t, nil
}
