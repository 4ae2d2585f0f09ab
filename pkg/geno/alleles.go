package geno

import "strings"

// Orientation is how two descriptions of a locus relate by their alleles, from the worst match to the best.
type Orientation int

// With Unnamed, one of them names no allele, so nothing can be checked.
const (
	OtherAlleles Orientation = iota
	Unnamed
	Swapped
	Same
)

// isUnknown also knows the N that VCF needs in place of an unknown REF.
func isUnknown(allele string) bool { return allele == "." || allele == "N" || allele == "" }

// Orient compares the alleles that both know, in any letter case.
func (l *Locus) Orient(other *Locus) Orientation {
	if l.Ref == other.Ref && l.Alt == other.Alt && !isUnknown(l.Alt) {
		return Same
	}
	// fits counts the alleles that agree, or is negative if one differs.
	fits := func(ref, alt string) (agreeing int) {
		for _, pair := range [2][2]string{{l.Ref, ref}, {l.Alt, alt}} {
			if !isUnknown(pair[0]) && !isUnknown(pair[1]) {
				if agreeing++; !strings.EqualFold(pair[0], pair[1]) {
					return -1
				}
			}
		}
		return agreeing
	}
	switch straight, crossed := fits(other.Ref, other.Alt), fits(other.Alt, other.Ref); {
	case straight == 0 && crossed == 0:
		return Unnamed
	case straight < 0 && crossed < 0:
		return OtherAlleles
	case crossed > straight:
		return Swapped
	}
	return Same
}
