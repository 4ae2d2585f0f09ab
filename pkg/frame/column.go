package frame

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Type is a column's type. Each can hold the values of those before it.
type Type uint8

// The column types.
const (
	Integer Type = iota
	Real
	Text
)

// Column holds Texts if its type is Text, and Numbers otherwise.
// A missing text is empty, and a missing number is NaN.
type Column struct {
	Name    string
	Type    Type
	Texts   []string
	Numbers []float64
}

// Texts makes a text column.
func Texts(name string, values []string) Column {
	return Column{Name: name, Type: Text, Texts: values}
}

// Reals makes a column of real numbers.
func Reals(name string, values []float64) Column {
	return Column{Name: name, Type: Real, Numbers: values}
}

// Integers makes a column of whole numbers.
func Integers(name string, values []float64) Column {
	return Column{Name: name, Type: Integer, Numbers: values}
}

// Nulls returns n missing numbers.
func Nulls(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

// Or returns x, or the other number if x is missing.
func Or(x, otherwise float64) float64 {
	if math.IsNaN(x) {
		return otherwise
	}
	return x
}

// Len is the number of values.
func (c Column) Len() int { return max(len(c.Texts), len(c.Numbers)) }

// Text spells one value, with the digits that it takes to read a number back exactly.
func (c Column) Text(row int) string {
	switch {
	case c.Type == Text:
		return c.Texts[row]
	case math.IsNaN(c.Numbers[row]):
		return ""
	case c.Type == Integer:
		return strconv.FormatFloat(c.Numbers[row], 'f', -1, 64)
	}
	return strconv.FormatFloat(c.Numbers[row], 'g', -1, 64)
}

// Rounded spells one value for a person to read.
func (c Column) Rounded(row int) string {
	switch {
	case c.Text(row) == "":
		return "-"
	case c.Type != Real:
		return c.Text(row)
	case c.Numbers[row] != 0 && math.Abs(c.Numbers[row]) < 1e-3:
		return strconv.FormatFloat(c.Numbers[row], 'e', 1, 64)
	}
	return strconv.FormatFloat(c.Numbers[row], 'f', 3, 64)
}

// AsTexts spells all values.
func (c Column) AsTexts() []string {
	if c.Type == Text {
		return c.Texts
	}
	texts := make([]string, c.Len())
	for row := range texts {
		texts[row] = c.Text(row)
	}
	return texts
}

// asNumbers also returns the first row that holds no finite number, or -1.
func (c Column) asNumbers() (numbers []float64, bad int) {
	if c.Type != Text {
		return c.Numbers, slices.IndexFunc(c.Numbers, func(x float64) bool { return math.IsInf(x, 0) })
	}
	numbers = make([]float64, len(c.Texts))
	for row, text := range c.Texts {
		var ok bool
		if numbers[row], ok = ParseNumber(text); !ok {
			return nil, row
		}
	}
	return numbers, -1
}

// IsMissing says whether text is one of the usual spellings of a missing value.
func IsMissing(text string) bool {
	switch text {
	case "", ".", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN":
		return true
	}
	return false
}

// ParseNumber reads a finite decimal number, or NaN for a missing value.
func ParseNumber(text string) (x float64, ok bool) {
	if IsMissing(text) {
		return math.NaN(), true
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && !math.IsInf(x, 0) && !math.IsNaN(x) && !strings.ContainsFunc(text, isGoSyntax)
}

// isGoSyntax knows the marks of hexadecimal and grouped digits, which strconv accepts.
func isGoSyntax(r rune) bool { return r == 'x' || r == 'X' || r == '_' }

// Map makes a column's values from a list of rows.
func Map[Row any, Value string | float64](rows []Row, value func(Row) Value) []Value {
	values := make([]Value, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	return values
}
