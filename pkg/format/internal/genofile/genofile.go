// Package genofile holds what the readers and writers of genotype files share.
package genofile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
)

// Unknown stands for a name or an allele that is not known.
const Unknown = "."

// ErrTooManySamples refuses a file past geno.MaxSamples.
var ErrTooManySamples = fmt.Errorf("more than %d samples, which is gsim's limit", geno.MaxSamples)

// ErrNothingToWrite is a writer's answer to being closed before its first block.
var ErrNothingToWrite = errors.New("there are no genotypes to write")

// BlockLoci is how many loci of n samples take a few megabytes of memory.
func BlockLoci(n int) int {
	const blockBytes, locusBytes = 4 << 20, 256
	return max(1, blockBytes/(locusBytes+n/4))
}

// Repeated finds the first name that occurs twice, and returns both indices.
func Repeated(names []string) (first, second int, found bool) {
	seen := make(map[string]int, len(names))
	for i, name := range names {
		if earlier, ok := seen[name]; ok {
			return earlier, i, true
		}
		seen[name] = i
	}
	return 0, 0, false
}

// CheckSamples refuses samples that a file could not tell apart.
func CheckSamples(ids []string) error {
	if len(ids) == 0 {
		return errors.New("there are no samples")
	}
	return geno.CheckIDs(ids)
}

// NewLocus copies a locus out of a line's fields. An unnamed locus is named from its
// position and alleles. The previous locus lends its chromosome's name, to save memory.
func NewLocus(previousChrom string, chrom, id []byte, pos int64, ref, alt string) geno.Locus {
	locus := geno.Locus{ID: string(id), Chrom: previousChrom, Pos: pos, Ref: ref, Alt: alt}
	if string(chrom) != previousChrom {
		locus.Chrom = string(chrom)
	}
	if locus.ID == Unknown {
		locus.ID = locus.PositionalID()
	}
	return locus
}

// ParsePosition reads base pairs, also in the form 1e+05 in which R writes round numbers.
func ParsePosition(text []byte) (int64, error) {
	if pos, err := strconv.ParseInt(string(text), 10, 64); err == nil {
		return pos, nil
	}
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || !bytes.Contains(text, []byte("e+")) || x != math.Trunc(x) || math.Abs(x) > 1<<53 {
		return 0, fmt.Errorf("position %.40q is not a whole number of base pairs", text)
	}
	return int64(x), nil
}

// ParseCM reads a genetic position, which is 0 when it is missing.
func ParseCM(text []byte) (cm float64, ok bool) {
	if cm, ok = frame.ParseNumber(string(text)); math.IsNaN(cm) {
		cm = 0
	}
	return cm, ok
}

// Filled gives a locus the customary placeholders for the fields that it lacks.
func Filled(l geno.Locus) geno.Locus {
	l.Chrom, l.ID = cmp.Or(l.Chrom, "0"), cmp.Or(l.ID, Unknown)
	l.Ref, l.Alt = cmp.Or(l.Ref, Unknown), cmp.Or(l.Alt, Unknown)
	return l
}

// IsSpace says whether a byte parts the columns of a file: a space or a control character.
func IsSpace(c byte) bool { return c <= ' ' }

// HasSpace says whether a name would fall apart into several columns.
func HasSpace(name string) bool {
	for i := range len(name) {
		if IsSpace(name[i]) {
			return true
		}
	}
	return false
}

// CheckLoci refuses loci that a line of columns cannot hold.
func CheckLoci(loci []geno.Locus, maxPos int64) error {
	for j := range loci {
		l := &loci[j]
		for _, name := range [...]string{l.ID, l.Chrom, l.Ref, l.Alt} {
			if HasSpace(name) {
				return fmt.Errorf("marker %.40q: this format cannot hold the white space in %.40q; rename it", l.ID, name)
			}
		}
		switch {
		case strings.HasPrefix(l.Chrom, "#"):
			return fmt.Errorf("marker %.40q: chromosome %.40q would start a comment; rename it", l.ID, l.Chrom)
		case strings.Contains(l.Ref, ",") || strings.Contains(l.Alt, ","):
			return fmt.Errorf("marker %.40q: an allele with a comma would be read as two; rename it", l.ID)
		case l.Pos < 0 || l.Pos > maxPos:
			return fmt.Errorf("marker %.40q: position %d is outside this format's range of 0 to %d", l.ID, l.Pos, maxPos)
		}
	}
	return nil
}
