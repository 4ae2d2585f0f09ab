// Package samplemajor reads genotype files that have one individual per line. It packs
// the lines into bits in parallel, and transposes them.
package samplemajor

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/lines"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/memory"
)

// Layout describes the lines of a format. Its functions are called in parallel.
type Layout struct {
	// Sample reads the start of a line. Without it, that is an ID alone.
	Sample func(text []byte) (_ geno.Sample, rest []byte, _ error)
	// Digits turns the rest into one digit per marker, and may overwrite scratch, which it can enlarge.
	Digits func(scratch *[]byte, rest []byte) ([]byte, error)
	Codes  Codes
	Legend string // the calls that are allowed, for messages
	// Markers is how many calls each line must have, according to Source. If it is 0, the first line decides.
	Markers int
	Source  string
}

type row struct {
	sample        geno.Sample
	calls         geno.Calls // along the markers
	line, markers int
}

// Read reads the remaining lines. It returns a matrix without loci, and the line of each sample.
func (l Layout) Read(in *lines.Reader) (_ *geno.Matrix, numbers []int, err error) {
	const chunksAtOnce = 64
	m := new(geno.Matrix)
	var rows []geno.Calls
	for err == nil {
		var pieces [][]row
		pieces, err = lines.ParseChunks(in, chunksAtOnce, l.parseChunk)
		for _, piece := range pieces {
			for _, r := range piece {
				if l.Markers == 0 {
					l.Markers, l.Source = r.markers, fmt.Sprint("line ", r.line)
				}
				if err := cmp.Or(l.checkCount(r.markers), checkSize(len(rows)+1, l.Markers)); err != nil {
					return nil, nil, lines.Line{Number: r.line}.Errorf("%w", err)
				}
				m.Samples, rows, numbers = append(m.Samples, r.sample), append(rows, r.calls), append(numbers, r.line)
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	if len(rows) == 0 {
		return nil, nil, errors.New("lists no individuals, so it holds no genotypes")
	}
	m.Calls = geno.TransposeCalls(rows, l.Markers)
	m.Phased = !anyHeterozygote(rows)
	return m, numbers, nil
}

// ReadUnique is Read for formats in which no ID may repeat.
func (l Layout) ReadUnique(in *lines.Reader) (*geno.Matrix, error) {
	m, numbers, err := l.Read(in)
	if err != nil {
		return nil, err
	}
	if first, second, found := genofile.Repeated(m.IDs()); found {
		return nil, fmt.Errorf("line %d: ID %.40q repeats line %d; rename or drop one", numbers[second], m.Samples[second].ID, numbers[first])
	}
	return m, nil
}

func (l Layout) checkCount(markers int) error {
	switch {
	case markers == 0:
		return errors.New("has no calls; the line is cut short, or spaces do not separate its columns")
	case l.Markers != 0 && markers != l.Markers:
		return fmt.Errorf("has calls for %d markers where %s has %d; one of the two is cut short, or they do not belong together", markers, l.Source, l.Markers)
	}
	return nil
}

func checkSize(samples, markers int) error {
	if samples > geno.MaxSamples {
		return genofile.ErrTooManySamples
	}
	if markers > geno.MaxLoci {
		return fmt.Errorf("more than %d loci, which is gsim's limit; thin them first", geno.MaxLoci)
	}
	// The calls are held twice, at up to three bits each.
	const locusBytes, callBytes = 200, 0.75
	return memory.Check(float64(markers)*(locusBytes+callBytes*float64(samples)), "reading this far")
}

func (l Layout) parseChunk(chunk lines.Chunk) (rows []row, _ error) {
	var scratch []byte
	for line := range chunk.Lines() {
		text, err := genofile.Trimmed(line)
		if err != nil {
			return nil, err
		}
		if len(text) == 0 {
			continue
		}
		r, err := l.parseRow(&scratch, text)
		if err != nil {
			return nil, line.Errorf("%w", err)
		}
		r.line = line.Number
		rows = append(rows, r)
	}
	return rows, nil
}

func (l Layout) parseRow(scratch *[]byte, text []byte) (r row, err error) {
	if l.Sample == nil {
		var id []byte
		id, text = genofile.CutField(text)
		r.sample.ID = string(id)
	} else if r.sample, text, err = l.Sample(text); err != nil {
		return r, err
	}
	digits, err := l.Digits(scratch, text)
	if err != nil {
		return r, err
	}
	var bad int
	if r.calls, bad = l.Codes.pack(digits); bad >= 0 {
		return r, fmt.Errorf("call %d is %q, not %s", bad+1, digits[bad:bad+1], l.Legend)
	}
	r.markers = len(digits)
	return r, l.checkCount(r.markers)
}

func anyHeterozygote(rows []geno.Calls) bool {
	for _, r := range rows {
		for w := range r.Hap1 {
			if r.Hap1[w] != r.Hap2[w] {
				return true
			}
		}
	}
	return false
}

// Unbroken is the Digits of formats that have no spaces between calls.
func Unbroken(_ *[]byte, rest []byte) ([]byte, error) {
	for len(rest) > 0 && genofile.IsSpace(rest[0]) {
		rest = rest[1:]
	}
	return rest, nil
}
