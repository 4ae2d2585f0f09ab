package vcf

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/gsim/gsim/pkg/geno"
)

// A cell is a call in four bytes, "a|b\t" or "a/b\t", where an allele is 0, 1 or a dot.
// Most files hold nothing else, and every other call is rewritten as a cell.
const (
	cellSize  = 4
	groupSize = 16 * cellSize // the cells that pack into 16 bits a plane
)

var refGroup = [groupSize]byte(slices.Repeat([]byte("0|0\t"), groupSize/cellSize))

// packCells overwrites calls from their cells, the last of which lacks its tab.
// It fails if they are not all cells.
func packCells(calls *geno.Calls, cells []byte) (phased, ok bool) {
	var unphased uint64
	calls.Missing = nil
	for w := range calls.Hap1 {
		var hap1, hap2, missing, slashes uint64
		for shift := 0; shift < 64 && len(cells) > 0; shift += 16 {
			if len(cells) < groupSize {
				padded := refGroup
				copy(padded[:], cells)
				cells = padded[:]
			}
			ones, dots, slash, ok := packGroup((*[groupSize]byte)(cells))
			if !ok {
				return false, false
			}
			hap1 |= ones & 0xffff << shift
			hap2 |= ones >> 16 << shift
			missing |= (dots | dots>>16) & 0xffff << shift
			slashes |= slash << shift
			cells = cells[groupSize:]
		}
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

// packGroup finds the ones, dots and slashes of 16 cells, two cells at a time.
// Bit i stands for cell i's first allele or its separator, and bit 16+i for its second allele.
func packGroup(group *[groupSize]byte) (ones, dots, slashes uint64, ok bool) {
	const (
		refPair    = 0x09307c30_09307c30 // "0|0\t0|0\t"
		alleles    = 0x00010001_00010001
		separators = 0x00000001_00000001
	)
	var stray uint64
	for at := groupSize - 8; at >= 0; at -= 8 {
		// Against refPair, a 1 flips bit 0 of its byte, a dot bit 1 among others, and a slash
		// bit 0 among others. Whatever those three do not explain is stray.
		flips := binary.LittleEndian.Uint64(group[at:]) ^ refPair
		one, dot, slash := flips&alleles, flips>>1&alleles, flips>>8&separators
		stray |= flips ^ one ^ dot*('.'^'0') ^ slash*(('/'^'|')<<8)
		ones, dots, slashes = ones<<2+one, dots<<2+dot, slashes<<2+slash
	}
	return mergePairs(ones), mergePairs(dots), mergePairs(slashes), stray|ones&dots == 0
}

// mergePairs moves the bits of each pair's second cell from the upper half to the odd places of the lower.
func mergePairs(x uint64) uint64 { return (x | x>>31) & 0xffffffff }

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
