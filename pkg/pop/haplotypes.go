package pop

import (
	"math/rand/v2"
	"slices"

	"github.com/gsim/gsim/pkg/geno"
)

// bitTable is equally long bitmaps in one piece. As the haplotypes of one
// chromosome, it has animal i's paternal one in row 2i and its maternal one in row 2i+1.
type bitTable struct {
	words []uint64
	width int // of a row, in words
}

// resized returns a table of any content, in the same memory if that is large enough.
func (t bitTable) resized(rows, items int) bitTable {
	width := geno.Words(items)
	return bitTable{slices.Grow(t.words[:0], rows*width)[:rows*width], width}
}

func (t bitTable) rows() int { return len(t.words) / t.width }

func (t bitTable) row(r int) geno.Bits { return t.words[r*t.width : (r+1)*t.width] }

func (t bitTable) slice(from, to int) bitTable {
	return bitTable{t.words[from*t.width : to*t.width], t.width}
}

// list returns the rows, in the memory of an earlier list.
func (t bitTable) list(reuse []geno.Bits) []geno.Bits {
	rows := slices.Grow(reuse[:0], t.rows())
	for r := range t.rows() {
		rows = append(rows, t.row(r))
	}
	return rows
}

// toCalls writes the haplotypes of the given animals, a row per locus.
func (t bitTable) toCalls(calls []geno.Calls, animals []int) {
	byLocus, byAnimal := make([]geno.Bits, len(calls)), make([]geno.Bits, len(animals))
	for strand := range 2 {
		for j := range calls {
			byLocus[j] = calls[j].Hap(strand)
		}
		for k, animal := range animals {
			byAnimal[k] = t.row(2*animal + strand)
		}
		geno.TransposeTo(byLocus, byAnimal)
	}
}

// fill draws the founders' haplotypes.
func (f Founders) fill(haplotypes bitTable, source *rand.PCG) {
	if f.Kind == Independent {
		for w := range haplotypes.words {
			haplotypes.words[w] = randomBits(f.Frequency, source)
		}
		return
	}
	for w := range haplotypes.width {
		line := source.Uint64()
		for h := 0; h < haplotypes.rows(); h += 2 {
			haplotypes.row(h)[w], haplotypes.row(h + 1)[w] = line, ^line
		}
	}
}

// randomBits returns 64 bits that are each on with probability p. It compares
// 64 uniform numbers with p at once, a binary digit at a time.
func randomBits(p float64, source *rand.PCG) (below uint64) {
	for tied := ^uint64(0); tied != 0 && p > 0; {
		digits := source.Uint64()
		if p *= 2; p >= 1 {
			below, tied, p = below|tied&^digits, tied&digits, p-1
		} else {
			tied &^= digits
		}
	}
	return below
}
