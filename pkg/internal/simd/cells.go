package simd

import "encoding/binary"

// CellSize is the length of a cell: a call as VCF usually spells it, "a|b\t" or "a/b\t", where an allele is 0, 1 or a dot.
const CellSize = 4

// Cells is the text of one word of calls.
type Cells [64 * CellSize]byte

// PackCells marks the cells whose first allele is 1, whose second is, that have a dot, and that have a slash.
// It fails if they are not all cells.
func PackCells(cells *Cells) (first, second, dots, slashes uint64, ok bool) {
	return active.packCells(cells)
}

func packCellsGo(cells *Cells) (first, second, dots, slashes uint64, ok bool) {
	for shift := 0; shift < 64; shift += 16 {
		ones, dot, slash, ok := packGroup((*[16 * CellSize]byte)(cells[shift*CellSize:]))
		if !ok {
			return 0, 0, 0, 0, false
		}
		first |= ones & 0xffff << shift
		second |= ones >> 16 << shift
		dots |= (dot | dot>>16) & 0xffff << shift
		slashes |= slash << shift
	}
	return first, second, dots, slashes, true
}

// packGroup finds the ones, dots and slashes of 16 cells, two cells at a time.
// Bit i stands for cell i's first allele or its separator, and bit 16+i for its second allele.
func packGroup(group *[16 * CellSize]byte) (ones, dots, slashes uint64, ok bool) {
	const (
		refPair    = 0x09307c30_09307c30 // "0|0\t0|0\t"
		alleles    = 0x00010001_00010001
		separators = 0x00000001_00000001
	)
	var stray uint64
	for at := len(group) - 8; at >= 0; at -= 8 {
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
