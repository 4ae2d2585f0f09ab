package forest

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gsim/gsim/pkg/internal/fastmath"
)

// guess is a tree's prediction for a record that it did not see.
type guess struct {
	record int32
	value  float32
}

// outOfBag returns each record's mean guess, which is NaN if every tree saw it, and their mean squared error.
func (d *data) outOfBag(grown []grownTree) (means []float64, mse float64) {
	means, counts := make([]float64, len(d.y)), make([]float64, len(d.y))
	for _, g := range grown {
		for _, guess := range g.outOfBag {
			means[guess.record] += float64(guess.value)
			counts[guess.record]++
		}
	}
	var squares, scored float64
	for r, count := range counts {
		if means[r] /= count; count > 0 {
			squares, scored = squares+fastmath.Square(d.y[r]-means[r]), scored+1
		}
	}
	return means, squares / scored
}

// loss is the rise in a tree's out-of-bag mean squared error when one marker is permuted.
type loss struct {
	marker int32
	rise   float64
}

// assess tries the tree on records that it did not see. It shuffles them once, and permutes each marker by a
// random rotation of that order. Only a record whose path meets a marker can be affected by it, so the work is the paths' length, not markers x records.
func (g *grower) assess(records []int32) (guesses []guess, losses []loss) {
	rand.New(g.source).Shuffle(len(records), func(a, b int) { records[a], records[b] = records[b], records[a] })
	type rotation struct {
		by   int
		rise float64
	}
	rotations := map[int32]*rotation{}
	byNode := make([]*rotation, len(g.tree))
	for at, n := range g.tree {
		if n.left != 0 && rotations[n.marker] == nil {
			rotations[n.marker] = &rotation{by: g.below(len(records))}
		}
		byNode[at] = rotations[n.marker]
	}
	var met []int32
	for k, record := range records {
		value := g.tree.leaf(0, func(marker int32) uint8 { return g.state(marker, record) })
		before := fastmath.Square(g.y[record] - value)
		guesses = append(guesses, guess{record, float32(value)})
		met = met[:0]
		for at := int32(0); g.tree[at].left != 0; {
			n, r := &g.tree[at], byNode[at]
			own := g.state(n.marker, record)
			if given := g.state(n.marker, records[(k+r.by)%len(records)]); given != own && !slices.Contains(met, n.marker) {
				after := g.tree.leaf(at, func(marker int32) uint8 {
					if marker == n.marker {
						return given
					}
					return g.state(marker, record)
				})
				r.rise += fastmath.Square(g.y[record]-after) - before
			}
			met, at = append(met, n.marker), n.child(own)
		}
	}
	for _, marker := range slices.Sorted(maps.Keys(rotations)) {
		if rise := rotations[marker].rise; rise != 0 {
			losses = append(losses, loss{marker, rise / float64(len(records))})
		}
	}
	return guesses, losses
}

// importance is each marker's mean loss over all trees, divided by its standard error, as randomForest scales it.
func importance(grown []grownTree, markers int) []float64 {
	means, squares, trees := make([]float64, markers), make([]float64, markers), float64(len(grown))
	for _, g := range grown {
		for _, l := range g.losses {
			means[l.marker], squares[l.marker] = means[l.marker]+l.rise/trees, squares[l.marker]+l.rise*l.rise/trees
		}
	}
	for j, mean := range means {
		if variance := squares[j] - mean*mean; variance > 0 {
			means[j] /= math.Sqrt(variance / trees)
		}
	}
	return means
}
