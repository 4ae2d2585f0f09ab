package pop

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// mutate flips each of the given loci of each haplotype with probability rate.
// Flips fall as a Poisson process of λ per allele, and an odd number of them
// changes it: rate = (1 - exp(-2λ))/2.
func mutate(haplotypes bitTable, loci []int32, rate float64, source *rand.PCG) {
	rows := uint64(haplotypes.rows())
	flips := distuv.Poisson{Lambda: -math.Log1p(-2*rate) / 2 * float64(rows) * float64(len(loci)), Src: source}
	for range int(flips.Rand()) {
		row, rest := bits.Mul64(source.Uint64(), rows)
		which, _ := bits.Mul64(rest, uint64(len(loci)))
		locus := loci[which]
		haplotypes.words[int(row)*haplotypes.width+int(locus>>6)] ^= 1 << (locus & 63)
	}
}
