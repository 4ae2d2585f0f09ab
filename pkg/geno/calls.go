package geno

import (
	"encoding/binary"
	"math/bits"

	"github.com/gsim/gsim/pkg/internal/memory"
)

// Bits is a bitmap: item i is bit i%64 of word i/64. Bits past the last item are zero.
type Bits []uint64

// Words is the length of a bitmap of n items.
func Words(n int) int { return (n + 63) / 64 }

// Get returns bit i as 0 or 1.
func (b Bits) Get(i int) int { return int(b[i>>6] >> (i & 63) & 1) }

// Set turns bit i on.
func (b Bits) Set(i int) { b[i>>6] |= 1 << (i & 63) }

// Count is the number of bits that are on.
func (b Bits) Count() (n int) {
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

// Load fills the bitmap from the bytes of n items, lowest bit first, and returns it.
func (b Bits) Load(bytes []byte, n int) Bits {
	last := len(b) - 1
	for w := range last {
		b[w] = binary.LittleEndian.Uint64(bytes[8*w:])
	}
	var tail [8]byte
	copy(tail[:], bytes[8*last:])
	b[last] = binary.LittleEndian.Uint64(tail[:]) & (^uint64(0) >> (-n & 63))
	return b
}

// NewBits allocates rows bitmaps of n items each, in one piece.
func NewBits(rows, n int) []Bits {
	words := Words(n)
	all, out := Bits(memory.Large[uint64](rows*words)), make([]Bits, rows)
	for r := range out {
		out[r] = all[r*words : (r+1)*words : (r+1)*words]
	}
	return out
}

// Calls holds one locus for all samples. The count of the alt allele is Hap1 + Hap2.
// A missing call is zero in both; Missing is nil when there is none.
type Calls struct {
	Hap1, Hap2, Missing Bits
}

// NewCalls allocates loci rows for n samples, all homozygous for the ref allele.
func NewCalls(loci, n int) []Calls {
	planes, calls := NewBits(2*loci, n), make([]Calls, loci)
	for j := range calls {
		calls[j] = Calls{Hap1: planes[2*j], Hap2: planes[2*j+1]}
	}
	return calls
}

// Missing is the state of a missing call, after the allele counts 0, 1 and 2.
const Missing = 3

// State is sample i's count of the alt allele, or Missing.
func (c Calls) State(i int) int {
	if c.Missing != nil && c.Missing.Get(i) == 1 {
		return Missing
	}
	return c.Hap1.Get(i) + c.Hap2.Get(i)
}

// StateBits returns the two binary digits of the states of the 64 samples of a word.
func (c *Calls) StateBits(word int) (low, high uint64) {
	low, high = c.Hap1[word]^c.Hap2[word], c.Hap1[word]&c.Hap2[word]
	if c.Missing != nil {
		low, high = low|c.Missing[word], high|c.Missing[word]
	}
	return low, high
}

// Hap returns Hap1 for 0 and Hap2 for 1.
func (c *Calls) Hap(which int) Bits {
	if which == 0 {
		return c.Hap1
	}
	return c.Hap2
}

// SetState records the state of sample i, which must still be 0.
func (c *Calls) SetState(i, state int) {
	switch state {
	case 2:
		c.Hap2.Set(i)
		fallthrough
	case 1:
		c.Hap1.Set(i)
	case Missing:
		if c.Missing == nil {
			c.Missing = make(Bits, len(c.Hap1))
		}
		c.Missing.Set(i)
	}
}

// SetMissing marks the given samples as missing, whatever they were.
func (c *Calls) SetMissing(missing Bits) {
	if missing.Count() == 0 {
		return
	}
	c.Missing = missing
	for w, word := range missing {
		c.Hap1[w] &^= word
		c.Hap2[w] &^= word
	}
}

// Tally counts the samples in each state.
type Tally [4]int

// Tally counts the states of a locus of n samples.
func (c Calls) Tally(n int) (t Tally) {
	for w, first := range c.Hap1 {
		t[1] += bits.OnesCount64(first ^ c.Hap2[w])
		t[2] += bits.OnesCount64(first & c.Hap2[w])
	}
	t[Missing] = c.Missing.Count()
	t[0] = n - t[1] - t[2] - t[Missing]
	return t
}

// Called is the number of calls that are not missing.
func (t Tally) Called() int { return t[0] + t[1] + t[2] }

// Freq is the frequency of the alt allele among the calls, and 0 without calls.
func (t Tally) Freq() float64 {
	return float64(t[1]+2*t[2]) / float64(max(1, 2*t.Called()))
}

// Heterozygosity is the share of heterozygotes among the calls, and 0 without calls.
func (t Tally) Heterozygosity() float64 { return float64(t[1]) / float64(max(1, t.Called())) }

// Polymorphic says whether both alleles occur.
func (t Tally) Polymorphic() bool { return t[1] > 0 || t[0] > 0 && t[2] > 0 }
