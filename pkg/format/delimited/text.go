package delimited

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a line. Input past them is refused.
const (
	MaxLineBytes  = 128 << 20
	MaxSeparators = 5_000_000
)

// readText returns the input as UTF-8, with each line ended by a line feed.
func readText(r io.Reader) (string, error) {
	var buffer checkedBuffer
	if _, err := io.Copy(&buffer, transform.NewReader(r, unicode.BOMOverride(transform.Nop))); err != nil {
		return "", err
	}
	text := strings.ReplaceAll(strings.ReplaceAll(buffer.text.String(), "\r\n", "\n"), "\r", "\n")
	number := 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) {
			return "", fmt.Errorf("line %d: the text is not UTF-8; save the table as CSV UTF-8", number)
		}
	}
	return text, nil
}

// checkedBuffer refuses binary data and overlong lines as they arrive.
type checkedBuffer struct {
	text                      strings.Builder
	lines, length, separators int
}

func (b *checkedBuffer) Write(p []byte) (int, error) {
	for _, c := range p {
		b.length++
		switch c {
		case 0:
			return 0, fmt.Errorf("line %d: binary data, such as an Excel workbook, and not a text table; save it as CSV UTF-8", b.lines+1)
		case '\n':
			b.lines++
			fallthrough
		case '\r':
			b.length, b.separators = 0, 0
		case ',', ';', '\t', ' ':
			b.separators++
		}
	}
	if b.length > MaxLineBytes || b.separators > MaxSeparators {
		return 0, fmt.Errorf("line %d: longer than gsim's limit of %d MiB or %d separators; split the table, or use Arrow",
			b.lines+1, MaxLineBytes>>20, MaxSeparators)
	}
	b.text.Grow(len(p)) // doubles, where Write alone would copy the text many times over
	return b.text.Write(p)
}

// row is a record's cells, without their padding.
type row struct {
	line  int
	cells []string
}

// filled counts the cells that are not empty.
func (r row) filled() (n int) {
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// extent is the number of cells, less the empty ones at the end.
func (r row) extent() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// isComment tells "# note" from the header "#FID IID" and the record "#12,3.5".
func (r row) isComment() bool {
	rest, marked := strings.CutPrefix(r.cells[0], "#")
	return marked && (rest == "" || rest[0] == ' ' || rest[0] == '#' || r.extent() == 1)
}

// spaces stands for runs of spaces and tabs as a separator.
const spaces = ' '

// rows yields the rows of a text that are not empty, from a given line on. Their cells last until the next row.
func rows(text string, separator rune, firstLine int) iter.Seq2[row, error] {
	for range firstLine - 1 {
		_, text, _ = strings.Cut(text, "\n")
	}
	if separator == spaces {
		text = strings.ReplaceAll(text, "\t", " ")
	}
	return func(yield func(row, error) bool) {
		records := csv.NewReader(strings.NewReader(text))
		records.Comma, records.FieldsPerRecord, records.ReuseRecord = separator, -1, true
		records.TrimLeadingSpace = separator != '\t'
		for {
			cells, err := records.Read()
			if fault, ok := errors.AsType[*csv.ParseError](err); ok {
				line := firstLine - 1 + fault.StartLine
				if !yield(row{}, fmt.Errorf(`line %d: a quotation mark is stray or not closed; remove it, or quote the whole cell and double it, as in "5"" pot"`, line)) {
					return
				}
				continue
			}
			if err != nil {
				return
			}
			for j, cell := range cells {
				cells[j] = strings.TrimSpace(cell)
			}
			line, _ := records.FieldPos(0)
			r := row{firstLine - 1 + line, cells}
			if separator == spaces {
				r.cells = cells[:r.extent()]
			}
			if r.extent() > 0 && !yield(r, nil) {
				return
			}
		}
	}
}
