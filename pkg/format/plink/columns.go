package plink

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/lines"
)

// columns are the six columns of a line of a .bim or .fam file.
type columns [6][]byte

// columnReader reads a .bim or .fam file. Like PLINK it passes over empty lines,
// comments, and any columns after the sixth.
type columnReader struct {
	lines *lines.Reader
	names string // of the columns, for messages
	width int    // of the first row
}

func newColumnReader(r io.Reader, names string) *columnReader {
	return &columnReader{lines: lines.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop))), names: names}
}

// next fills row, which is valid until the next call.
func (r *columnReader) next(row *columns) (lines.Line, error) {
	for {
		line, err := r.lines.Next()
		if err != nil {
			return line, err
		}
		if bytes.IndexByte(bytes.TrimRight(line.Text, "\r"), '\r') >= 0 {
			return line, line.Errorf("lines end in a lone carriage return; save the file with Unix or Windows line ends")
		}
		width := row.split(line.Text)
		if width == 0 || row[0][0] == '#' {
			continue
		}
		if r.width == 0 {
			r.width = width
		}
		switch {
		case width < len(row):
			return line, line.Errorf("has %d of the 6 columns (%s), which spaces or tabs must separate", width, r.names)
		case width != r.width:
			return line, line.Errorf("has %d columns where the first row has %d; a name cannot hold white space", width, r.width)
		}
		return line, nil
	}
}

// split takes the first columns of text, and counts them all.
func (row *columns) split(text []byte) (width int) {
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && !genofile.IsSpace(text[i]) {
			i++
		}
		if i > start {
			if width < len(row) {
				row[width] = text[start:i]
			}
			width++
		}
	}
	return width
}
