// Package dosage reads and writes tables of allele counts, with a row for each individual or for each marker.
//
// Cells are packed as they arrive, and given their meaning at the end, when the whole table has shown its coding.
package dosage

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/gsim/gsim/pkg/geno"
)

// Coding says which numbers stand for no, one and two copies of the counted allele.
type Coding string

// The codings. Halves also serves inbred lines that are coded 0/1.
const (
	Counts  Coding = "0/1/2"
	Centred Coding = "-1/0/1"
	Halves  Coding = "0/0.5/1"
	Inbred  Coding = "0/1"
)

// Rows says what a table's rows are.
type Rows string

// The two orientations.
const (
	Individuals Rows = "individuals"
	Markers     Rows = "markers"
)

// Options settle what a table leaves open. The zero value reads what is unambiguous.
type Options struct {
	Coding Coding
	Rows   Rows
	// Round takes a fraction to the nearest genotype of the Coding, which is Counts unless given.
	Round bool
	// Missing is a number that stands for a missing call, if any.
	Missing *float64
}

// A code is a cell. Its two low bits are a geno state, and a higher bit says which number it was.
// No coding has two of 2, -1 and 0.5, so these share a state.
type code = byte

const (
	sawOne code = 4 << iota
	sawTwo
	sawMinusOne
	sawHalf
	invalid
)

func exactCode(x float64) code {
	switch x {
	case 0:
		return 0
	case 1:
		return 1 | sawOne
	case 2:
		return 2 | sawTwo
	case -1:
		return 2 | sawMinusOne
	case 0.5:
		return 2 | sawHalf
	}
	return invalid
}

func (c Coding) allows(seen code) bool {
	switch seen &^= geno.Missing | sawOne; c {
	case Counts:
		return seen&^sawTwo == 0
	case Centred:
		return seen&^sawMinusOne == 0
	case Halves:
		return seen&^sawHalf == 0
	case Inbred:
		return seen == 0
	}
	return seen&invalid == 0
}

func (o *Options) code(x float64) code {
	switch {
	case math.IsNaN(x) || o.Missing != nil && x == *o.Missing:
		return geno.Missing
	case o.Round && o.Coding == Halves:
		x = math.Round(2*x) / 2
	case o.Round:
		x = math.Round(x)
	}
	if c := exactCode(x); o.Coding.allows(c) {
		return c
	}
	return invalid
}

// refuse explains a number whose code is invalid.
func (o *Options) refuse(x float64) error {
	switch {
	case x != math.Trunc(x) && -1 < x && x < 2 && !o.Round:
		return fmt.Errorf("%v is a fraction, and gsim holds whole genotypes; gsim-pop convert --round takes the nearest", x)
	case o.Coding != "":
		return fmt.Errorf("%v is not one of %s; change --coding or, if it means a missing call, give gsim-pop convert --missing %[1]v", x, o.Coding)
	}
	return fmt.Errorf("%v is not a dosage; if it means a missing call, give gsim-pop convert --missing %[1]v", x)
}

// coding is the one that was given, or else the only one that fits the numbers seen.
func (o *Options) coding(seen code, namesAlleles bool) (Coding, error) {
	switch seen &^= geno.Missing; {
	case o.Coding != "":
		return o.Coding, nil
	case seen == sawOne && !namesAlleles:
		return "", errors.New("the dosages are all 0 or 1, so 1 could be a heterozygote or an inbred line's homozygote; say which with gsim-pop convert --coding 0/1/2 or --coding 0/1")
	case Counts.allows(seen):
		return Counts, nil
	case Centred.allows(seen):
		return Centred, nil
	case Halves.allows(seen):
		return Halves, nil
	case seen&sawMinusOne != 0:
		return "", errors.New("the dosages fit no coding; if -1 means a missing call, give gsim-pop convert --missing -1")
	}
	return "", errors.New("the dosages hold both 2 and the fraction 0.5; gsim-pop convert --round takes the nearest genotype")
}

// recode turns a packed row of n cells into counts.
func (c Coding) recode(row geno.Calls, n int) {
	if c == Counts {
		return
	}
	for w, shared := range row.Hap2 {
		row.Hap2[w] = row.Hap1[w] &^ shared
		if c == Centred {
			row.Hap1[w] = ^shared & (^uint64(0) >> max(0, 64*(w+1)-n))
		}
	}
	row.SetMissing(row.Missing)
}

// newCodes makes room for n cells, in whole words.
func newCodes(n int) []code { return make([]code, 64*geno.Words(n)) }

// pack returns a row's bitmaps and the union of its codes.
func pack(codes []code) (row geno.Calls, seen code) {
	// Multiplying gathers the low bits of eight bytes in the top one.
	const lowBits, gather = 0x0101010101010101, 0x0102040810204080
	row = geno.NewCalls(1, len(codes))[0]
	var union uint64
	for w := range row.Hap1 {
		var low, high uint64
		for k := 0; k < 64; k += 8 {
			eight := binary.LittleEndian.Uint64(codes[64*w+k:])
			union |= eight
			low |= (eight & lowBits) * gather >> 56 << k
			high |= (eight >> 1 & lowBits) * gather >> 56 << k
		}
		row.Hap1[w], row.Hap2[w] = low^high, high&^low
		if low&high != 0 {
			if row.Missing == nil {
				row.Missing = make(geno.Bits, len(row.Hap1))
			}
			row.Missing[w] = low & high
		}
	}
	for ; union != 0; union >>= 8 {
		seen |= code(union)
	}
	return row, seen
}
