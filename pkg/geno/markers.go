package geno

import (
	"math/bits"
	"slices"
)

// Markers is genotypes without their QTL, in genome order. Only Matrix.Markers makes
// one, so code that takes Markers cannot see a QTL or depend on the order of a file's rows.
type Markers struct{ matrix *Matrix }

// Markers hides the QTL.
func (m *Matrix) Markers() *Markers {
	loci := m.WithRole(Marker)
	compare := func(a, b int) int { return CompareLoci(m.Loci[a], m.Loci[b]) }
	if !slices.IsSortedFunc(loci, compare) {
		slices.SortStableFunc(loci, compare)
	}
	if isSpan(loci, len(m.Loci)) {
		return &Markers{m}
	}
	return &Markers{m.SelectLoci(loci)}
}

// IDs lists the samples' IDs.
func (m *Markers) IDs() []string { return m.matrix.IDs() }

// N is the number of samples.
func (m *Markers) N() int { return len(m.matrix.Samples) }

// Loci describes the markers.
func (m *Markers) Loci() []Locus { return m.matrix.Loci }

// Calls holds one row per marker.
func (m *Markers) Calls() []Calls { return m.matrix.Calls }

// Tallies counts each marker's states among the given samples, which are distinct.
func (m *Markers) Tallies(samples []int) []Tally {
	chosen := make(Bits, Words(m.N()))
	for _, i := range samples {
		chosen.Set(i)
	}
	tallies := make([]Tally, len(m.Calls()))
	for j := range tallies {
		t := &tallies[j]
		for w, mask := range chosen {
			low, high := m.Calls()[j].StateBits(w)
			t[1] += bits.OnesCount64(mask & low &^ high)
			t[2] += bits.OnesCount64(mask & high &^ low)
			t[Missing] += bits.OnesCount64(mask & low & high)
		}
		t[0] = len(samples) - t[1] - t[2] - t[Missing]
	}
	return tallies
}
