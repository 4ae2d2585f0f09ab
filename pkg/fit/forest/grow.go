package forest

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/rng"
)

// total holds a sum of y, in whole units, above a count of records, so that one exact addition updates both.
type total int64

const countBits = 24 // enough for geno.MaxSamples

func (t total) count() int   { return int(t & (1<<countBits - 1)) }
func (t total) sum() float64 { return float64(t >> countBits) }

// data is what the trees share.
type data struct {
	states  coded.Packed
	freq    []float64
	fills   []uint8
	y       []float64 // less the fixed effects
	totals  []total   // of each record alone
	unit    float64
	inverse []float64 // 1/count, and 0 for 0
}

func newData(markers *geno.Markers, t *fit.Training) *data {
	d := &data{
		states: coded.Pack(markers.Calls(), markers.N(), t.Individual), y: fit.Adjust(t.Y, t.Fixed),
		freq: frame.Map(markers.Tallies(t.Individual), geno.Tally.Freq), inverse: []float64{0},
	}
	for _, freq := range d.freq {
		d.fills = append(d.fills, fill(freq))
	}
	d.unit = floats.Norm(d.y, math.Inf(1)) * float64(len(d.y)) / (1 << (62 - countBits))
	for r, y := range d.y {
		d.totals, d.inverse = append(d.totals, total(math.Round(y/d.unit))<<countBits+1), append(d.inverse, 1/float64(r+1))
	}
	return d
}

// state is a record's count of alt alleles, filled in if it is missing.
func (d *data) state(marker int32, record int32) uint8 {
	if state := d.states.State(int(marker), int(record)); state != geno.Missing {
		return state
	}
	return d.fills[marker]
}

// member is a record in the bag, with its copies.
type member struct {
	record int32
	total  total
}

// grower is one worker's scratch space.
type grower struct {
	*data
	Method
	source  *rand.PCG
	tree    tree
	shuffle []int32 // of all markers; its first MTry are the candidates
	spots   []spot
	slabs   []int
	byState [][4]total
	aside   []member
}

func newGrower(d *data, m Method) *grower {
	return &grower{data: d, Method: m, shuffle: make([]int32, len(d.freq)), byState: make([][4]total, m.MTry+abreast)}
}

// grownTree is a tree with what its out-of-bag records said of it.
type grownTree struct {
	tree
	outOfBag []guess
	losses   []loss
}

func (g *grower) grow(key rng.Key, assess bool) grownTree {
	g.source = key.Source()
	for j := range g.shuffle {
		g.shuffle[j] = int32(j)
	}
	copies := make([]total, len(g.y))
	for range g.y {
		copies[g.below(len(g.y))]++
	}
	var bag []member
	var others []int32
	for r, count := range copies {
		if count > 0 {
			bag = append(bag, member{int32(r), count * g.totals[r]})
		} else {
			others = append(others, int32(r))
		}
	}
	g.tree = append(g.tree[:0], node{})
	g.split(0, bag)
	grown := grownTree{tree: slices.Clone(g.tree)}
	if assess {
		grown.outOfBag, grown.losses = g.assess(others)
	}
	return grown
}

// below draws from [0, n).
func (g *grower) below(n int) int {
	drawn, _ := bits.Mul64(g.source.Uint64(), uint64(n))
	return int(drawn)
}

// split grows the subtree of a node. Its members stay in the order of their records.
func (g *grower) split(at int32, members []member) {
	var all total
	for _, m := range members {
		all += m.total
	}
	g.tree[at].value = float32(g.unit * all.sum() / float64(all.count()))
	if len(members) == 1 || at > 0 && all.count() <= g.NodeSize {
		return
	}
	for c := range g.MTry {
		other := c + g.below(len(g.shuffle)-c)
		g.shuffle[c], g.shuffle[other] = g.shuffle[other], g.shuffle[c]
	}
	marker, cut, found := g.bestSplit(members, all)
	if !found {
		return
	}
	left, right := members[:0], g.aside[:0]
	for _, m := range members {
		if g.state(marker, m.record) <= cut {
			left = append(left, m)
		} else {
			right = append(right, m)
		}
	}
	copy(members[len(left):], right)
	g.aside = right
	first := int32(len(g.tree))
	g.tree = append(g.tree, node{}, node{})
	g.tree[at].marker, g.tree[at].cut, g.tree[at].left = marker, cut, first
	g.split(first, left)
	g.split(first+1, members[len(left):])
}
