package genofile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gsim/gsim/pkg/format/internal/lines"
	"github.com/gsim/gsim/pkg/geno"
)

// EachByte has the lowest bit of each of a word's bytes.
const EachByte = 0x0101010101010101

// UnknownChrom is the chromosome of markers that came without a map.
const UnknownChrom = "0"

// Unplaced is a marker of which only the name is known.
func Unplaced(id string) geno.Locus {
	return geno.Locus{ID: id, Chrom: UnknownChrom, Ref: Unknown, Alt: Unknown}
}

// Gather collects one bit from each of 64 bytes.
func Gather(text *[64]byte, bit uint) (word uint64) {
	for k := 0; k < 64; k += 8 {
		// The product lines up the lowest bits of the eight bytes in its top byte.
		word = word>>8 | (binary.LittleEndian.Uint64(text[k:])>>(bit&7)&EachByte)*0x0102040810204080&(0xff<<56)
	}
	return word
}

// CutField returns the first field of text, which is empty if there is none, and what follows it.
func CutField(text []byte) (field, rest []byte) {
	start := 0
	for start < len(text) && IsSpace(text[start]) {
		start++
	}
	end := start
	for end < len(text) && !IsSpace(text[end]) {
		end++
	}
	return text[start:end], text[end:]
}

// Trimmed returns a line's text without a byte-order mark and the white space around it.
func Trimmed(line lines.Line) ([]byte, error) {
	text := bytes.TrimSpace(bytes.TrimPrefix(line.Text, []byte("\ufeff")))
	if bytes.IndexByte(text, '\r') >= 0 {
		return nil, line.Errorf("lines end in a lone carriage return; save the file with Unix or Windows line ends")
	}
	return text, nil
}

// NextFilled returns the next line that is not empty, trimmed.
func NextFilled(in *lines.Reader) (line lines.Line, err error) {
	for err == nil && len(line.Text) == 0 {
		if line, err = in.Next(); err == nil {
			line.Text, err = Trimmed(line)
		}
	}
	return line, err
}

// Header returns the first line that is not empty.
func Header(in *lines.Reader) (lines.Line, error) {
	line, err := NextFilled(in)
	if errors.Is(err, io.EOF) {
		err = errors.New("the file is empty")
	}
	return line, err
}

// EachRow calls use with the fields of each line of a map, other than empty lines and comments.
// All must have as many as the first.
func EachRow(r io.Reader, use func(fields [][]byte) error) error {
	in := lines.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	const maxColumns = 1000
	var fields [][]byte
	for rows := 0; ; {
		line, err := NextFilled(in)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		field, rest := CutField(line.Text)
		if len(field) == 0 || field[0] == '#' {
			continue
		}
		width := len(fields)
		for fields = fields[:0]; len(field) > 0 && len(fields) <= maxColumns; field, rest = CutField(rest) {
			fields = append(fields, field)
		}
		switch rows++; {
		case len(fields) > maxColumns:
			return line.Errorf("has more than %d columns, so this is not a map", maxColumns)
		case rows > geno.MaxLoci:
			return line.Errorf("more than %d loci, which is gsim's limit; thin them first", geno.MaxLoci)
		case rows > 1 && len(fields) != width:
			return line.Errorf("has %d columns where the first row has %d; it is cut short, or a name holds white space", len(fields), width)
		}
		if err := use(fields); err != nil {
			return line.Errorf("%w", err)
		}
	}
}
