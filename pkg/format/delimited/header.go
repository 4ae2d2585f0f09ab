package delimited

import (
	"fmt"
	"slices"
	"strings"
)

// headerSearch tells the header of a sample from the titles above it and the records below.
type headerSearch struct {
	sample
	Options
	lines []string
}

// find takes the first row that is as full as a record.
func (s headerSearch) find() (row, error) {
	for i, r := range s.rows {
		switch {
		case isIDName(r.cells[0]) && r.extent() >= s.width:
			return r, nil
		case !s.isFull(r) || s.isWideTitle(r, s.rows[i+1:]):
		case s.isRecord(r) || i > 0 && s.isQuotedRTable(s.rows[i-1], r):
			return s.above(r)
		default:
			return r, nil
		}
	}
	return s.rows[0], nil
}

func (s headerSearch) isFull(r row) bool {
	filled := r.filled()
	if r.cells[0] == "" {
		filled++
	}
	return filled >= s.filled && r.extent() <= s.width
}

// tally counts a row's words and other values, in the columns where records have numbers.
func (s headerSearch) tally(r row) (words, values int) {
	for j, cell := range r.cells[:min(len(r.cells), s.width)] {
		switch {
		case !s.numeric[j] || cell == "":
		case kindOf(cell) == word:
			words++
		default:
			values++
		}
	}
	return words, values
}

// isRecord lets numbers, such as years or IDs, name columns if the first has a known name or none.
func (s headerSearch) isRecord(r row) bool {
	words, values := s.tally(r)
	return values > 0 && words == 0 && r.cells[0] != "" && !s.opensHeader(r)
}

func (s headerSearch) opensHeader(r row) bool {
	return isIDName(r.cells[0]) || strings.EqualFold(r.cells[0], "<Trait>") || s.isText(r.cells[0])
}

// isWideTitle says whether a full row, of prose or of group names, has as many cells as a header below it.
func (s headerSearch) isWideTitle(r row, below []row) bool {
	next := slices.IndexFunc(below, s.isFull)
	if next < 0 {
		return false
	}
	if words, values := s.tally(below[next]); words == 0 || values > 0 {
		return false
	}
	setApart := s.separator == spaces || below[0].line > r.line+1 || strings.HasPrefix(r.cells[0], "#")
	return isIDName(below[next].cells[0]) || setApart && !s.opensHeader(r) || s.hasKnownName(below[next]) && !s.hasKnownName(r)
}

func (s headerSearch) hasKnownName(r row) bool { return slices.ContainsFunc(r.cells, s.isText) }

// isQuotedRTable knows R's header, which is one cell short, where no number marks the first record.
func (s headerSearch) isQuotedRTable(header, record row) bool {
	return s.width > 2 && len(header.cells) == s.width-1 && header.line == record.line-1 && s.isQuoted(header) && s.isQuoted(record)
}

func (s headerSearch) isQuoted(r row) bool { return strings.HasPrefix(s.lines[r.line-1], `"`) }

// above takes the last row above the records for a header that is not full:
// one that is commented out, lacks R's row names, or has a fault that a later check names.
func (s headerSearch) above(record row) (row, error) {
	for _, r := range slices.Backward(s.all) {
		if r.line >= record.line {
			continue
		}
		if r.isComment() {
			if r.cells[0] == "#" && s.separator == spaces {
				r.cells = r.cells[1:]
			}
			if len(r.cells) == s.width && !s.isRecord(r) {
				return r, nil
			}
			continue
		}
		if len(r.cells) >= s.width && s.isRecord(r) {
			record = r
			continue
		}
		// Unquoted, a comma too many is more likely a decimal comma than a row name.
		if len(r.cells) == s.width-1 && (s.separator != ',' || s.isQuoted(r)) {
			r.cells = slices.Insert(r.cells, 0, "")
		}
		if r.extent() > 1 {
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
