package pop

import (
	"math/rand/v2"

	"github.com/gsim/gsim/pkg/internal/rng"
)

// meiosis makes gametes of one chromosome under Haldane's model: a random strand
// to start from, and crossovers as a Poisson process of one per Morgan.
// What it draws depends on the chromosome's length but not on its loci.
type meiosis struct {
	morgans float64
	places  []float64 // of the loci, as shares of the length, and then one past the end
	index   []int32   // index[b] loci lie before b/len(index)
	random  *rand.Rand
}

// newMeiosis takes the rising positions of the loci on a chromosome, from 0 to lengthCM.
func newMeiosis(cm []float64, lengthCM float64, key rng.Key) *meiosis {
	m := &meiosis{morgans: lengthCM / 100, index: make([]int32, 4*len(cm)), random: key.Rand()}
	for _, position := range cm {
		m.places = append(m.places, position/lengthCM)
	}
	m.places = append(m.places, 2)
	locus := int32(0)
	for b := range m.index {
		for m.places[locus] < float64(b)/float64(len(m.index)) {
			locus++
		}
		m.index[b] = locus
	}
	return m
}

// lociBefore counts the loci before a place in [0, 1).
func (m *meiosis) lociBefore(place float64) int {
	locus := int(m.index[int(place*float64(len(m.index)))])
	for m.places[locus] < place {
		locus++
	}
	return locus
}

// breed makes row h of gametes a gamete of animal born[h] of the parents.
func (m *meiosis) breed(gametes, parents bitTable, born matings) {
	const batch = 64
	var strands [batch]int
	gap := 1 / m.morgans
	for first := 0; first < len(born); first += batch {
		n, starts := min(batch, len(born)-first), m.random.Uint64()
		for g, parent := range born[first : first+n] {
			strands[g] = 2*int(parent) + int(starts>>g&1)
			copy(gametes.row(first+g), parents.row(strands[g]))
		}
		for x := gap * m.random.ExpFloat64(); x < float64(n); x += gap * m.random.ExpFloat64() {
			g := int(x)
			strands[g] ^= 1
			copyFrom(gametes.row(first+g), parents.row(strands[g]), m.lociBefore(x-float64(g)))
		}
	}
}

// copyFrom copies the bits from a locus on.
func copyFrom(dst, src []uint64, locus int) {
	if w := locus >> 6; w < len(dst) {
		dst[w] ^= (dst[w] ^ src[w]) & (^uint64(0) << (locus & 63))
		copy(dst[w+1:], src[w+1:])
	}
}
