package delimited

import (
	"errors"
	"slices"
	"strings"
)

// layout says how a text is a table.
type layout struct {
	separator rune
	header    row // with an empty first cell for a column of row names
}

// sample is the top of a text, as one separator splits it. Titles lie
// at its start, so its second half shows what a record looks like.
type sample struct {
	separator rune
	all       []row
	rows      []row  // all but the comments
	width     int    // the usual number of cells in a record
	fitting   int    // the number of rows of that width
	filled    int    // the most cells that such a record fills
	numeric   []bool // which columns after the first hold mostly numbers
}

// findLayout takes the separator that splits the most rows into the same number of cells.
func findLayout(text string, o Options) (layout, error) {
	top := topOf(text)
	best := newSample(top, '\t')
	for _, separator := range []rune{';', ',', spaces} {
		if s := newSample(top, separator); s.width > 1 && (best.width < 2 || s.fitting > best.fitting) {
			best = s
		}
	}
	if len(best.rows) == 0 {
		for _, err := range rows(top, best.separator, 1) {
			if err != nil {
				return layout{}, err
			}
		}
		return layout{}, errors.New("holds no table; it needs a header and a row for each record")
	}
	header, err := headerSearch{best, o, strings.Split(top, "\n")}.find()
	return layout{best.separator, header}, err
}

// topOf returns enough lines to tell the layout: 200, or fewer if they are long.
func topOf(text string) string {
	size, count := 0, 0
	for line := range strings.Lines(text) {
		size += len(line)
		if line[0] != '#' && strings.Trim(line, " \t,;\n") != "" {
			count++
		}
		if count == 200 || count >= 10 && size > 1<<20 {
			break
		}
	}
	return text[:size]
}

func newSample(top string, separator rune) sample {
	s := sample{separator: separator}
	for r, err := range rows(top, separator, 1) {
		if err == nil {
			r.cells = slices.Clone(r.cells)
			if s.all = append(s.all, r); !r.isComment() {
				s.rows = append(s.rows, r)
			}
		}
	}
	if tag := slices.IndexFunc(s.rows, func(r row) bool { return r.extent() == 1 && r.cells[0] == "<Phenotype>" }); tag >= 0 {
		s.rows = s.rows[min(tag+2, len(s.rows)):] // TASSEL's tag, and its row of column types
	}
	widths := map[int]int{}
	for _, r := range s.rows {
		widths[len(r.cells)]++
	}
	records := slices.Clone(s.rows[len(s.rows)/2:])
	for _, r := range records {
		if count := widths[len(r.cells)]; count >= s.fitting {
			s.width, s.fitting = len(r.cells), count
		}
	}
	records = slices.DeleteFunc(records, func(r row) bool { return len(r.cells) != s.width })
	for _, r := range records {
		s.filled = max(s.filled, r.filled())
	}
	s.numeric = make([]bool, s.width)
	for j := 1; j < s.width; j++ {
		var seen census
		for _, r := range records {
			seen[kindOf(r.cells[j])]++
		}
		s.numeric[j] = seen.mostlyNumbers()
	}
	return s
}
