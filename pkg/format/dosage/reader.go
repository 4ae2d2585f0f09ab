package dosage

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gsim/gsim/pkg/format/delimited"
	"github.com/gsim/gsim/pkg/format/internal/lines"
	"github.com/gsim/gsim/pkg/frame"
)

// Text is a large table of regular text, which is packed without a number being kept for each cell.
type Text struct {
	Header
	// FirstID labels the first row, and Cells holds the values of the first few.
	FirstID string
	Cells   []float64

	in         io.Reader
	separator  byte
	headerLine int
}

// Peek looks at the top of a text. It returns nil unless that shows a table that is Wide or has markers for its rows.
// The reader yields the whole text, for a caller that does not go on to Read.
func Peek(r io.Reader) (*Text, io.Reader, error) {
	const mostLines, enoughRows = 64, 8
	var top bytes.Buffer
	in, t, rows := lines.NewReader(io.TeeReader(io.LimitReader(r, delimited.MaxLineBytes/4), &top)), &Text{}, 0
	for range mostLines {
		line, err := in.Next()
		if errors.Is(err, io.EOF) || rows == enoughRows || line.Unended && rows > 0 {
			break
		}
		if err != nil {
			return nil, nil, err
		}
		text := bytes.TrimPrefix(line.Text, []byte("\ufeff"))
		if !utf8.Valid(text) || bytes.ContainsAny(text, "\r\x00") {
			break
		}
		if t.headerLine == 0 {
			t.tryHeader(text, line.Number)
		} else if !isBlank(text) {
			if !t.tryRow(text, rows == 0) {
				break
			}
			rows++
		}
	}
	if t.in = io.MultiReader(&top, r); rows == 0 {
		return nil, t.in, nil
	}
	return t, t.in, nil
}

func isBlank(line []byte) bool {
	return len(bytes.TrimLeft(line, " \t,;")) == 0 || bytes.HasPrefix(line, []byte("# "))
}

func (t *Text) tryHeader(line []byte, number int) {
	for _, t.separator = range []byte("\t;, ") {
		if n := bytes.Count(line, []byte{t.separator}); n == 0 || n > delimited.MaxSeparators || isBlank(line) {
			continue
		}
		names := t.split(line)
		for len(names) > 0 && names[len(names)-1] == "" {
			names = names[:len(names)-1]
		}
		if len(names) < 2 || slices.Contains(names[1:], "") {
			continue
		}
		// A row of dosages is no header: it repeats itself.
		distinct := len(slices.Compact(slices.Sorted(slices.Values(names))))
		if h := NewHeader(names); 2*distinct > len(names) && (len(h.Names) >= Wide || h.rowsAre == Markers) {
			t.Header, t.headerLine = h, number
			return
		}
	}
}

func (t *Text) tryRow(line []byte, first bool) bool {
	cells := t.split(line)
	// R leaves the row names without a heading.
	if first && len(t.Labels) == 1 && t.rowsAre == "" && len(cells) == len(t.Names)+2 && cells[len(cells)-1] != "" {
		t.Header = NewHeader(slices.Concat([]string{"", t.corner}, t.Names))
	}
	width := len(t.Labels) + len(t.Names)
	if len(cells) < width || strings.Join(cells[width:], "") != "" {
		return false
	}
	if first {
		t.FirstID = cells[slices.Index(t.Labels, idLabel)]
	}
	for _, cell := range cells[len(t.Labels):width] {
		t.Cells = append(t.Cells, Number(cell))
	}
	return true
}

// Number reads a cell: NaN if it is missing, and an infinity if it is text.
func Number(cell string) float64 {
	if x, ok := frame.ParseNumber(strings.Replace(strings.Replace(cell, ",", ".", 1), "\u2212", "-", 1)); ok {
		return x
	}
	return math.Inf(1)
}

func (t *Text) split(line []byte) (cells []string) {
	for line != nil && len(cells) <= delimited.MaxSeparators {
		var cell string
		cell, line = t.cut(line)
		cells = append(cells, delimited.Unguard(cell))
	}
	return cells
}

// cut takes a cell off a line, without its padding and quotes. After the last cell the rest is nil.
func (t *Text) cut(line []byte) (cell string, rest []byte) {
	line = bytes.TrimLeft(line, " ")
	end, quoted := 0, false
	for ; end < len(line) && (quoted || line[end] != t.separator); end++ {
		quoted = quoted != (line[end] == '"' && line[0] == '"')
	}
	if cell = string(bytes.TrimSpace(line[:end])); len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
		cell = strings.TrimSpace(strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`))
	}
	if end == len(line) || t.separator == ' ' && len(bytes.TrimLeft(line[end:], " ")) == 0 {
		return cell, nil
	}
	return cell, line[end+1:]
}

// Read packs the whole table.
func (t *Text) Read(o Options) (*Table, error) {
	p := parser{Text: t, table: NewTable(t.Header, o), codes: newCodes(len(t.Names))}
	for c := range p.digits {
		if p.digits[c] = invalid; '0' <= c && c <= '9' {
			p.digits[c] = p.table.options.code(float64(c - '0'))
		}
	}
	for in := lines.NewReader(t.in); ; {
		line, err := in.Next()
		switch {
		case errors.Is(err, io.EOF):
			return p.table, nil
		case err != nil:
			return nil, err
		case line.Number <= t.headerLine || isBlank(line.Text):
		default:
			if err := p.addRow(line.Text); err != nil {
				return nil, line.Errorf("%w", err)
			}
		}
	}
}

type parser struct {
	*Text
	table  *Table
	codes  []code
	digits [256]code // of the cells that are one character long
}

func (p *parser) addRow(line []byte) error {
	var cell string
	for j := range p.Labels {
		if cell, line = p.cut(line); !utf8.ValidString(cell) {
			return errors.New("the text is not UTF-8; save the table as CSV UTF-8")
		}
		p.table.labels[j] = append(p.table.labels[j], delimited.Unguard(cell))
	}
	codes, j := p.codes[:len(p.Names)], 0
	for ; line != nil && j < len(codes); j++ {
		run := p.digitRun(codes[j:len(codes)-1], line)
		j += run
		cell, line = p.cut(line[2*run:])
		x := Number(cell)
		if math.IsInf(x, 0) {
			return fmt.Errorf("column %.40q: %.40q is not a dosage; write a number, or NA for a missing call", p.Names[j], cell)
		}
		if codes[j] = p.table.options.code(x); codes[j] == invalid {
			return fmt.Errorf("column %.40q: %w", p.Names[j], p.table.options.refuse(x))
		}
	}
	if j < len(codes) || !isBlank(line) {
		return fmt.Errorf("the row does not have the %d dosages that the header on line %d names; check that the file is whole, and write NA for a missing call", len(codes), p.headerLine)
	}
	p.table.rows = append(p.table.rows, p.table.pack(p.codes))
	return nil
}

// digitRun codes the leading cells that are one digit long, as nearly all are, and counts them.
func (p *parser) digitRun(codes []code, line []byte) int {
	codes, separator := codes[:min(len(codes), len(line)/2)], p.separator
	for j := range codes {
		c := p.digits[line[2*j]]
		if c == invalid || line[2*j+1] != separator {
			return j
		}
		codes[j] = c
	}
	return len(codes)
}
