package vcf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/gsim/gsim/pkg/geno"
)

// parseCalls overwrites calls from a record's sample columns.
func (p *parser) parseCalls(calls *geno.Calls, columns []byte) (phased bool, err error) {
	size := cellSize*len(p.samples) - 1
	if len(columns) == size {
		if phased, ok := p.packCells(calls, columns); ok {
			return phased, nil
		}
	}
	p.cells = slices.Grow(p.cells[:0], size+1)[:size+1]
	if gatherCells(p.cells, columns) {
		if phased, ok := p.packCells(calls, p.cells[:size]); ok {
			return phased, nil
		}
	}
	return false, p.diagnose(columns)
}

// gatherCells rewrites each column as a cell. It leaves the usual ones for packCells to check.
func gatherCells(cells, columns []byte) (ok bool) {
	for ; len(cells) >= cellSize; cells = cells[cellSize:] {
		end := bytes.IndexByte(columns, '\t')
		if isLast := len(cells) == cellSize; isLast != (end < 0) {
			return false
		} else if isLast {
			end = len(columns)
		}
		if end > 3 && columns[3] == ':' && isSeparator(columns[1]) {
			binary.LittleEndian.PutUint32(cells, binary.LittleEndian.Uint32(columns)^(':'^'\t')<<24)
		} else if cell, err := toCell(columns[:end]); err == nil {
			copy(cells, cell[:])
		} else {
			return false
		}
		columns = columns[min(end+1, len(columns)):]
	}
	return true
}

func isSeparator(c byte) bool { return c == '|' || c == '/' }

var (
	errPolyploid = errors.New("has more than two alleles; gsim reads haploid and diploid calls only")
	errNoCall    = errors.New("is not a call of the alleles 0 (REF), 1 (ALT) or . (missing)")
)

// toCell reads the GT at the start of any sample column. A haploid call becomes a homozygote.
func toCell(column []byte) (cell [cellSize]byte, err error) {
	gt, _, _ := bytes.Cut(column, []byte(":"))
	if len(gt) > 0 && isSeparator(gt[0]) { // VCF 4.4 may give the first allele's phase
		gt = gt[1:]
	}
	switch {
	case len(gt) == 1 && isAllele(gt[0]):
		return [...]byte{gt[0], '|', gt[0], '\t'}, nil
	case len(gt) == 3 && isAllele(gt[0]) && isSeparator(gt[1]) && isAllele(gt[2]):
		return [...]byte{gt[0], gt[1], gt[2], '\t'}, nil
	case bytes.Count(gt, []byte("/"))+bytes.Count(gt, []byte("|")) > 1:
		return cell, errPolyploid
	}
	return cell, errNoCall
}

func isAllele(c byte) bool { return c == '0' || c == '1' || c == '.' }

// diagnose says what is wrong with sample columns that could not be read.
func (p *parser) diagnose(columns []byte) error {
	if err := p.checkCount(columns); err != nil {
		return err
	}
	for _, sample := range p.samples {
		var column []byte
		column, columns, _ = bytes.Cut(columns, tab)
		if _, err := toCell(column); err != nil {
			return fmt.Errorf("sample %.40q: genotype %.40q %w", sample.ID, column, err)
		}
	}
	return errors.New("the genotypes cannot be read")
}

func (p *parser) checkCount(columns []byte) error {
	if count := bytes.Count(columns, tab) + 1; count != len(p.samples) {
		return fmt.Errorf("has %d sample columns where the header names %d", count, len(p.samples))
	}
	return nil
}

// endsInHalfACall says whether the last column is a lone allele in a line that is not all haploid.
func endsInHalfACall(columns []byte) bool {
	lastTab := bytes.LastIndexByte(columns, '\t')
	last := string(columns[lastTab+1:])
	return (last == "0" || last == "1") && (lastTab < 0 || bytes.ContainsAny(columns, "/|:"))
}
