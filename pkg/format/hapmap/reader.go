// Package hapmap reads genotypes in the HapMap text format, as letter pairs or as single IUPAC letters.
//
// The format defines no counted allele, so the second of the column "alleles" is taken. Where calls hold a letter
// that the column lacks, it replaces one that no call has. Markers that are not biallelic are skipped and counted.
package hapmap

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/lines"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

// leadingColumns come before the samples.
const leadingColumns = 11

var header = regexp.MustCompile(`^\x{feff}?\s*(?i:rs[#.]?[\t ]alleles[\t ])`)

// Detect says whether a file's first bytes are those of a HapMap file.
func Detect(head []byte) bool { return header.Match(head) }

// Reader is a geno.Reader.
type Reader struct {
	in        *lines.Reader
	separator byte
	samples   []geno.Sample
	report    progress.Reporter

	kept, skipped, relabelled int
	err                       error
}

// NewReader reads the header.
func NewReader(r io.Reader, report progress.Reporter) (*Reader, error) {
	reader := &Reader{in: lines.NewReader(r), separator: '\t', report: report}
	line, err := genofile.Header(reader.in)
	if err != nil {
		return nil, err
	}
	if !Detect(line.Text) {
		return nil, line.Errorf("a HapMap file starts with the columns rs# and alleles, with tabs between them, no quotes and no title above")
	}
	if bytes.IndexByte(line.Text, '\t') < 0 {
		reader.separator = ' '
	}
	switch n := bytes.Count(line.Text, []byte{reader.separator}) + 1 - leadingColumns; {
	case n < 1:
		return nil, line.Errorf("names no samples after the %d leading columns", leadingColumns)
	case n > geno.MaxSamples:
		return nil, line.Errorf("%w", genofile.ErrTooManySamples)
	}
	ids := strings.Split(string(line.Text), string(rune(reader.separator)))[leadingColumns:]
	for i := range ids {
		ids[i] = strings.TrimSpace(ids[i])
		reader.samples = append(reader.samples, geno.Sample{ID: ids[i]})
	}
	if err := genofile.CheckSamples(ids); err != nil {
		return nil, line.Errorf("%w", err)
	}
	return reader, nil
}

// Read returns the next block of loci.
func (r *Reader) Read() (*geno.Matrix, error) {
	n := len(r.samples)
	for r.err == nil {
		var pieces []piece
		pieces, r.err = lines.ParseChunks(r.in, max(2, genofile.BlockLoci(n)*(32+3*n)/max(lines.ChunkSize, 3*n)), r.parseChunk)
		block := &geno.Matrix{Samples: r.samples, Phased: true}
		for _, p := range pieces {
			block.Loci, block.Calls = append(block.Loci, p.loci...), append(block.Calls, p.calls...)
			block.Phased = block.Phased && !p.anyHet
			r.kept, r.skipped, r.relabelled = r.kept+len(p.loci), r.skipped+p.skipped, r.relabelled+p.relabelled
		}
		if errors.Is(r.err, io.EOF) {
			r.err = r.finish()
		}
		if len(block.Loci) > 0 && (r.err == nil || errors.Is(r.err, io.EOF)) {
			return block, nil
		}
	}
	return nil, r.err
}

// finish reports what was skipped, and returns io.EOF unless that was everything.
func (r *Reader) finish() error {
	switch {
	case r.kept+r.skipped == 0:
		return errors.New("has a header but no markers, so it holds no genotypes")
	case r.kept == 0:
		return fmt.Errorf("holds no usable genotypes: none of its %d markers has two alleles out of A, C, G, T, + and -", r.skipped)
	case r.skipped > 0:
		r.report.Notef("skipped %d of %d markers that do not have two alleles out of A, C, G, T, + and -", r.skipped, r.kept+r.skipped)
	}
	if r.relabelled > 0 {
		r.report.Notef("%d markers have calls with a letter that the column alleles lacks; their alleles are taken from the calls", r.relabelled)
	}
	return io.EOF
}
