package plink

import (
	"slices"
	"sync/atomic"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/simd"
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
const wordBytes = simd.ZippedBytes

func rowBytes(n int) int { return (n + 3) / 4 }

// lastWordMask selects the samples in the last word of a bitmap of n.
func lastWordMask(n int) uint64 { return ^uint64(0) >> (-n & 63) }

// padding returns the bits of a row that follow the last of n samples.
func padding(row []byte, n int) byte { return row[len(row)-1] >> (2 * ((n-1)%4 + 1)) }

// decodeRows decodes whole rows. Without heterozygotes there is no phase to be unsure of.
func decodeRows(rows []byte, n int) (calls []geno.Calls, phased bool) {
	width := rowBytes(n)
	calls = geno.NewCalls(len(rows)/width, n)
	var anyHet atomic.Bool
	parallel.Ranges(len(calls), 1+(128<<10)/width, func(from, to int) {
		scratch, tail := make(geno.Bits, geno.Words(n)), make([]byte, wordBytes)
		for j := from; j < to; j++ {
			if decodeRow(&calls[j], rows[j*width:(j+1)*width], n, scratch, tail) && !anyHet.Load() {
				anyHet.Store(true)
			}
		}
	})
	return calls, !anyHet.Load()
}

// decodeRow fills the planes of calls, and says whether there is a heterozygote.
// Missing calls go through scratch, since testing each word for them would be slower.
// The last word is padded in tail, which as a local would escape to the heap for every row.
func decodeRow(calls *geno.Calls, row []byte, n int, scratch geno.Bits, tail []byte) (anyHet bool) {
	last := len(scratch) - 1
	hap1, hap2 := calls.Hap1[:len(scratch)], calls.Hap2[:len(scratch)]
	copy(tail, row[last*wordBytes:])
	simd.Unzip(hap1[:last], hap2, row)
	simd.Unzip(hap1[last:], hap2[last:], tail)
	hap1[last] |= ^lastWordMask(n) // the padding becomes code 3, which sets no bit
	hap2[last] |= ^lastWordMask(n)

	var hets, missing uint64
	for w, low := range hap1 {
		high := hap2[w]
		hap1[w], hap2[w], scratch[w] = ^low, ^(low | high), low&^high
		hets, missing = hets|high&^low, missing|low&^high
	}
	if missing != 0 {
		calls.Missing = slices.Clone(scratch)
	}
	return hets != 0
}

func appendRows(out []byte, rows []geno.Calls, n int) []byte {
	low, high := make(geno.Bits, geno.Words(n)), make(geno.Bits, geno.Words(n))
	out = slices.Grow(out, len(rows)*rowBytes(n)+wordBytes)
	for _, calls := range rows {
		hap1, hap2 := calls.Hap1[:len(low)], calls.Hap2[:len(low)]
		for w := range low {
			low[w], high[w] = ^(hap1[w] | hap2[w]), ^(hap1[w] & hap2[w])
		}
		for w, missing := range calls.Missing {
			high[w] &^= missing
		}
		low[len(low)-1] &= lastWordMask(n)
		high[len(high)-1] &= lastWordMask(n)
		simd.Zip(low, high, out[len(out):cap(out)])
		out = out[:len(out)+rowBytes(n)]
	}
	return out
}
