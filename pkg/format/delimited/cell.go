package delimited

import (
	"strings"

	"github.com/gsim/gsim/pkg/frame"
)

// kind is what a cell looks like.
type kind uint8

const (
	missing       kind = iota
	whole              // 12
	code               // 007, or more digits than a number holds
	exponent           // 1e5
	point              // 1.5
	comma              // 1,5
	doubtfulPoint      // 1.234, where the mark may group thousands
	doubtfulComma      // 1,234
	word
	kinds
)

func (k kind) isNumber() bool { return k != missing && k != word }
func (k kind) hasComma() bool { return k == comma || k == doubtfulComma }

const exactDigits = 15

func kindOf(cell string) kind {
	if frame.IsMissing(cell) {
		return missing
	}
	cell = withHyphen(cell)
	unsigned := cell
	if cell[0] == '-' || cell[0] == '+' {
		unsigned = cell[1:]
	}
	before := leadingDigits(unsigned)
	rest := unsigned[before:]
	marked := rest != "" && (rest[0] == '.' || rest[0] == ',')
	// Digits around one mark are a number; only other forms need the slower parser.
	digitsOnly := before > 0 && before <= exactDigits && (rest == "" || marked && leadingDigits(rest[1:]) == len(rest)-1)
	if !digitsOnly {
		if _, ok := frame.ParseNumber(withPoint(cell)); !ok || cell == "," {
			return word
		}
	}
	grouping := digitsOnly && before <= 3 && unsigned[0] != '0' && len(rest) == 4
	switch {
	case before > 1 && unsigned[0] == '0' && !marked, rest == "" && before > exactDigits:
		return code
	case rest == "":
		return whole
	case !marked:
		return exponent
	case rest[0] == '.' && grouping:
		return doubtfulPoint
	case rest[0] == '.':
		return point
	case grouping:
		return doubtfulComma
	}
	return comma
}

func leadingDigits(s string) (n int) {
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

// withHyphen replaces the typographic minus sign.
func withHyphen(cell string) string {
	if unsigned, negative := strings.CutPrefix(cell, "\u2212"); negative {
		return "-" + unsigned
	}
	return cell
}

func withPoint(cell string) string { return strings.Replace(cell, ",", ".", 1) }
