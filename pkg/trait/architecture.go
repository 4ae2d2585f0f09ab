package trait

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/rng"
)

// QTL is a locus and its effects. The genotypes with 0, 1 and 2 copies of Alt are worth -A, D and A.
// What a typed table leaves out is empty or NaN, until Simulate fills it in from the genotypes.
type QTL struct {
	ID       string
	Chrom    string
	Pos      int64
	Ref, Alt string
	Freq     float64 // p, the frequency of Alt in the base population
	A, D     float64
	Alpha    float64 // the average effect of Alt, a + (q-p)d
}

// alphaFromDominance is (q-p)d, which is Alpha - A.
func (q QTL) alphaFromDominance() float64 { return (1 - 2*q.Freq) * q.D }

// Architecture is all that it takes to give a trait to new individuals.
type Architecture struct {
	QTL              []QTL
	Mean             float64
	ResidualVariance float64   // NaN if unknown
	Thresholds       []float64 // rising points on the liability scale; none for a continuous trait
}

// Frame lists the QTL. The mean, residual variance and thresholds are not part of it.
func (a *Architecture) Frame() *frame.Frame {
	return frame.New(
		frame.Texts("id", each(a.QTL, func(q QTL) string { return q.ID })),
		frame.Texts("chrom", each(a.QTL, func(q QTL) string { return q.Chrom })),
		frame.Integers("pos", each(a.QTL, func(q QTL) float64 { return float64(q.Pos) })),
		frame.Texts("ref", each(a.QTL, func(q QTL) string { return q.Ref })),
		frame.Texts("alt", each(a.QTL, func(q QTL) string { return q.Alt })),
		frame.Reals("freq", each(a.QTL, func(q QTL) float64 { return q.Freq })),
		frame.Reals("a", each(a.QTL, func(q QTL) float64 { return q.A })),
		frame.Reals("d", each(a.QTL, func(q QTL) float64 { return q.D })),
		frame.Reals("alpha", each(a.QTL, func(q QTL) float64 { return q.Alpha })),
	)
}

// ArchitectureFromFrame reads QTL from a table that has at least id, and a or alpha.
// The result has mean 0 and an unknown residual variance.
func ArchitectureFromFrame(f *frame.Frame) (*Architecture, error) {
	if !f.Has("id", "a") && !f.Has("id", "alpha") {
		return nil, errors.New("an architecture needs the columns id, and a or alpha")
	}
	if f.Len() == 0 {
		return nil, errors.New("the architecture lists no QTL")
	}
	numbers := map[string][]float64{}
	for _, name := range []string{"pos", "freq", "a", "d", "alpha"} {
		var err error
		if numbers[name], err = f.Numbers(name); err != nil {
			return nil, err
		}
	}
	a := &Architecture{ResidualVariance: math.NaN()}
	chrom, ref, alt := f.Texts("chrom"), f.Texts("ref"), f.Texts("alt")
	for row, id := range f.Texts("id") {
		a.QTL = append(a.QTL, QTL{
			ID: id, Chrom: chrom[row], Pos: int64(frame.Or(numbers["pos"][row], 0)), Ref: ref[row], Alt: alt[row],
			Freq: numbers["freq"][row], A: numbers["a"][row], D: frame.Or(numbers["d"][row], 0), Alpha: numbers["alpha"][row],
		})
	}
	if row, err := a.firstFault(); err != nil {
		return nil, fmt.Errorf("%s: %w", f.Place(row), err)
	}
	return a, nil
}

func (a *Architecture) firstFault() (row int, err error) {
	// A table may have been rounded, so alpha need agree only to a hundredth of the largest effect.
	var tolerance float64
	for _, q := range a.QTL {
		tolerance = max(tolerance, 0.01*math.Abs(frame.Or(q.A, 0)), 0.01*math.Abs(q.D))
	}
	seen := make(map[string]bool, len(a.QTL))
	for row, q := range a.QTL {
		switch {
		case q.ID == "":
			return row, errors.New("the QTL has no id; give it that of a locus in the genotypes")
		case seen[q.ID]:
			return row, fmt.Errorf("QTL %q is listed twice; keep one row", q.ID)
		case math.IsNaN(q.A) && math.IsNaN(q.Alpha):
			return row, fmt.Errorf("QTL %q has no effect; give a or alpha", q.ID)
		case q.Freq < 0 || q.Freq > 1:
			return row, fmt.Errorf("freq is %g; give a frequency from 0 to 1", q.Freq)
		case math.Abs(q.Alpha-q.A-q.alphaFromDominance()) > tolerance:
			return row, fmt.Errorf("alpha is %g, but a + (q-p)d is %g; delete the column a or alpha, whichever is out of date",
				q.Alpha, q.A+q.alphaFromDominance())
		}
		seen[q.ID] = true
	}
	return 0, nil
}

// Tag names the trait by its effects, whatever its thresholds, the order of its QTL or the allele that they count.
func (a *Architecture) Tag() string {
	key := rng.New(0, "trait")
	for _, q := range slices.SortedFunc(slices.Values(a.QTL), func(x, y QTL) int { return geno.CompareNames(x.ID, y.ID) }) {
		if q.Ref > q.Alt {
			q.A, q.Alpha = -q.A, -q.Alpha
		}
		key = key.With(q.ID, fmt.Sprint(q.A+0, q.D+0, q.Alpha+0)) // adding 0 turns -0 into 0
	}
	return key.Tag()
}

// each returns one property of every item.
func each[T, P any](items []T, property func(T) P) []P {
	properties := make([]P, len(items))
	for i, item := range items {
		properties[i] = property(item)
	}
	return properties
}
