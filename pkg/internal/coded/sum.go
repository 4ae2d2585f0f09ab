package coded

import (
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/parallel"
)

// Sum returns the sum of the columns for each of n individuals. An individual's
// sum depends neither on the number of threads nor on the other individuals.
func Sum(columns []Column, n int) []float64 {
	// A fixed number of partial sums keeps the order of additions fixed.
	const pieces = 8
	partial := make([][][8][8]float64, pieces)
	parallel.For(pieces, func(piece int) {
		partial[piece] = make([][8][8]float64, geno.Words(n))
		for own := columns[piece*len(columns)/pieces : (piece+1)*len(columns)/pieces]; len(own) > 0; own = own[min(4, len(own)):] {
			four := [4]Column{{Calls: own[0].Calls}, {Calls: own[0].Calls}, {Calls: own[0].Calls}, {Calls: own[0].Calls}}
			copy(four[:], own)
			addFour(partial[piece], &four)
		}
	})
	total := make([]float64, n)
	for _, sums := range partial {
		for i := range total {
			total[i] += sums[i/64][i%8][i/8%8]
		}
	}
	return total
}

// addFour looks up four columns at once, by a byte of their states. Transposing their eight words of state
// bits within each byte gives those bytes, with individual 8b+k of a word at byte b of word k.
func addFour(sums [][8][8]float64, columns *[4]Column) {
	var table [256]float64
	var lower [16]float64
	for e := range lower {
		lower[e] = columns[0].Values[e&3] + columns[1].Values[e>>2]
	}
	for e := range 16 {
		upper := columns[2].Values[e&3] + columns[3].Values[e>>2]
		row := (*[16]float64)(table[16*e:])
		for k, value := range &lower {
			row[k] = upper + value
		}
	}
	for w := range sums {
		a, b := columns[0].Calls.StateBits(w)
		c, d := columns[1].Calls.StateBits(w)
		e, f := columns[2].Calls.StateBits(w)
		g, h := columns[3].Calls.StateBits(w)
		const ones, twos, fours = 0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f
		a, b = exchange(a, b, 1, ones)
		c, d = exchange(c, d, 1, ones)
		e, f = exchange(e, f, 1, ones)
		g, h = exchange(g, h, 1, ones)
		a, c = exchange(a, c, 2, twos)
		b, d = exchange(b, d, 2, twos)
		e, g = exchange(e, g, 2, twos)
		f, h = exchange(f, h, 2, twos)
		var bytes [8]uint64
		bytes[0], bytes[4] = exchange(a, e, 4, fours)
		bytes[1], bytes[5] = exchange(b, f, 4, fours)
		bytes[2], bytes[6] = exchange(c, g, 4, fours)
		bytes[3], bytes[7] = exchange(d, h, 4, fours)
		for k, word := range &bytes {
			out := &sums[w][k]
			out[0], out[1], out[2], out[3] = out[0]+table[uint8(word)], out[1]+table[uint8(word>>8)], out[2]+table[uint8(word>>16)], out[3]+table[uint8(word>>24)]
			out[4], out[5], out[6], out[7] = out[4]+table[uint8(word>>32)], out[5]+table[uint8(word>>40)], out[6]+table[uint8(word>>48)], out[7]+table[word>>56]
		}
	}
}

// exchange swaps the upper parts of a's fields with the lower parts of b's.
func exchange(a, b uint64, shift uint, lower uint64) (_, _ uint64) {
	differ := (a>>shift ^ b) & lower
	return a ^ differ<<shift, b ^ differ
}
