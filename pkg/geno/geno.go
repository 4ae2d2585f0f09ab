// Package geno holds genotypes at biallelic loci, packed as one bit per allele.
package geno

import (
	"fmt"
	"slices"
)

// Limits on what gsim reads. Input past them is refused.
const (
	MaxSamples = 10_000_000
	MaxLoci    = 200_000_000
)

// Sex is "M", "F" or, when unknown, empty.
type Sex string

// The known sexes.
const (
	Male   Sex = "M"
	Female Sex = "F"
)

// Sample is a genotyped individual. Unknown parents are empty.
type Sample struct {
	ID         string
	Sire, Dam  string
	Sex        Sex
	Generation int
	Family     string // PLINK's family ID, kept so that it can be written back
}

// Role says whether fitters may see a locus.
type Role uint8

// A Marker is visible to fitters; a QTL is not.
const (
	Marker Role = iota
	QTL
)

// Locus describes one row of a Matrix.
type Locus struct {
	ID       string
	Chrom    string  // an opaque name
	Pos      int64   // base pairs
	CM       float64 // centimorgans; 0 at every locus when there is no genetic map
	Ref, Alt string  // Alt is the counted allele; an unknown allele is "."
	Role     Role
}

// PositionalID names a locus that came without a name.
func (l Locus) PositionalID() string {
	return fmt.Sprintf("%s:%d:%s:%s", l.Chrom, l.Pos, l.Ref, l.Alt)
}

// Matrix holds the calls of samples at loci. Matrices share rows with those
// derived from them, so a matrix is not modified once it is built.
type Matrix struct {
	Samples []Sample
	Loci    []Locus
	Calls   []Calls // one per locus
	// Phased says that Hap1 and Hap2 are haplotypes; in simulated animals Hap1 is the sire's.
	// Otherwise a heterozygote may have its bit in either.
	Phased bool
}

// IDs lists the samples' IDs.
func (m *Matrix) IDs() []string {
	ids := make([]string, len(m.Samples))
	for i, sample := range m.Samples {
		ids[i] = sample.ID
	}
	return ids
}

// SelectLoci returns the given loci, in the given order.
func (m *Matrix) SelectLoci(loci []int) *Matrix {
	picked := &Matrix{Samples: m.Samples, Phased: m.Phased, Loci: make([]Locus, len(loci)), Calls: make([]Calls, len(loci))}
	for to, from := range loci {
		picked.Loci[to], picked.Calls[to] = m.Loci[from], m.Calls[from]
	}
	return picked
}

// WithRole lists the indices of the loci that have a role.
func (m *Matrix) WithRole(role Role) []int {
	var loci []int
	for j := range m.Loci {
		if m.Loci[j].Role == role {
			loci = append(slices.Grow(loci, len(m.Loci)-j), j)
		}
	}
	return loci
}

// WithQTL returns the matrix with the given loci turned into QTL.
func (m *Matrix) WithQTL(loci []int) *Matrix {
	hidden := *m
	hidden.Loci = slices.Clone(m.Loci)
	for _, j := range loci {
		hidden.Loci[j].Role = QTL
	}
	return &hidden
}
