// Package vcf reads and writes the genotypes of uncompressed VCF text. Package bgzf compresses it.
//
// ALT is the counted allele. A haploid call counts 0 or 2, a half-missing call is missing, and higher
// ploidy is an error. Multi-allelic records and those without GT are skipped and counted. QUAL and
// FILTER are not consulted. The INFO keys CM and GSIM_QTL hold a locus's genetic position and role.
package vcf

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/lines"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

// recordBytes is about the length of a record of n samples that holds GT alone.
func recordBytes(n int) int { return 32 + cellSize*n }

// Reader is a geno.Reader. A block is unphased only if a heterozygote in it is written with a slash.
type Reader struct {
	header
	in      *lines.Reader
	report  progress.Reporter
	parsers sync.Pool
	total   tally
	err     error
}

// NewReader reads the header.
func NewReader(r io.Reader, report progress.Reporter) (*Reader, error) {
	in := lines.NewReader(r)
	h, err := readHeader(in)
	if err != nil {
		return nil, err
	}
	return &Reader{header: h, in: in, report: report, parsers: sync.Pool{New: func() any { return &parser{header: h} }}}, nil
}

// Read returns the next block of loci.
func (r *Reader) Read() (*geno.Matrix, error) {
	for r.err == nil {
		n := len(r.samples)
		chunks := max(2, genofile.BlockLoci(n)*recordBytes(n)/max(lines.ChunkSize, recordBytes(n)))
		pieces, err := lines.ParseChunks(r.in, chunks, func(chunk lines.Chunk) (piece, error) {
			p := r.parsers.Get().(*parser)
			defer r.parsers.Put(p)
			return p.parseChunk(chunk)
		})
		block := r.join(pieces)
		if r.err = err; errors.Is(err, io.EOF) {
			r.err = r.finish()
		}
		if len(block.Loci) > 0 && (r.err == nil || errors.Is(r.err, io.EOF)) {
			return block, nil
		}
	}
	return nil, r.err
}

func (r *Reader) join(pieces []piece) *geno.Matrix {
	size := 0
	for _, p := range pieces {
		size += p.kept
	}
	block := &geno.Matrix{Samples: r.samples, Phased: true, Loci: make([]geno.Locus, 0, size), Calls: make([]geno.Calls, 0, size)}
	for _, p := range pieces {
		if p.unended {
			r.report.Notef("the last line has no line end; check that the file is not cut short")
		}
		block.Loci, block.Calls = append(block.Loci, p.loci...), append(block.Calls, p.calls...)
		block.Phased = block.Phased && !p.unphased
		r.total = tally{r.total.kept + p.kept, r.total.multiAllelic + p.multiAllelic, r.total.withoutGT + p.withoutGT}
	}
	return block
}

// finish reports what was skipped, and returns io.EOF unless that was everything.
func (r *Reader) finish() error {
	t := r.total
	records := t.kept + t.multiAllelic + t.withoutGT
	if records == 0 {
		return errors.New("has a header but no records, so it holds no genotypes")
	}
	if t.kept == 0 {
		return fmt.Errorf("holds no usable genotypes: of %d records, %d are multi-allelic (bcftools norm -m- splits them) and %d have no GT field",
			records, t.multiAllelic, t.withoutGT)
	}
	if t.multiAllelic > 0 {
		r.report.Notef("skipped %d of %d records as multi-allelic; bcftools norm -m- splits them", t.multiAllelic, records)
	}
	if t.withoutGT > 0 {
		r.report.Notef("skipped %d of %d records for having no GT field", t.withoutGT, records)
	}
	return io.EOF
}
