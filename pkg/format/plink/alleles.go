package plink

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/samplemajor"
)

// pedCodes are the counts of a marker's second allele, plus 4 if an allele is missing.
var pedCodes = samplemajor.Codes{0: samplemajor.Neither, 1: samplemajor.First, 2: samplemajor.Both, 4: samplemajor.Missing, 5: samplemajor.Missing}

// An allele's symbol is its one character, or firstLong plus its rank among the marker's longer alleles.
const firstLong = 0x80

// alleles learns the alleles of a .ped's markers from lines that are parsed in parallel.
type alleles struct {
	// A word holds the symbols of the first or the second allele met at four markers, each
	// twice, and so lines up with the eight symbols of their calls. Zero is none yet.
	words [][2]atomic.Uint64

	mu      sync.Mutex // held for all writing
	long    map[int][]string
	tooMany []bool
}

func newAlleles(markers int) *alleles {
	return &alleles{words: make([][2]atomic.Uint64, (markers+3)/4), long: map[int][]string{}, tooMany: make([]bool, markers)}
}

// digits turns a line's calls into pedCodes.
func (a *alleles) digits(scratch *[]byte, text []byte) ([]byte, error) {
	markers := len(a.tooMany)
	symbols, joined := appendCompound((*scratch)[:0], text)
	if !joined || len(symbols) != 2*markers {
		symbols, _ = samplemajor.Squeeze(symbols[:0], text, a.appendLong)
	}
	if len(symbols) != 2*markers {
		return nil, fmt.Errorf("has %d columns of calls where the %d markers of the .map need %d, or %d if alleles are joined; one of the files is cut short, or they do not belong together",
			len(symbols), markers, 2*markers, markers)
	}
	symbols = append(symbols, "000000"...)
	*scratch = symbols
	const eachPair = 0x0001000100010001
	for w := range a.words {
		word := binary.LittleEndian.Uint64(symbols[8*w:])
		missing := sameBytes(word, '0'*genofile.EachByte) | sameBytes(word, '.'*genofile.EachByte)
		second := sameBytes(word, a.words[w][1].Load())
		if missing|second|sameBytes(word, a.words[w][0].Load()) != genofile.EachByte {
			a.learn(w, symbols[8*w:8*w+8])
			second = sameBytes(word, a.words[w][1].Load())
		}
		digits := '0'*eachPair + second + second>>8 + (missing|missing>>8)<<2
		binary.LittleEndian.PutUint32(symbols[4*w:], samplemajor.EvenBytes(digits))
	}
	return symbols[:markers], nil
}

// sameBytes has a 1 in each byte in which two words agree.
func sameBytes(x, y uint64) uint64 {
	const low = 0x7f * genofile.EachByte
	differ := x ^ y
	return ^(differ&low + low | differ) >> 7 & genofile.EachByte
}

// appendCompound appends the symbols of text, if each of its fields is two characters.
func appendCompound(out, text []byte) (_ []byte, ok bool) {
	for field, rest := genofile.CutField(text); len(field) > 0; field, rest = genofile.CutField(rest) {
		if len(field) != 2 || field[0]|field[1] >= firstLong {
			return out, false
		}
		out = append(out, field[0], field[1])
	}
	return out, true
}

func (a *alleles) appendLong(out, allele []byte) ([]byte, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	marker := min(len(out)/2, len(a.tooMany)) // calls past the last marker share one list
	known := a.long[marker]
	rank := slices.Index(known, string(allele))
	if rank < 0 {
		if rank = len(known); rank < 2 {
			a.long[marker] = append(known, string(allele))
		}
	}
	return append(out, firstLong+byte(rank)), nil
}

func (a *alleles) learn(w int, symbols []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for k, symbol := range symbols {
		marker := 4*w + k/2
		switch first, second := a.symbol(marker, 0), a.symbol(marker, 1); {
		case symbol == '0' || symbol == '.' || symbol == first || symbol == second:
		case symbol == firstLong+2 || second != 0:
			a.tooMany[marker] = true
		case first == 0:
			a.words[w][0].Or(uint64(symbol) * 0x0101 << (k / 2 * 16))
		default:
			a.words[w][1].Or(uint64(symbol) * 0x0101 << (k / 2 * 16))
		}
	}
}

func (a *alleles) symbol(marker, which int) byte {
	return byte(a.words[marker/4][which].Load() >> (marker % 4 * 16))
}

// names returns a marker's alleles in the order in which they were met.
func (a *alleles) names(marker int) (first, second string) {
	name := func(symbol byte) string {
		switch {
		case symbol == 0:
			return genofile.Unknown
		case symbol >= firstLong:
			return a.long[marker][symbol-firstLong]
		}
		return string(rune(symbol))
	}
	return name(a.symbol(marker, 0)), name(a.symbol(marker, 1))
}
