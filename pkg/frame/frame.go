// Package frame is a small table of named text and number columns. It is the form in
// which records, predictions and scores pass between the library and files.
package frame

import (
	"fmt"
	"slices"
	"strings"
)

// Frame is a table. Its columns have one length and are not modified once built.
type Frame struct {
	Columns []Column
	// Lines holds each row's line in the text file that it came from, for messages. It may be nil.
	Lines []int
}

// New makes a frame of columns.
func New(columns ...Column) *Frame { return &Frame{Columns: columns} }

// Len is the number of rows.
func (f *Frame) Len() int {
	if len(f.Columns) == 0 {
		return 0
	}
	return f.Columns[0].Len()
}

// Names lists the columns' names.
func (f *Frame) Names() []string {
	names := make([]string, len(f.Columns))
	for i, column := range f.Columns {
		names[i] = column.Name
	}
	return names
}

// Index finds a column by its name or, failing that, by its name in any letter case.
// It returns -1 if there is none.
func (f *Frame) Index(name string) int {
	if i := slices.IndexFunc(f.Columns, func(c Column) bool { return c.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(f.Columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// Has says whether all the named columns are there.
func (f *Frame) Has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return f.Index(name) < 0 })
}

// Column returns the named column, or an error that lists the others.
func (f *Frame) Column(name string) (Column, error) {
	if i := f.Index(name); i >= 0 {
		return f.Columns[i], nil
	}
	names := f.Names()
	if len(names) > 20 {
		names = append(names[:20], "...")
	}
	return Column{}, fmt.Errorf("no column %q; the columns are %s", name, strings.Join(names, ", "))
}

// Texts returns the named column as text, all missing if there is no such column.
func (f *Frame) Texts(name string) []string {
	if i := f.Index(name); i >= 0 {
		return f.Columns[i].AsTexts()
	}
	return make([]string, f.Len())
}

// Numbers returns the named column as numbers, all missing if there is no such column.
// A value that is not a finite number is an error that gives its place.
func (f *Frame) Numbers(name string) ([]float64, error) {
	i := f.Index(name)
	if i < 0 {
		return Nulls(f.Len()), nil
	}
	numbers, bad := f.Columns[i].asNumbers()
	if bad >= 0 {
		return nil, fmt.Errorf("%s: %s is %q, which is not a finite number; correct it, or write NA for a missing value",
			f.Place(bad), f.Columns[i].Name, f.Columns[i].Text(bad))
	}
	return numbers, nil
}

// Place names a row for a message.
func (f *Frame) Place(row int) string {
	if f.Lines != nil {
		return fmt.Sprintf("line %d", f.Lines[row])
	}
	return fmt.Sprintf("row %d", row+1)
}

// With returns the frame with the columns added, or put in place of their namesakes.
func (f *Frame) With(columns ...Column) *Frame {
	out := &Frame{Columns: slices.Clone(f.Columns), Lines: f.Lines}
	for _, column := range columns {
		if i := out.Index(column.Name); i >= 0 {
			out.Columns[i] = column
		} else {
			out.Columns = append(out.Columns, column)
		}
	}
	return out
}

// Without returns the frame less the columns whose names match.
func (f *Frame) Without(match func(name string) bool) *Frame {
	kept := slices.DeleteFunc(slices.Clone(f.Columns), func(c Column) bool { return match(c.Name) })
	return &Frame{Columns: kept, Lines: f.Lines}
}

// Take returns the given rows, in the given order.
func (f *Frame) Take(rows []int) *Frame {
	out := &Frame{Lines: Take(f.Lines, rows)}
	for _, c := range f.Columns {
		out.Columns = append(out.Columns, Column{c.Name, c.Type, Take(c.Texts, rows), Take(c.Numbers, rows)})
	}
	return out
}

// Where returns the rows that keep accepts.
func (f *Frame) Where(keep func(row int) bool) *Frame {
	var rows []int
	for row := range f.Len() {
		if keep(row) {
			rows = append(rows, row)
		}
	}
	return f.Take(rows)
}

// Stack puts frames below one another. Where a frame lacks a column, its values are missing.
func Stack(frames ...*Frame) *Frame {
	out, rows := &Frame{}, 0
	for _, f := range frames {
		rows += f.Len()
		for _, column := range f.Columns {
			if i := out.Index(column.Name); i < 0 {
				out.Columns = append(out.Columns, Column{Name: column.Name, Type: column.Type})
			} else {
				out.Columns[i].Type = max(out.Columns[i].Type, column.Type)
			}
		}
	}
	for i := range out.Columns {
		column := &out.Columns[i]
		if column.Type == Text {
			column.Texts = slices.Grow(column.Texts, rows)
		} else {
			column.Numbers = slices.Grow(column.Numbers, rows)
		}
		for _, f := range frames {
			switch from := f.Index(column.Name); {
			case column.Type == Text:
				column.Texts = append(column.Texts, f.Texts(column.Name)...)
			case from < 0:
				column.Numbers = append(column.Numbers, Nulls(f.Len())...)
			default:
				column.Numbers = append(column.Numbers, f.Columns[from].Numbers...)
			}
		}
	}
	return out
}

// Take returns the values at the given indices, and nil for nil.
func Take[T string | float64 | int](values []T, indices []int) []T {
	if values == nil {
		return nil
	}
	out := make([]T, len(indices))
	for to, from := range indices {
		out[to] = values[from]
	}
	return out
}
