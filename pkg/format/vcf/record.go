package vcf

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/lines"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// The fixed columns that gsim reads.
const (
	chromColumn  = 0
	posColumn    = 1
	idColumn     = 2
	refColumn    = 3
	altColumn    = 4
	infoColumn   = 7
	formatColumn = 8
)

// tally counts records by what became of them.
type tally struct{ kept, multiAllelic, withoutGT int }

// piece is what a chunk of lines holds.
type piece struct {
	tally
	loci     []geno.Locus
	calls    []geno.Calls
	unphased bool
	unended  bool
}

// parser is one goroutine's scratch space.
type parser struct {
	header
	cells  []byte
	padded simd.Cells // the last cells of a record
	chrom  string     // of the last locus
}

func (p *parser) parseChunk(chunk lines.Chunk) (out piece, _ error) {
	// A record takes two bytes a sample or more, which bounds the memory that short lines can claim.
	n := len(p.samples)
	most := min(chunk.Count, 1+len(chunk.Text)/(2*n+fixedCount))
	out.loci, out.calls = make([]geno.Locus, 0, most), geno.NewCalls(most, n)
	for line := range chunk.Lines() {
		if line.Text = trimEnd(line.Text); len(line.Text) == 0 {
			continue
		}
		out.unended = line.Unended
		if err := p.parseRecord(&out, line); err != nil {
			if line.Unended {
				err = fmt.Errorf("the file stops within this line, so it is probably cut short: %w", err)
			}
			return out, line.Errorf("%w", err)
		}
	}
	out.calls = out.calls[:out.kept]
	return out, nil
}

func (p *parser) parseRecord(out *piece, line lines.Line) error {
	if line.Text[0] == '#' {
		return errors.New("a header line among the records; join files with bcftools concat")
	}
	var fixed [fixedCount][]byte
	columns := line.Text
	for i := range fixed {
		end := bytes.IndexByte(columns, '\t')
		if end < 0 {
			return fmt.Errorf("has %d tab-separated columns where the header has %d", i+1, fixedCount+len(p.samples))
		}
		if end == 0 && i <= altColumn {
			return fmt.Errorf("column %d is empty; a missing value is written as a dot", i+1)
		}
		fixed[i], columns = columns[:end], columns[end+1:]
	}
	switch gt := keyIndex(fixed[formatColumn], "GT"); {
	case bytes.IndexByte(fixed[altColumn], ',') >= 0:
		out.multiAllelic++
		return p.checkCount(columns)
	case gt < 0:
		out.withoutGT++
		return p.checkCount(columns)
	case gt > 0:
		return fmt.Errorf("FORMAT %.40q does not start with GT, as VCF requires", fixed[formatColumn])
	}
	locus, err := p.parseLocus(&fixed)
	if err != nil {
		return err
	}
	phased, err := p.parseCalls(&out.calls[out.kept], columns)
	if err != nil {
		return err
	}
	if line.Unended && endsInHalfACall(columns) {
		return errors.New("the last genotype has one allele; if it is haploid, end the line")
	}
	out.loci, out.kept, out.unphased = append(out.loci, locus), out.kept+1, out.unphased || !phased
	return nil
}

// keyIndex finds a key in a FORMAT column, or returns -1.
func keyIndex(format []byte, key string) (index int) {
	for name := range bytes.SplitSeq(format, []byte(":")) {
		if string(name) == key {
			return index
		}
		index++
	}
	return -1
}

func (p *parser) parseLocus(fixed *[fixedCount][]byte) (locus geno.Locus, err error) {
	pos, err := genofile.ParsePosition(fixed[posColumn])
	if err != nil {
		return locus, err
	}
	if pos < 0 {
		return locus, fmt.Errorf("position %d is negative; write 0 for a position that is not known", pos)
	}
	locus = genofile.NewLocus(p.chrom, fixed[chromColumn], fixed[idColumn], pos, string(fixed[refColumn]), string(fixed[altColumn]))
	p.chrom = locus.Chrom
	for entry := range bytes.SplitSeq(fixed[infoColumn], []byte(";")) {
		if string(entry) == qtlFlag {
			locus.Role = geno.QTL
		}
		if value, ok := bytes.CutPrefix(entry, []byte(cmKey+"=")); ok && p.hasCM {
			if locus.CM, ok = genofile.ParseCM(value); !ok {
				return locus, fmt.Errorf("genetic position %.40q is not a number with a decimal point", entry)
			}
		}
	}
	return locus, nil
}
