package delimited

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gsim/gsim/pkg/frame"
)

// guard puts an apostrophe before a text that a spreadsheet would run as a formula, or that Read would take
// for a comment, a missing value or a number with a comma. A text that a cell cannot hold as it is,
// such as one that ends in a space, follows the apostrophe as a Go string literal.
func guard(text string) string {
	if text != strings.TrimSpace(text) || strings.HasPrefix(text, `'"`) || !utf8.ValidString(text) ||
		strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) || r == '\uFEFF' }) {
		return "'" + strconv.Quote(text)
	}
	bare := strings.TrimLeft(text, "'")
	if bare != "" && (strings.ContainsAny(bare[:1], "=+-@#") || frame.IsMissing(bare) || strings.Contains(bare, ",") && kindOf(bare).hasComma()) {
		return "'" + text
	}
	return text
}

// Unguard returns the text that a Writer spelled as the cell.
func Unguard(cell string) string { return unguard(cell) }

// unguard undoes guard, and leaves other apostrophes alone.
func unguard(cell string) string {
	text, guarded := strings.CutPrefix(cell, "'")
	if !guarded {
		return cell
	}
	if literal, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		text = literal
	}
	if guard(text) == cell {
		return text
	}
	return cell
}
