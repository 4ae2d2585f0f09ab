package coded

import (
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/parallel"
)

// Sum returns the sum of so many columns for each of n individuals. An individual's
// sum depends neither on the number of threads nor on the other individuals.
func Sum(count int, column func(j int) Column, n int) []float64 {
	partial := make([][][8][8]float64, pieces)
	parallel.For(pieces, func(piece int) {
		partial[piece] = make([][8][8]float64, geno.Words(n))
		var four [4]Column
		for j, end := piece*count/pieces, (piece+1)*count/pieces; j < end; j += len(four) {
			for k := range four {
				if four[k] = column(min(j+k, end-1)); j+k >= end {
					four[k].Values = [4]float64{}
				}
			}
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
		var bytes [8]uint64
		bytes[0], bytes[1] = columns[0].Calls.StateBits(w)
		bytes[2], bytes[3] = columns[1].Calls.StateBits(w)
		bytes[4], bytes[5] = columns[2].Calls.StateBits(w)
		bytes[6], bytes[7] = columns[3].Calls.StateBits(w)
		geno.TransposeBytes(&bytes)
		for k, word := range &bytes {
			out := &sums[w][k]
			out[0], out[1], out[2], out[3] = out[0]+table[uint8(word)], out[1]+table[uint8(word>>8)], out[2]+table[uint8(word>>16)], out[3]+table[uint8(word>>24)]
			out[4], out[5], out[6], out[7] = out[4]+table[uint8(word>>32)], out[5]+table[uint8(word>>40)], out[6]+table[uint8(word>>48)], out[7]+table[word>>56]
		}
	}
}
