package plink

import (
	"encoding/binary"
	"slices"

	"github.com/gsim/gsim/pkg/geno"
)

// A row of a .bed file has two bits a sample, first sample lowest:
//
//	high low
//	   0   0  two copies of A1
//	   0   1  missing
//	   1   0  one copy
//	   1   1  none
//
// Sixteen bytes thus hold the samples of one word of a geno.Bits.
const wordBytes = 16

func rowBytes(n int) int { return (n + 3) / 4 }

// lastWordMask selects the samples in the last word of a bitmap of n.
func lastWordMask(n int) uint64 { return ^uint64(0) >> (-n & 63) }

// padding returns the bits of a row that follow the last of n samples.
func padding(row []byte, n int) byte { return row[len(row)-1] >> (2 * ((n-1)%4 + 1)) }

// decodeRow fills the planes of calls, and says whether there is a heterozygote.
func decodeRow(calls *geno.Calls, row []byte, n int) (anyHet bool) {
	var tail [wordBytes]byte
	var hets uint64
	hap1, hap2, valid := calls.Hap1, calls.Hap2[:len(calls.Hap1)], ^uint64(0)
	for w := range hap1 {
		piece := row[w*wordBytes:]
		if w == len(hap1)-1 {
			copy(tail[:], piece)
			piece, valid = tail[:], lastWordMask(n)
		}
		first, second := unzip(binary.LittleEndian.Uint64(piece)), unzip(binary.LittleEndian.Uint64(piece[8:]))
		low, high := swapHalves(first, second)
		hap1[w], hap2[w] = ^low&valid, ^(low|high)&valid
		hets |= high &^ low & valid
		if missing := low &^ high & valid; missing != 0 {
			if calls.Missing == nil {
				calls.Missing = make(geno.Bits, len(hap1))
			}
			calls.Missing[w] = missing
		}
	}
	return hets != 0
}

func appendRow(out []byte, calls geno.Calls, n int) []byte {
	end := len(out) + rowBytes(n)
	out = slices.Grow(out, wordBytes*len(calls.Hap1))
	for w, hap1 := range calls.Hap1 {
		low, high := ^(hap1 | calls.Hap2[w]), ^(hap1 & calls.Hap2[w])
		if calls.Missing != nil {
			high &^= calls.Missing[w]
		}
		if w == len(calls.Hap1)-1 {
			low, high = low&lastWordMask(n), high&lastWordMask(n)
		}
		first, second := swapHalves(low, high)
		out = binary.LittleEndian.AppendUint64(out, zip(first))
		out = binary.LittleEndian.AppendUint64(out, zip(second))
	}
	return out[:end]
}

// swapHalves exchanges the upper half of a with the lower half of b.
func swapHalves(a, b uint64) (lowers, uppers uint64) {
	return a<<32>>32 | b<<32, a>>32 | b>>32<<32
}

// unzip moves the even bits to the lower half and the odd bits to the upper (Hacker's Delight, 7-2).
func unzip(x uint64) uint64 {
	x = swapBits(x, 0x2222222222222222, 1)
	x = swapBits(x, 0x0c0c0c0c0c0c0c0c, 2)
	x = swapBits(x, 0x00f000f000f000f0, 4)
	x = swapBits(x, 0x0000ff000000ff00, 8)
	return swapBits(x, 0x00000000ffff0000, 16)
}

// zip undoes unzip.
func zip(x uint64) uint64 {
	x = swapBits(x, 0x00000000ffff0000, 16)
	x = swapBits(x, 0x0000ff000000ff00, 8)
	x = swapBits(x, 0x00f000f000f000f0, 4)
	x = swapBits(x, 0x0c0c0c0c0c0c0c0c, 2)
	return swapBits(x, 0x2222222222222222, 1)
}

// swapBits exchanges the bits under mask with those a distance above them.
func swapBits(x, mask uint64, distance uint) uint64 {
	differ := (x ^ x>>distance) & mask
	return x ^ differ ^ differ<<distance
}
