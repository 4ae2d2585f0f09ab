// Package lines reads text of bounded line length, by the line or in chunks of whole lines.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
)

// MaxLength is the longest line that gsim reads, in bytes.
const MaxLength = 256 << 20

// Line is a line without its LF or CRLF.
type Line struct {
	Text    []byte
	Number  int  // from 1
	Unended bool // the input stopped before the line's LF
}

func newLine(text []byte, number int) Line {
	text, ended := bytes.CutSuffix(text, []byte("\n"))
	return Line{bytes.TrimSuffix(text, []byte("\r")), number, !ended}
}

// Errorf makes an error that starts with the line's number.
func (l Line) Errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %w", l.Number, fmt.Errorf(format, args...))
}

// Reader reads lines. Once it has failed, or returned io.EOF, it keeps doing so.
type Reader struct {
	in    *bufio.Reader
	limit int
	count int
	line  []byte
	err   error
}

// NewReader reads lines from r.
func NewReader(r io.Reader) *Reader {
	return &Reader{in: bufio.NewReaderSize(r, 16<<10), limit: MaxLength}
}

// Next returns the next line, whose text is valid until the next call.
func (r *Reader) Next() (Line, error) {
	r.line = r.finishLine(r.line[:0])
	if r.exhausted(r.line) {
		return Line{}, r.err
	}
	r.count++
	return newLine(r.line, r.count), nil
}

// Chunk is a run of whole lines. The zero value is ready for Reader.Fill.
type Chunk struct {
	Text  []byte
	Count int // of lines
	first int
}

// Fill replaces chunk with the lines that cover the next size bytes, reusing its memory.
// Where chunks end depends on the text alone, not on how it arrives.
func (r *Reader) Fill(chunk *Chunk, size int) error {
	text := slices.Grow(chunk.Text[:0], size+size/8)
	// io.ReadFull would blur the end of the text with a source's own io.ErrUnexpectedEOF.
	for len(text) < size && r.err == nil {
		var n int
		n, r.err = r.in.Read(text[len(text):size])
		text = text[:len(text)+n]
	}
	*chunk = Chunk{first: r.count + 1}
	r.count += bytes.Count(text, []byte("\n"))
	if len(text) > 0 && text[len(text)-1] != '\n' {
		text = r.finishLine(text)
		r.count++
	}
	if r.exhausted(text) {
		return r.err
	}
	chunk.Text, chunk.Count = text, r.count+1-chunk.first
	return nil
}

// Lines yields the chunk's lines.
func (c Chunk) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		number := c.first
		for text := range bytes.Lines(c.Text) {
			if !yield(newLine(text, number)) {
				return
			}
			number++
		}
	}
}

// finishLine appends the rest of the current line to text.
func (r *Reader) finishLine(text []byte) []byte {
	start := bytes.LastIndexByte(text, '\n') + 1
	for r.err == nil {
		piece, err := r.in.ReadSlice('\n')
		if len(text)-start+len(piece) > r.limit {
			r.err = Line{Number: r.count + 1}.Errorf("longer than gsim's limit of %d bytes", r.limit)
			break
		}
		if len(piece) > cap(text)-len(text) {
			text = slices.Grow(text, len(text)) // append alone would grow a long line in too many steps
		}
		text = append(text, piece...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			r.err = err
			break
		}
	}
	return text
}

// exhausted says that there is nothing to hand out. Text before a failure is
// withheld, since a complaint about its last line would hide the cause.
func (r *Reader) exhausted(text []byte) bool {
	return r.err != nil && (len(text) == 0 || !errors.Is(r.err, io.EOF))
}
