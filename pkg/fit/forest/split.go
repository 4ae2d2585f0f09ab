package forest

import (
	"slices"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// bestSplit maximises S_L²/n_L + S_R²/n_R over the candidates. They are in random order, so taking the
// first of equals breaks ties at random. Without heterozygotes in the node the cut is the midpoint, 1.
func (g *grower) bestSplit(members []member, all total) (marker int32, cut uint8, found bool) {
	candidates := g.shuffle[:g.MTry]
	g.tally(candidates, members)
	n, sum, best := all.count(), all.sum(), 0.0
	gain := func(left total) float64 {
		excess := left.sum()*float64(n) - sum*float64(left.count())
		return excess * excess * g.inverse[left.count()] * g.inverse[n-left.count()]
	}
	for c, j := range candidates {
		totals := &g.byState[c]
		if totals[geno.Missing] != 0 {
			totals[g.fills[j]] += totals[geno.Missing]
		}
		if upper := gain(totals[0] + totals[1]); upper > best {
			best, marker, cut = upper, j, 1
		}
		if lower := gain(totals[0]); lower > best {
			best, marker, cut = lower, j, 0
		}
	}
	return marker, cut, best > 0
}

// spot is where a member's state lies among a marker's slabs.
type spot struct {
	slab        uint32
	word, shift uint8
	total       total
}

// tally sums the members by their state at each candidate. Most nodes are small and the markers
// do not fit in the cache, so the time goes to memory unless their slabs are fetched well ahead.
func (g *grower) tally(candidates []int32, members []member) {
	const ahead = 3 * abreast
	g.spots, g.slabs = g.spots[:0], g.slabs[:0]
	for _, m := range members {
		slab, word, shift := simd.Place(int(m.record))
		g.spots = append(g.spots, spot{uint32(slab), uint8(word), uint8(shift), m.total})
		if len(g.slabs) < 16 && !slices.Contains(g.slabs, slab) {
			g.slabs = append(g.slabs, slab)
		}
	}
	marker := func(c int) []simd.Slab { return g.states.Marker(int(candidates[min(c, len(candidates)-1)])) }
	for c := -ahead; c < len(candidates); c += abreast {
		for k := range abreast {
			simd.Prefetch(marker(c+ahead+k), g.slabs)
		}
		if c >= 0 {
			tallyAbreast((*[abreast][4]total)(g.byState[c:]), g.spots, marker(c), marker(c+1), marker(c+2), marker(c+3))
		}
	}
}

// abreast markers are tallied together, so that no addition waits for the one before it.
const abreast = 4

func tallyAbreast(byState *[abreast][4]total, spots []spot, a, b, c, d []simd.Slab) {
	*byState, b, c, d = [abreast][4]total{}, b[:len(a)], c[:len(a)], d[:len(a)]
	for _, s := range spots {
		word, shift := s.word&15, s.shift&31
		byState[0][a[s.slab][word]>>shift&3] += s.total
		byState[1][b[s.slab][word]>>shift&3] += s.total
		byState[2][c[s.slab][word]>>shift&3] += s.total
		byState[3][d[s.slab][word]>>shift&3] += s.total
	}
}
