package delimited

import (
	"fmt"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
)

// census counts cells by kind.
type census [kinds]int

func (c *census) commas() int { return c[comma] + c[doubtfulComma] }

func (c *census) mostlyNumbers() bool {
	numbers := 0
	for k, count := range c {
		if kind(k).isNumber() {
			numbers += count
		}
	}
	return numbers > 0 && numbers >= c[word]
}

// column is surveyed in one pass over the text, and filled in another.
type column struct {
	frame.Column
	position int
	seen     census
	filledAt int   // the first line with a value, or 0
	doubt    *cell // the first number whose mark may group thousands
	verbatim bool  // the column holds names
	commas   bool  // its commas are decimal marks
}

type cell struct {
	line int
	text string
}

func (c *column) survey(line int, text string) {
	k := kindOf(text)
	c.seen[k]++
	if c.filledAt == 0 && text != "" {
		c.filledAt = line
	}
	if k == doubtfulComma && c.seen[k] == 1 || k == doubtfulPoint && c.doubt == nil {
		c.doubt = &cell{line, strings.Clone(text)}
	}
}

// allocate settles the column's type.
func (c *column) allocate(rows int) {
	switch {
	case c.verbatim || c.seen[word]+c.seen[code] > 0:
		c.Type, c.Texts = frame.Text, make([]string, rows)
	case c.seen[missing]+c.seen[whole] == rows:
		c.Type, c.Numbers = frame.Integer, make([]float64, rows)
	default:
		c.Type, c.Numbers = frame.Real, make([]float64, rows)
	}
}

func (c *column) set(row int, text string) {
	if c.commas && kindOf(text).hasComma() {
		text = withPoint(text)
	}
	switch {
	case c.Type != frame.Text && len(text) == 1 && text != ".": // as are all the cells of a dosage table
		c.Numbers[row] = float64(text[0] - '0')
	case c.Type != frame.Text:
		c.Numbers[row], _ = frame.ParseNumber(withHyphen(text))
	case c.verbatim || !frame.IsMissing(text):
		c.Texts[row] = strings.Clone(unguard(text))
	}
}

// settleMarks decides what 1,234 and 1.234 mean in columns of numbers: by the column's other
// numbers, or else by the table's. Semicolons as separators speak for decimal commas.
func settleMarks(columns []*column, separator rune) error {
	var commas, points bool
	for _, c := range columns {
		commas, points = commas || c.seen[comma] > 0, points || c.seen[point] > 0
	}
	for _, c := range columns {
		c.commas = c.seen.commas() > 0
		commaIsDecimal := c.seen[point]+c.seen[doubtfulPoint] == 0 && (c.seen[comma] > 0 || !points && (commas || separator == ';'))
		pointIsDecimal := !c.commas && (c.seen[point] > 0 || !commas && (points || separator != ';'))
		if c.seen[doubtfulComma] > 0 && !commaIsDecimal || c.seen[doubtfulPoint] > 0 && !pointIsDecimal {
			return fmt.Errorf("line %d: %q has %q, which could be %s or %s; save the table as comma-separated CSV, with decimal points and no thousands separators",
				c.doubt.line, c.Name, c.doubt.text, withPoint(c.doubt.text), strings.NewReplacer(",", "", ".", "").Replace(c.doubt.text))
		}
	}
	return nil
}
