package pop

import (
	"math"
	"math/rand/v2"

	"github.com/gsim/gsim/pkg/internal/rng"
)

// meiosis makes gametes of one chromosome under Haldane's model: a random strand
// to start from, and crossovers as a Poisson process of one per Morgan.
// What it draws depends on the chromosome's length but not on its loci.
type meiosis struct {
	morgans    float64
	places     []float64 // of the loci, as shares of the length, and then one past the end
	index      []int32   // index[b] loci lie before b/len(index)
	random     *rand.Rand
	crossovers []crossover // scratch
}

// crossover changes a gamete's strand at a place, and so from a locus on.
type crossover struct {
	gamete, locus int
	place         float64
}

// batch is the number of gametes made at a time: one for each bit of a random word.
const batch = 64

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

// breed makes row h of gametes a gamete of animal born[h] of the parents.
func (m *meiosis) breed(gametes, parents bitTable, born matings) {
	var strands [batch]int
	for first := 0; first < len(born); first += batch {
		n, starts := min(batch, len(born)-first), m.random.Uint64()
		for g, parent := range born[first : first+n] {
			strands[g] = 2*int(parent) + int(starts>>g&1)
			copy(gametes.row(first+g), parents.row(strands[g]))
		}
		for _, c := range m.drawCrossovers(n) {
			strands[c.gamete] ^= 1
			copyFrom(gametes.row(first+c.gamete), parents.row(strands[c.gamete]), c.locus)
		}
	}
}

// drawCrossovers runs one Poisson process along n gametes laid end to end, which spares a count
// for each. Drawing, looking up and copying are separate loops so that cache misses overlap.
func (m *meiosis) drawCrossovers(n int) []crossover {
	all, gap := m.crossovers[:0], 1/m.morgans
	for x := gap * m.random.ExpFloat64(); x < float64(n); x += gap * m.random.ExpFloat64() {
		gamete := int(x)
		place := x - float64(gamete)
		all = append(all, crossover{gamete, int(m.index[int(place*float64(len(m.index)))]), place})
	}
	for i := range all {
		c := &all[i]
		// A first step without a branch is nearly always the last.
		c.locus += int(math.Float64bits(m.places[c.locus]-c.place) >> 63)
		for m.places[c.locus] < c.place {
			c.locus++
		}
	}
	m.crossovers = all
	return all
}

// copyFrom copies the bits from a locus on.
func copyFrom(dst, src []uint64, locus int) {
	if w := locus >> 6; w < len(dst) {
		dst[w] ^= (dst[w] ^ src[w]) & (^uint64(0) << (locus & 63))
		copy(dst[w+1:], src[w+1:])
	}
}
