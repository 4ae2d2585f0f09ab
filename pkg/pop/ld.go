package pop

import (
	"math/bits"

	"github.com/gsim/gsim/pkg/geno"
)

// AdjacentR2 is the mean r² between each polymorphic marker and the next on its chromosome,
// over the haplotypes of phased genotypes without missing calls. It is NaN if there is no such pair.
func AdjacentR2(m *geno.Markers) float64 {
	loci, calls, haplotypes := m.Loci(), m.Calls(), float64(2*m.N())
	var total, pairs, p float64
	previous := -1 // the last polymorphic marker, whose frequency is p
	for j := range loci {
		tally := calls[j].Tally(m.N())
		if !tally.Polymorphic() {
			continue
		}
		q := tally.Freq()
		if previous >= 0 && loci[previous].Chrom == loci[j].Chrom {
			d := float64(countBoth(calls[previous], calls[j]))/haplotypes - p*q
			total += d * d / (p * (1 - p) * q * (1 - q))
			pairs++
		}
		previous, p = j, q
	}
	return total / pairs
}

// countBoth counts the haplotypes with the alt allele at both loci.
func countBoth(a, b geno.Calls) (n int) {
	for w := range a.Hap1 {
		n += bits.OnesCount64(a.Hap1[w]&b.Hap1[w]) + bits.OnesCount64(a.Hap2[w]&b.Hap2[w])
	}
	return n
}
