package geno

import "github.com/gsim/gsim/pkg/internal/parallel"

// Span lists the indices from from to to-1.
func Span(from, to int) []int {
	indices := make([]int, to-from)
	for i := range indices {
		indices[i] = from + i
	}
	return indices
}

// isSpan says whether the indices are 0 to n-1, in order.
func isSpan(indices []int, n int) bool {
	for i, index := range indices {
		if index != i {
			return false
		}
	}
	return len(indices) == n
}

// Complement returns a bitmap of n items with every bit turned over.
func (b Bits) Complement(n int) Bits {
	out := make(Bits, len(b))
	for w, word := range b {
		out[w] = ^word
	}
	out[len(out)-1] &= ^uint64(0) >> (-n & 63)
	return out
}

// Swapped returns the calls of n samples as counts of the other allele.
func (c Calls) Swapped(n int) Calls {
	swapped := Calls{Hap1: c.Hap1.Complement(n), Hap2: c.Hap2.Complement(n)}
	swapped.SetMissing(c.Missing)
	return swapped
}

// ConcatCalls returns, for each locus, the calls of m samples followed by those of n others.
func ConcatCalls(first []Calls, m int, second []Calls, n int) []Calls {
	joined := NewCalls(len(first), m+n)
	parallel.Ranges(len(joined), 1024, func(from, to int) {
		for j := from; j < to; j++ {
			a, b, out := &first[j], &second[j], &joined[j]
			out.Hap1.concat(a.Hap1, m, b.Hap1)
			out.Hap2.concat(a.Hap2, m, b.Hap2)
			if a.Missing != nil || b.Missing != nil {
				out.Missing = make(Bits, len(out.Hap1))
				out.Missing.concat(a.Missing, m, b.Missing)
			}
		}
	})
	return joined
}

// concat fills an empty bitmap with m items of first, then those of second. Either may be nil.
func (b Bits) concat(first Bits, m int, second Bits) {
	copy(b, first)
	rest, shift := b[m/64:], uint(m%64)
	for w, word := range second {
		rest[w] |= word << shift
		if carried := word >> (64 - shift); carried != 0 {
			rest[w+1] |= carried
		}
	}
}
