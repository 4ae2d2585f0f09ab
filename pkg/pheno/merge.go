package pheno

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

// Merge stacks two tables of records, in order of ID. It refuses a record that both hold, which would count twice.
func Merge(a, b *frame.Frame, report progress.Reporter) (*frame.Frame, error) {
	if a.Has(Liability) != b.Has(Liability) && a.Has(TrueTotal) && b.Has(TrueTotal) {
		return nil, errors.New("only one is cut into classes; merge the liabilities, and then run gsim-pheno threshold")
	}
	if a.Has(SetColumn) != b.Has(SetColumn) {
		a, b = withSets(a), withSets(b)
	}
	both := frame.Stack(a, b)
	partial := both.Without(func(name string) bool { return a.Has(name) && b.Has(name) }).Names()
	if len(partial) == len(both.Columns)-1 {
		return nil, fmt.Errorf("they share no column but the IDs; give the trait one name in both, among %s", strings.Join(partial[:min(len(partial), 20)], ", "))
	}
	if len(partial) > 0 {
		report.Notef("only one input has %s, so the other's records lack that", strings.Join(partial[:min(len(partial), 20)], ", "))
	}
	content := both.Without(func(name string) bool { return !a.Has(name) || !b.Has(name) || strings.EqualFold(name, SetColumn) })
	ids, keys := both.Texts(ID), make([]string, both.Len())
	for _, column := range content.Columns {
		for row := range keys {
			keys[row] += column.Text(row) + "\x00"
		}
	}
	first := make(map[string]bool, a.Len())
	for row, key := range keys {
		if row < a.Len() {
			first[key] = true
		} else if first[key] {
			return nil, fmt.Errorf("both hold the same record of %.40q; give each record once, or add a column that tells repeated ones apart", ids[row])
		}
	}
	order := geno.Span(0, both.Len())
	slices.SortStableFunc(order, func(x, y int) int {
		return cmp.Or(geno.CompareNames(ids[x], ids[y]), strings.Compare(keys[x], keys[y]))
	})
	return both.Take(order), nil
}

// withSets spells out that without the column every record trains.
func withSets(records *frame.Frame) *frame.Frame {
	if records.Has(SetColumn) {
		return records
	}
	return records.With(SetsColumn(slices.Repeat([]Set{Train}, records.Len())))
}
