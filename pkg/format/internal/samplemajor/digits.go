package samplemajor

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/geno"
)

// Code is the call that a digit stands for. The zero value is for a digit that stands for none.
type Code uint8

// The calls. A heterozygote has the counted allele on its first or its second haplotype.
const (
	Neither Code = iota + 1
	First
	Second
	Both
	Missing
)

// Codes gives the meaning of the digits from 0 to 7.
type Codes [8]Code

// Counts are the digits of allele counts, with 5 for a missing call.
var Counts = Codes{0: Neither, 1: First, 2: Both, 5: Missing}

// pack turns digits into bits, or returns the index of the first that has no meaning, which is otherwise -1.
func (c *Codes) pack(digits []byte) (row geno.Calls, bad int) {
	words := geno.Words(len(digits))
	planes := make(geno.Bits, 2*words)
	row.Hap1, row.Hap2 = planes[:words], planes[words:]
	var tail [64]byte
	for w := range words {
		text, used := digits[64*w:], ^uint64(0)
		if len(text) < 64 {
			used >>= 64 - len(text)
			copy(tail[:], text)
			text = tail[:]
		}
		found := c.classify((*[64]byte)(text))
		if found[0]&used != 0 {
			return row, 64*w + bits.TrailingZeros64(found[0])
		}
		row.Hap1[w], row.Hap2[w] = found[First]|found[Both], found[Second]|found[Both]
		if found[Missing] != 0 {
			if row.Missing == nil {
				row.Missing = make(geno.Bits, words)
			}
			row.Missing[w] = found[Missing]
		}
	}
	return row, -1
}

// classify finds the places of each code among 64 bytes.
func (c *Codes) classify(text *[64]byte) (found [Missing + 1]uint64) {
	var strays uint64
	for k := 0; k < 64; k += 8 {
		strays |= binary.LittleEndian.Uint64(text[k:])&^(7*genofile.EachByte) ^ '0'*genofile.EachByte
	}
	if strays != 0 {
		for k, digit := range text {
			if digit&^7 != '0' {
				found[0] |= 1 << k
			}
		}
	}
	ones, twos, fours := genofile.Gather(text, 0), genofile.Gather(text, 1), genofile.Gather(text, 2)
	digits := ^found[0]
	for k, places := range [4]uint64{^twos &^ ones, ones &^ twos, twos &^ ones, twos & ones} {
		found[c[k]] |= digits & places &^ fours
		found[c[k+4]] |= digits & places & fours
	}
	return found
}

// EvenBytes closes up bytes 0, 2, 4 and 6 of a word.
func EvenBytes(word uint64) uint32 {
	word &= 0x00ff00ff00ff00ff
	word = (word | word>>8) & 0x0000ffff0000ffff
	return uint32(word | word>>16)
}

// Squeeze appends the fields of text to out without the white space between them. A field of one
// ASCII character goes as it is, and appendLong shortens the others.
func Squeeze(out, text []byte, appendLong func(out, field []byte) ([]byte, error)) (_ []byte, err error) {
	out = slices.Grow(out, len(text)/2+1)
	for err == nil {
		// Here text starts with white space, so a word with a gap after it holds four fields.
		for len(text) > 8 && genofile.IsSpace(text[8]) {
			const tops, oddTops = 0x80 * genofile.EachByte, 0x8000800080008000
			word := binary.LittleEndian.Uint64(text)
			if word&tops != 0 || (word+(0x7f-' ')*genofile.EachByte)&tops != oddTops {
				break
			}
			out, text = binary.LittleEndian.AppendUint32(out, EvenBytes(word>>8)), text[8:]
		}
		var field []byte
		switch field, text = genofile.CutField(text); {
		case len(field) == 0:
			return out, nil
		case len(field) == 1 && field[0] < 0x80:
			out = append(out, field[0])
		default:
			out, err = appendLong(out, field)
		}
	}
	return nil, err
}
