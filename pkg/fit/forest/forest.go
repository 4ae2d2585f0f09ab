// Package forest is Breiman's (2001) regression forest, built for genotypes: with three
// values a split needs no sorting, only the sum and count of the records in each state.
package forest

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/rng"
)

// The defaults of Alves et al. (2020).
const (
	DefaultTrees    = 1000
	DefaultNodeSize = 5
)

// Method is a random forest. A zero takes the default.
type Method struct {
	Trees int
	// MTry is the number of markers tried at each node; by default the square root of their number.
	MTry int
	// NodeSize is the most records, with their bootstrap copies, of a node that is not split. Leaves can be smaller.
	NodeSize int
}

// Abilities implements fit.Method.
func (Method) Abilities() fit.Abilities { return fit.Abilities{} }

// Prepare implements fit.Method.
func (m Method) Prepare(in fit.Inputs) (fit.Learner, error) {
	if in.Markers == nil {
		return nil, fit.ErrNoMarkers
	}
	p := len(in.Markers.Loci())
	m.Trees, m.NodeSize = cmp.Or(m.Trees, DefaultTrees), cmp.Or(m.NodeSize, DefaultNodeSize)
	if m.MTry = cmp.Or(m.MTry, int(math.Round(math.Sqrt(float64(p))))); m.MTry > p {
		return nil, fmt.Errorf("--mtry is %d, and there are only %d markers; lower it", m.MTry, p)
	}
	return learner{m, in.Markers}, nil
}

type learner struct {
	Method
	markers *geno.Markers
}

func (l learner) IDs() []string { return l.markers.IDs() }

func (l learner) Learn(t *fit.Training) (*fit.Estimates, error) {
	if err := memory.Check(24*float64(l.Trees)*float64(len(t.Y)), fmt.Sprintf("%d trees of %d records", l.Trees, len(t.Y))); err != nil {
		return nil, err
	}
	d := newData(l.markers, t)
	grown := make([]grownTree, l.Trees)
	task := t.Report.Start("growing trees", l.Trees)
	parallel.Workers(l.Trees, func() func(int) {
		g := newGrower(d, l.Method)
		return func(k int) {
			grown[k] = g.grow(rng.New(t.Seed, "forest").At(k), t.Whole)
			task.Advance(1)
		}
	})
	task.Done()

	f := &forest{freq: d.freq}
	for _, g := range grown {
		f.trees = append(f.trees, g.tree)
	}
	e, unseen := &fit.Estimates{Total: make([]float64, l.markers.N())}, t.Others(l.markers.IDs())
	if t.Whole {
		means, mse := d.outOfBag(grown)
		for r, i := range t.Individual {
			if e.Total[i] = means[r]; math.IsNaN(means[r]) {
				unseen = append(unseen, i)
			}
		}
		e.Variances = []fit.Variance{{Component: "oob_mse", Estimate: mse, SE: math.NaN()}}
		e.Importance = importance(grown, len(d.freq))
		t.Report.Notef("out-of-bag mean squared error %.4g", mse)
	}
	f.predictTo(e.Total, l.markers.Calls(), unseen)
	if t.Save {
		e.Model = f.model(l.markers.Loci())
	}
	return e, nil
}

// forest is what predicting needs.
type forest struct {
	trees []tree
	freq  []float64
}

// fill is the state that a missing call takes: the one on the same side of every cut as the training mean.
func fill(freq float64) uint8 { return uint8(math.Round(2 * freq)) }

// predictTo sets the given individuals' totals to the mean over all trees.
func (f *forest) predictTo(total []float64, calls []geno.Calls, individuals []int) {
	parallel.Ranges(len(individuals), 256, func(from, to int) {
		sums := make([]float64, to-from)
		for _, t := range f.trees {
			for k, i := range individuals[from:to] {
				sums[k] += t.leaf(0, func(marker int32) uint8 {
					if state := calls[marker].State(i); state != geno.Missing {
						return uint8(state)
					}
					return fill(f.freq[marker])
				})
			}
		}
		for k, i := range individuals[from:to] {
			total[i] = sums[k] / float64(len(f.trees))
		}
	})
}

// node is a leaf if left is 0. Otherwise states up to cut go to left, and the others to left+1.
type node struct {
	marker, left int32
	value        float32
	cut          uint8
}

// tree has its root first, and every node before its children.
type tree []node

func (n *node) child(state uint8) int32 { return n.left + int32(uint32(int32(n.cut)-int32(state))>>31) }

// leaf descends from a node and returns the value that it reaches.
func (t tree) leaf(from int32, state func(marker int32) uint8) float64 {
	n := &t[from]
	for n.left != 0 {
		n = &t[n.child(state(n.marker))]
	}
	return float64(n.value)
}
