package delimited

import (
	"errors"
	"fmt"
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
	header, err := best.header(o, strings.Split(top, "\n"))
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
	if len(s.rows) > 2 && strings.EqualFold(s.rows[0].cells[0], "<Phenotype>") {
		s.rows = s.rows[2:] // TASSEL's tag, and its row of column types
	}
	records, widths := s.rows[len(s.rows)/2:], map[int]int{}
	for _, r := range records {
		if widths[len(r.cells)]++; widths[len(r.cells)] >= widths[s.width] {
			s.width = len(r.cells)
		}
	}
	otherWidth := func(r row) bool { return len(r.cells) != s.width }
	s.fitting = len(slices.DeleteFunc(slices.Clone(s.rows), otherWidth))
	records = slices.DeleteFunc(slices.Clone(records), otherWidth)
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

// header finds the first row that is as full as a record. Rows above it are titles.
func (s sample) header(o Options, lines []string) (row, error) {
	quoted := func(r row) bool { return strings.HasPrefix(lines[r.line-1], `"`) }
	for i, r := range s.rows {
		switch {
		case !s.isFull(r):
		case s.isRecord(r, o), i > 0 && s.width > 2 && len(s.rows[i-1].cells) == s.width-1 && quoted(s.rows[i-1]) && quoted(r) && s.rows[i-1].line == r.line-1:
			return s.headerAbove(r, o, quoted)
		case !s.isWideTitle(i, o):
			return r, nil
		}
	}
	return s.rows[0], nil
}

func (s sample) isFull(r row) bool {
	filled := r.filled()
	if r.cells[0] == "" {
		filled++
	}
	return filled >= s.filled && r.extent() <= s.width
}

// isRecord says whether a row has numbers, and no words, where the records have numbers.
// Columns may be named by numbers, such as years or IDs, if the first has a telling name or none.
func (s sample) isRecord(r row, o Options) bool {
	if first := r.cells[0]; first == "" || isIDName(first) || strings.EqualFold(first, "<Trait>") || o.isText(first) {
		return false
	}
	numbers := false
	for j, cell := range r.cells[:min(len(r.cells), s.width)] {
		if s.numeric[j] && cell != "" {
			if kindOf(cell) == word {
				return false
			}
			numbers = true
		}
	}
	return numbers
}

// isWideTitle says whether a full row is prose that happens to split into as many cells
// as the header below it. Spaces split any prose; otherwise it takes a gap between the two.
func (s sample) isWideTitle(i int, o Options) bool {
	if !slices.Contains(s.numeric, true) || s.separator != spaces && i+1 < len(s.rows) && s.rows[i+1].line == s.rows[i].line+1 {
		return false
	}
	below := s.rows[i+1:]
	next := slices.IndexFunc(below, s.isFull)
	return next >= 0 && !s.isRecord(below[next], o) && !isIDName(s.rows[i].cells[0])
}

// headerAbove takes the last row above the records for a header that is not full:
// one that is commented out, lacks R's row names, or has a fault that a later check names.
func (s sample) headerAbove(record row, o Options, quoted func(row) bool) (row, error) {
	for _, r := range slices.Backward(s.all) {
		if r.line >= record.line {
			continue
		}
		if r.isComment() {
			if r.cells[0] == "#" && s.separator == spaces {
				r.cells = r.cells[1:]
			}
			if len(r.cells) == s.width && !s.isRecord(r, o) {
				return r, nil
			}
			continue
		}
		if len(r.cells) >= s.width && s.isRecord(r, o) {
			record = r
			continue
		}
		// Unquoted, a comma too many is more likely a decimal comma than a row name.
		if len(r.cells) == s.width-1 && (s.separator != ',' || quoted(r)) {
			r.cells = slices.Insert(r.cells, 0, "")
		}
		if r.filled() > 1 || s.width <= 2 && r.cells[0] == "" {
			return r, nil
		}
		break
	}
	return row{}, fmt.Errorf("line %d: a record with no header above it; add a row that names the columns, and call that of the IDs id", record.line)
}

func isIDName(name string) bool {
	name = strings.TrimPrefix(name, "#")
	return strings.EqualFold(name, "id") || strings.EqualFold(name, "iid")
}
