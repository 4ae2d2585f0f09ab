package delimited

import (
	"bufio"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/internal/parallel"
)

// Writer writes frames as one table, which Read reads back with the same texts and numbers.
// A missing number is NA. A missing text is an empty cell, because NA can be a name.
type Writer struct {
	out       *bufio.Writer
	separator rune
	names     []string
	quotable  string     // the characters for which a cell is quoted
	pieces    [16][]byte // rows that are spelled in parallel and written in order
}

// NewWriter returns a Writer whose cells are separated by a comma or a tab.
func NewWriter(w io.Writer, separator rune) *Writer {
	return &Writer{out: bufio.NewWriterSize(w, 1<<16), separator: separator, quotable: `",;` + string(separator)}
}

// Write adds a frame's rows, after the header if it is the first. All frames must have the same columns.
func (w *Writer) Write(f *frame.Frame) error {
	if len(f.Columns) == 0 {
		return errors.New("the table has no columns to write")
	}
	if w.names == nil {
		w.names = f.Names()
		if len(w.names) == 1 {
			w.quotable += " " // with no separator in sight, a space would pass for one
		}
		if _, err := w.out.Write(w.header()); err != nil {
			return err
		}
	} else if !slices.Equal(w.names, f.Names()) {
		return errors.New("the rows to write have other columns than the header")
	}
	const cellsPerPiece = 1 << 14
	rowsPerPiece := max(1, cellsPerPiece/len(f.Columns))
	for start := 0; start < f.Len(); start += rowsPerPiece * len(w.pieces) {
		parallel.For(len(w.pieces), func(k int) {
			piece, from := w.pieces[k][:0], start+k*rowsPerPiece
			for row := from; row < min(from+rowsPerPiece, f.Len()); row++ {
				piece = w.appendRow(piece, f.Columns, row)
			}
			w.pieces[k] = piece
		})
		for _, piece := range w.pieces {
			if _, err := w.out.Write(piece); err != nil {
				return err
			}
		}
	}
	return nil
}

// Flush writes what is buffered.
func (w *Writer) Flush() error { return w.out.Flush() }

func (w *Writer) header() []byte {
	columns := make([]frame.Column, len(w.names))
	for j := range columns {
		columns[j] = frame.Texts("", w.names[j:j+1])
	}
	return w.appendRow(nil, columns, 0)
}

func (w *Writer) appendRow(line []byte, columns []frame.Column, row int) []byte {
	for j := range columns {
		if j > 0 {
			line = utf8.AppendRune(line, w.separator)
		}
		switch c := &columns[j]; {
		case c.Type != frame.Text:
			line = appendNumber(line, c.Numbers[row], c.Type)
		case j == 0 && frame.IsMissing(c.Texts[row]): // the first column is read as it is spelled
			line = append(line, c.Texts[row]...)
		default:
			line = w.appendCell(line, guard(c.Texts[row]))
		}
	}
	return append(line, '\n')
}

// AppendText spells one text cell, for callers that make their own rows.
func (w *Writer) AppendText(line []byte, text string) []byte { return w.appendCell(line, guard(text)) }

// appendCell quotes every separator that Read knows, so that none but the true one can split the rows.
func (w *Writer) appendCell(line []byte, cell string) []byte {
	if strings.ContainsAny(cell, w.quotable) {
		cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return append(line, cell...)
}

func appendNumber(line []byte, x float64, t frame.Type) []byte {
	switch {
	case math.IsNaN(x):
		return append(line, "NA"...)
	case t == frame.Integer && x == math.Trunc(x) && math.Abs(x) < 1e15: // Read takes longer digits for a code
		return strconv.AppendInt(line, int64(x), 10)
	}
	return strconv.AppendFloat(line, x, 'g', -1, 64)
}
