package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/pheno"
)

// RowsOf returns the rows of one run in a fitters' table. The name may be empty if there is only one.
func (t *Table) RowsOf(method string) (*frame.Frame, error) {
	names := t.Frame.Texts(fit.MethodColumn)
	methods := slices.Compact(slices.Sorted(slices.Values(names)))
	switch {
	case method == "" && len(methods) <= 1:
		return t.Frame, nil
	case !slices.Contains(methods, method):
		return nil, t.Fault(fmt.Errorf("the %s are of %s; choose one with --method", t.Kind, join(methods)))
	}
	return t.Frame.Where(func(row int) bool { return names[row] == method }), nil
}

// Criterion names a column of the phenotypes or, failing that, of one method's predictions.
type Criterion struct {
	Column, Method string
	// Missing lists further codes for a missing value.
	Missing []string
}

// Values returns each individual's mean of the criterion, or NaN.
func (s Set) Values(c Criterion, ids []string) (_ []float64, err error) {
	var known []string
	for _, t := range []*Table{s[Phenotypes], s[Predictions]} {
		if t == nil {
			continue
		}
		rows := t.Frame
		if !rows.Has(c.Column) {
			known = append(known, fmt.Sprintf("the %s in %s have %s", t.Kind, t.Source, join(rows.Names()[:min(len(rows.Columns), 20)])))
			continue
		}
		if t.Kind == Predictions {
			if rows, err = t.RowsOf(c.Method); err != nil {
				return nil, err
			}
		}
		values, err := pheno.Means(rows, c.Column, ids, c.Missing)
		return values, t.Fault(err)
	}
	if known == nil {
		known = []string{"add phenotypes or predictions as an operand"}
	}
	return nil, fmt.Errorf("no input has the column %q; %s", c.Column, strings.Join(known, "; "))
}
