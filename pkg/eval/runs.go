package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/pheno"
)

// run is one method's predictions, joined to what they are scored against.
type run struct {
	name                                   string
	ids                                    []string
	additive, dominance, total             []float64
	y, adjusted                            []float64
	trueAdditive, trueDominance, trueTotal []float64
	// sameScale says that the predictions are in the units of what they are compared with.
	sameScale bool
	bare      bool   // the predictions came without phenotypes
	folds     []fold // of test rows; there is one without cross-validation
	results   map[string][]estimate
}

type fold struct {
	repeat, name string
	rows         []int
}

// splitRuns returns the methods in the order in which they appear.
func splitRuns(predictions, records *frame.Frame) ([]*run, error) {
	var names []string
	rows := map[string][]int{}
	for row, name := range predictions.Texts(Method) {
		if rows[name] == nil {
			names = append(names, name)
		}
		rows[name] = append(rows[name], row)
	}
	ids, repeats, folds := predictions.Texts(pheno.ID), predictions.Texts(fit.Repeat), predictions.Texts(fit.Fold)
	runs := make([]*run, len(names))
	for r, name := range names {
		order := func(a, b int) int {
			return cmp.Or(geno.CompareNames(repeats[a], repeats[b]), geno.CompareNames(folds[a], folds[b]), geno.CompareNames(ids[a], ids[b]))
		}
		own := slices.SortedStableFunc(slices.Values(rows[name]), order)
		for k := 1; k < len(own); k++ {
			if order(own[k-1], own[k]) == 0 {
				return nil, fmt.Errorf("%s: %s predicts %q twice; keep one", predictions.Place(own[k]), name, ids[own[k]])
			}
		}
		var err error
		if runs[r], err = newRun(name, predictions.Take(own), records); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	if len(runs) == 0 {
		return nil, ErrNoTestSet
	}
	for _, r := range runs {
		r.borrowPhenotypes(runs)
	}
	return runs, nil
}

func newRun(name string, table, records *frame.Frame) (*run, error) {
	r := &run{name: name, ids: table.Texts(pheno.ID), results: map[string][]estimate{}}
	recorded, err := recordsOf(r.ids, records)
	if err != nil {
		return nil, err
	}
	var liability, recordedY []float64
	for _, column := range []struct {
		to   *[]float64
		from *frame.Frame
		name string
	}{
		{&r.additive, table, fit.Additive}, {&r.dominance, table, fit.Dominance}, {&r.total, table, fit.Total},
		{&r.y, table, pheno.Y}, {&r.adjusted, table, fit.YAdjusted},
		{&r.trueAdditive, recorded, pheno.TrueAdditive}, {&r.trueDominance, recorded, pheno.TrueDominance},
		{&r.trueTotal, recorded, pheno.TrueTotal}, {&liability, recorded, pheno.Liability}, {&recordedY, recorded, pheno.Y},
	} {
		if *column.to, err = column.from.Numbers(column.name); err != nil {
			return nil, err
		}
	}
	sets := recorded.Texts(pheno.SetColumn)
	if own := table.Texts(pheno.SetColumn); slices.Contains(own, string(pheno.Test)) || slices.Contains(own, string(pheno.Train)) {
		// A fitter that was kept blind took the test individuals for candidates.
		sets = mergeSets(own, sets)
	}
	r.cutFolds(table, sets)
	r.bare = !known(r.y) && !known(r.adjusted)
	r.fillPhenotypes(recordedY)
	if !known(liability) {
		liability = recordedY
	}
	r.sameScale = !hasProbabilities(table) && (!known(r.trueTotal) || agree(r.y, liability))
	return r, nil
}

// recordsOf returns a row for each ID: its first record, with the mean y of all, or nulls.
func recordsOf(ids []string, records *frame.Frame) (*frame.Frame, error) {
	blank := frame.New(frame.Texts(pheno.ID, ids))
	if records == nil {
		return blank, nil
	}
	unique := slices.Compact(slices.Sorted(slices.Values(ids)))
	individuals, err := pheno.Match(records, unique)
	if err != nil {
		return nil, err
	}
	sets, err := pheno.Sets(records)
	if err != nil {
		return nil, err
	}
	// A y that is text belongs to labelled classes, which the predictions carry as numbers.
	y, _ := records.Numbers(pheno.Y)
	first := slices.Repeat([]int{records.Len()}, len(unique))
	sums, counts := make([]float64, len(unique)), make([]float64, len(unique))
	for row, i := range individuals {
		if i < 0 {
			continue
		}
		if first[i] == records.Len() || sets[row] == pheno.Train {
			first[i] = row
		}
		if y != nil && !math.IsNaN(y[row]) {
			sums[i], counts[i] = sums[i]+y[row], counts[i]+1
		}
	}
	rows, means := make([]int, len(ids)), make([]float64, len(ids))
	for k, id := range ids {
		i, _ := slices.BinarySearch(unique, id)
		rows[k], means[k] = first[i], sums[i]/counts[i]
	}
	padded := frame.Stack(records, frame.New(frame.Texts(pheno.ID, []string{""})))
	return padded.Take(rows).With(frame.Reals(pheno.Y, means)), nil
}

func mergeSets(own, recorded []string) []string {
	if slices.Contains(own, string(pheno.Test)) {
		return own
	}
	merged := slices.Clone(recorded)
	for row, set := range own {
		if set == string(pheno.Train) {
			merged[row] = set
		}
	}
	return merged
}

func (r *run) cutFolds(table *frame.Frame, sets []string) {
	repeats, names := table.Texts(fit.Repeat), table.Texts(fit.Fold)
	for row, set := range sets {
		if !strings.EqualFold(set, string(pheno.Test)) {
			continue
		}
		if last := len(r.folds) - 1; last < 0 || r.folds[last].repeat != repeats[row] || r.folds[last].name != names[row] {
			r.folds = append(r.folds, fold{repeat: repeats[row], name: names[row]})
		}
		last := &r.folds[len(r.folds)-1]
		last.rows = append(last.rows, row)
	}
}

// fillPhenotypes takes y from the records where the predictions have none for the test set, unless they are of another trait.
func (r *run) fillPhenotypes(recorded []float64) {
	if !r.tested(r.y) && agree(r.y, recorded) {
		r.y = recorded
	}
	if !r.tested(r.adjusted) {
		r.adjusted = r.y
	}
}

// agree says whether two columns are equal wherever both are known.
func agree(a, b []float64) bool {
	for i := range a {
		if math.Abs(a[i]-b[i]) > 1e-4*(1+math.Abs(a[i])) {
			return false
		}
	}
	return true
}

// hasProbabilities says whether a threshold model made the predictions, on a liability scale of its own.
func hasProbabilities(table *frame.Frame) bool {
	return slices.ContainsFunc(table.Columns, func(c frame.Column) bool {
		return strings.HasPrefix(c.Name, fit.ProbabilityPrefix) && known(c.Numbers)
	})
}
