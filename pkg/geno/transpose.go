package geno

import "github.com/gsim/gsim/pkg/internal/parallel"

// Transpose turns bitmaps of n items each into n bitmaps of len(rows) items.
// A nil row counts as zeros.
func Transpose(rows []Bits, n int) []Bits {
	out := NewBits(n, len(rows))
	TransposeTo(out, rows)
	return out
}

// TransposeTo sets bit r of dst[i] to bit i of src[r]. A nil row of dst is skipped.
func TransposeTo(dst, src []Bits) {
	// Eight words are a cache line, so a square of 8 x 8 blocks uses each line whole.
	const line = 8
	parallel.Ranges(Words(len(dst)), line, func(firstWord, endWord int) {
		for rowWords := 0; rowWords < Words(len(src)); rowWords += line {
			for w := firstWord; w < endWord; w++ {
				for v := rowWords; v < min(rowWords+line, Words(len(src))); v++ {
					transposeBlock(dst[64*w:min(64*w+64, len(dst))], src[64*v:min(64*v+64, len(src))], v, w)
				}
			}
		}
	})
}

// transposeBlock moves word srcWord of up to 64 rows to word dstWord of up to 64 rows.
func transposeBlock(dst, src []Bits, dstWord, srcWord int) {
	var block [64]uint64
	for r, row := range src {
		if row != nil {
			block[r&63] = row[srcWord]
		}
	}
	Transpose64(&block)
	for i, row := range dst {
		if row != nil {
			row[dstWord] = block[i&63]
		}
	}
}

// Transpose64 transposes a square of bits in place, by swapping the off-diagonal quarters of ever smaller squares.
func Transpose64(block *[64]uint64) {
	for half, mask := 32, uint64(1<<32-1); half > 0; half, mask = half/2, mask^mask<<(half/2) {
		for r := 0; r < 64; r = (r + half + 1) &^ half {
			swap := (block[r&63]>>(half&63) ^ block[(r+half)&63]) & mask
			block[r&63] ^= swap << (half & 63)
			block[(r+half)&63] ^= swap
		}
	}
}
