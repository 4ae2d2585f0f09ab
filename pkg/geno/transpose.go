package geno

import (
	"github.com/gsim/gsim/pkg/internal/fastmath"
	"github.com/gsim/gsim/pkg/internal/parallel"
)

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
// Eight rows at a time stay in registers for three such steps.
func Transpose64(block *[64]uint64) {
	const bytes, shorts, halves = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff
	for r := range 8 {
		a, e := fastmath.Exchange(block[r], block[r+32], 32, halves)
		b, f := fastmath.Exchange(block[r+8], block[r+40], 32, halves)
		c, g := fastmath.Exchange(block[r+16], block[r+48], 32, halves)
		d, h := fastmath.Exchange(block[r+24], block[r+56], 32, halves)
		a, c = fastmath.Exchange(a, c, 16, shorts)
		b, d = fastmath.Exchange(b, d, 16, shorts)
		e, g = fastmath.Exchange(e, g, 16, shorts)
		f, h = fastmath.Exchange(f, h, 16, shorts)
		block[r], block[r+8] = fastmath.Exchange(a, b, 8, bytes)
		block[r+16], block[r+24] = fastmath.Exchange(c, d, 8, bytes)
		block[r+32], block[r+40] = fastmath.Exchange(e, f, 8, bytes)
		block[r+48], block[r+56] = fastmath.Exchange(g, h, 8, bytes)
	}
	for r := 0; r < 64; r += 8 {
		TransposeBytes((*[8]uint64)(block[r:]))
	}
}

// TransposeBytes transposes the eight squares of bits that the words have at each byte.
func TransposeBytes(rows *[8]uint64) {
	const ones, twos, fours = 0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f
	a, e := fastmath.Exchange(rows[0], rows[4], 4, fours)
	b, f := fastmath.Exchange(rows[1], rows[5], 4, fours)
	c, g := fastmath.Exchange(rows[2], rows[6], 4, fours)
	d, h := fastmath.Exchange(rows[3], rows[7], 4, fours)
	a, c = fastmath.Exchange(a, c, 2, twos)
	b, d = fastmath.Exchange(b, d, 2, twos)
	e, g = fastmath.Exchange(e, g, 2, twos)
	f, h = fastmath.Exchange(f, h, 2, twos)
	rows[0], rows[1] = fastmath.Exchange(a, b, 1, ones)
	rows[2], rows[3] = fastmath.Exchange(c, d, 1, ones)
	rows[4], rows[5] = fastmath.Exchange(e, f, 1, ones)
	rows[6], rows[7] = fastmath.Exchange(g, h, 1, ones)
}
