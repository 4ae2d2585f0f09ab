package vcf

import (
	"math/bits"
	"slices"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// Most files hold nothing but cells, and every other call is rewritten as one.
const cellSize = simd.CellSize

var refCells = simd.Cells(slices.Repeat([]byte("0|0\t"), 64))

// packCells overwrites calls from their cells, the last of which lacks its tab.
// It fails if they are not all cells.
func (p *parser) packCells(calls *geno.Calls, cells []byte) (phased, ok bool) {
	var unphased uint64
	calls.Missing = nil
	for w := range calls.Hap1 {
		if len(cells) < len(p.padded) {
			p.padded = refCells
			copy(p.padded[:], cells)
			cells = p.padded[:]
		}
		hap1, hap2, missing, slashes, ok := simd.PackCells((*simd.Cells)(cells))
		if !ok {
			return false, false
		}
		cells = cells[len(p.padded):]
		calls.Hap1[w], calls.Hap2[w] = hap1&^missing, hap2&^missing
		unphased |= (hap1 ^ hap2) &^ missing & slashes
		if missing != 0 {
			if calls.Missing == nil {
				calls.Missing = make(geno.Bits, len(calls.Hap1))
			}
			calls.Missing[w] = missing
		}
	}
	return unphased == 0, true
}

// cellTable spells four calls, indexed by their four first alleles and then their four second.
type cellTable [256][4 * cellSize]byte

func newCellTable(separator byte) (table *cellTable) {
	table = new(cellTable)
	for index := range table {
		for i := range 4 {
			copy(table[index][cellSize*i:], []byte{'0' + byte(index>>i&1), separator, '0' + byte(index>>(4+i)&1), '\t'})
		}
	}
	return table
}

var phasedCells, unphasedCells = newCellTable('|'), newCellTable('/')

// appendCells appends the calls of n samples and ends the line.
func appendCells(out []byte, calls geno.Calls, n int, phased bool) []byte {
	const wordSize = 64 * cellSize
	start := len(out)
	out = slices.Grow(out, wordSize*len(calls.Hap1))
	for w, first := range calls.Hap1 {
		second, table := calls.Hap2[w], phasedCells
		if !phased {
			first, second, table = first&second, first|second, unphasedCells
		}
		cells := (*[wordSize]byte)(out[start+w*wordSize : start+(w+1)*wordSize])
		for at := 0; at < wordSize; at += 4 * cellSize {
			*(*[4 * cellSize]byte)(cells[at:]) = table[byte(first&15|second<<4)]
			first, second = first>>4, second>>4
		}
	}
	out = out[:start+cellSize*n]
	for w, missing := range calls.Missing {
		for ; missing != 0; missing &= missing - 1 {
			copy(out[start+cellSize*(64*w+bits.TrailingZeros64(missing)):], "./.")
		}
	}
	out[len(out)-1] = '\n'
	return out
}
