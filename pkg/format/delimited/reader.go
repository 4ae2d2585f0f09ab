// Package delimited reads text tables as people save them, and writes them so that they read back the same.
//
// Cells are separated by commas, semicolons, tabs or runs of spaces, and may be quoted or padded. Titles and
// comments may stand above the header, and numbers may have decimal commas. What could be read in two ways is an error.
package delimited

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
)

// RowNames names a first column that has no name in the file, as R and pandas write their row names.
// Such a column is dropped from a table that has an id or iid column.
const RowNames = "row.names"

// Options says what the caller knows of a table.
type Options struct {
	// IsText says whether a column holds names, which keep their spelling even if it is 1e5 or NA.
	// It gets the header's spelling, and may be nil. The first column always holds names.
	IsText func(name string) bool
}

func (o Options) isText(name string) bool { return o.IsText != nil && o.IsText(name) }

// Read reads a table that has a header. A column is Integer or Real if all its values are numbers,
// unless it holds names, or codes with leading zeros or more than 15 digits.
func Read(r io.Reader, o Options) (*frame.Frame, error) {
	text, err := readText(r)
	if err != nil {
		return nil, err
	}
	l, err := findLayout(text, o)
	if err != nil {
		return nil, err
	}
	columns, lines, err := l.survey(text)
	if err != nil {
		return nil, err
	}
	if columns, err = l.named(columns); err != nil {
		return nil, err
	}
	var numeric []*column
	for j, c := range columns {
		c.verbatim = j == 0 || o.isText(c.Name)
		c.allocate(len(lines))
		// A first column is a measurement only if it is all numbers, some with decimal commas.
		if !o.isText(c.Name) && c.seen.mostlyNumbers() && (j > 0 || c.seen[word] == 0 && c.seen.commas() > 0) {
			numeric = append(numeric, c)
		}
	}
	if err := settleMarks(numeric, l.separator); err != nil {
		return nil, err
	}
	next := 0
	err = l.eachRecord(text, func(r row) {
		for _, c := range columns {
			c.set(next, r.cells[c.position])
		}
		next++
	})
	f := &frame.Frame{Lines: lines}
	for _, c := range columns {
		f.Columns = append(f.Columns, c.Column)
	}
	return f, err
}

// eachRecord visits the rows below the header, which have a cell for each of its names.
func (l layout) eachRecord(text string, visit func(row)) error {
	width := l.header.extent()
	for r, err := range rows(text, l.separator, l.header.line) {
		switch {
		case err != nil:
			return err
		case r.line == l.header.line || r.isComment():
		case len(r.cells) < width || r.extent() > width:
			return fmt.Errorf("line %d: the row ends at cell %d, but the header on line %d at cell %d; name every column, write NA for a missing value, and quote a cell that holds the separator %q",
				r.line, max(r.extent(), min(len(r.cells), width)), l.header.line, width, l.separator)
		default:
			visit(r)
		}
	}
	return nil
}

// survey looks at every cell, and lists the records' lines.
func (l layout) survey(text string) (columns []*column, lines []int, err error) {
	for j, name := range l.header.cells[:l.header.extent()] {
		if j == 0 {
			name = strings.TrimLeft(name, "# ")
		}
		columns = append(columns, &column{Column: frame.Column{Name: unguard(name)}, position: j})
	}
	err = l.eachRecord(text, func(r row) {
		lines = append(lines, r.line)
		for j, c := range columns {
			c.survey(r.line, r.cells[j])
		}
	})
	return columns, lines, err
}

// named drops blank columns and needless row names, and checks that the rest have names of their own.
func (l layout) named(columns []*column) ([]*column, error) {
	columns = slices.DeleteFunc(columns, func(c *column) bool { return c.Name == "" && c.filledAt == 0 })
	if len(columns) == 0 {
		return nil, fmt.Errorf("line %d: the header names no column; add a row of names", l.header.line)
	}
	if columns[0].Name == "" {
		columns[0].Name = RowNames
		if slices.ContainsFunc(columns, func(c *column) bool { return isIDName(c.Name) }) {
			columns = columns[1:]
		}
	}
	seen := make(map[string]bool, len(columns))
	for _, c := range columns {
		switch {
		case c.Name == "":
			return nil, fmt.Errorf("line %d: column %d has no name, but a value on line %d; name it or delete it", l.header.line, c.position+1, c.filledAt)
		case seen[c.Name]:
			return nil, fmt.Errorf("line %d: two columns are named %q; rename or delete one", l.header.line, c.Name)
		}
		seen[c.Name] = true
	}
	return columns, nil
}
