package grm

import (
	"math"

	"github.com/gsim/gsim/pkg/geno"
)

// Coding is a way to turn genotypes into the columns of Z, for a matrix ZZ'/Σv.
// A missing call is 0 in all of them.
type Coding string

const (
	// VanRaden is VanRaden's (2008) G with Vitezica's (2013) D.
	VanRaden Coding = "vanraden"
	// GCTA standardises each marker (Yang et al. 2011; Zhu et al. 2015).
	GCTA Coding = "gcta"
	// NOIA keeps the two codes orthogonal out of Hardy-Weinberg proportions (Vitezica et al. 2017).
	NOIA Coding = "noia"
)

// Codings lists the codings, the default first.
var Codings = []Coding{VanRaden, GCTA, NOIA}

// Codes returns a marker's value for each state, and its share v of the matrix's divisor.
// A marker that says nothing has v = 0. NOIA ignores p, the frequency of the alt allele.
func (c Coding) Codes(kind Kind, tally geno.Tally, p float64) (codes [4]float64, v float64) {
	if c == NOIA {
		return noiaCodes(kind, tally)
	}
	q := 1 - p
	codes, v = [4]float64{-2 * p, 1 - 2*p, 2 - 2*p}, 2*p*q
	if kind == Dominance {
		codes, v = [4]float64{-2 * p * p, 2 * p * q, -2 * q * q}, v*v
	}
	if c == GCTA && v > 0 {
		for state := range codes {
			codes[state] /= math.Sqrt(v)
		}
		v = 1
	}
	return codes, v
}

// noiaCodes takes v as the codes' mean square, so that the diagonal averages 1.
func noiaCodes(kind Kind, tally geno.Tally) (codes [4]float64, v float64) {
	called := float64(max(1, tally.Called()))
	f0, f1, f2 := float64(tally[0])/called, float64(tally[1])/called, float64(tally[2])/called
	mean := f1 + 2*f2
	codes = [4]float64{-mean, 1 - mean, 2 - mean}
	if kind == Dominance {
		variance := f0 + f2 - (f0-f2)*(f0-f2)
		if variance <= 0 {
			return [4]float64{}, 0
		}
		codes = [4]float64{-2 * f1 * f2 / variance, 4 * f0 * f2 / variance, -2 * f0 * f1 / variance}
	}
	for state, code := range codes {
		v += float64(tally[state]) * code * code
	}
	return codes, v / float64(tally.Called()+tally[geno.Missing])
}
