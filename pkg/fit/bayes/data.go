package bayes

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// data is what the chains share and never change.
type data struct {
	*fit.Training
	all       *geno.Markers
	tallies   []geno.Tally // of all markers, among the records
	dominance bool
	n         int
	// markers are those that vary among the records, in genome order.
	markers []marker
	// records and others hold their states: of the training records, and of the individuals in rest.
	records, others coded.Packed
	rest            []int
	// y is the trait less its least-squares fixed effects, in units of scale. A threshold model has none.
	y     []float64
	scale float64
	// traitVariance is that of the unadjusted trait, in the same units.
	traitVariance float64
}

// marker holds two codes, centred on the training records and zero where a call is missing:
// the allele count x, and heterozygosity h.
type marker struct {
	codes      [2]simd.Values
	xx, xh, hh float32 // sums of squares and products
	// slope regresses h on x. Each weight is half the inverse sum of squares, of x and of what it leaves of h.
	slope, xWeight, hWeight float32
	freq                    float32
	locus                   int32
}

// marker.codes has these indices.
const (
	alleles = iota
	heterozygosity
)

func newData(all *geno.Markers, t *fit.Training, dominance bool) (*data, error) {
	d := &data{Training: t, all: all, dominance: dominance, n: len(t.Y), scale: 1, traitVariance: 1}
	if err := memory.Check(float64(len(all.Loci()))*float64(all.N())/2, fmt.Sprintf("sampling %d markers", len(all.Loci()))); err != nil {
		return nil, err
	}
	d.tallies, d.markers = all.Tallies(t.Individual), make([]marker, 0, len(all.Loci()))
	calls, heterozygotes := make([]geno.Calls, 0, len(all.Loci())), 0
	for j, tally := range d.tallies {
		if m := newMarker(tally, j, dominance); m.xx > 0 {
			d.markers, calls = append(d.markers, m), append(calls, all.Calls()[j])
			heterozygotes += tally[1]
		}
	}
	if len(d.markers) == 0 {
		return nil, fit.ErrNoVariation
	}
	if dominance && heterozygotes == 0 {
		return nil, grm.ErrNoHeterozygotes
	}
	if t.Whole || t.Classes > 0 {
		d.rest = t.Others(all.IDs())
	}
	d.records, d.others = coded.Pack(calls, all.N(), t.Individual), coded.Pack(calls, all.N(), d.rest)
	if t.Classes == 0 {
		d.y = fit.Adjust(t.Y, t.Fixed)
		d.scale = stat.StdDev(d.y, nil)
		floats.Scale(1/d.scale, d.y)
		d.traitVariance = stat.Variance(t.Y, nil) / (d.scale * d.scale)
	}
	return d, nil
}

func newMarker(tally geno.Tally, locus int, dominance bool) marker {
	p, hets := tally.Freq(), tally.Heterozygosity()
	x, h := [3]float64{-2 * p, 1 - 2*p, 2 - 2*p}, [3]float64{-hets, 1 - hets, -hets}
	m := marker{freq: float32(p), locus: int32(locus)}
	var xx, xh, hh float64
	for state := range x {
		m.codes[alleles][state], m.codes[heterozygosity][state] = float32(x[state]), float32(h[state])
		n := float64(tally[state])
		xx, xh, hh = xx+n*x[state]*x[state], xh+n*x[state]*h[state], hh+n*h[state]*h[state]
	}
	m.xx, m.xh, m.hh = float32(xx), float32(xh), float32(hh)
	m.slope, m.xWeight = float32(xh/xx), float32(0.5/xx)
	// With two genotypes only, x leaves nothing of h.
	if dominance && min(tally[0], tally[1], tally[2]) > 0 {
		m.hWeight = float32(0.5 / (hh - xh*xh/xx))
	}
	return m
}

// bestFit is half the sum of squares that the marker can explain, given the residual's products with its codes.
func (m *marker) bestFit(x, h float32) float32 {
	rest := h - m.slope*x
	return x*x*m.xWeight + rest*rest*m.hWeight
}

// effect is a marker's a and d: the values of its genotypes are -a, d and a.
type effect struct{ a, d float32 }

// values returns what an effect adds in each state.
func (m *marker) values(e effect) simd.Values {
	x, h := &m.codes[alleles], &m.codes[heterozygosity]
	return simd.Values{e.a*x[0] + e.d*h[0], e.a*x[1] + e.d*h[1], e.a*x[2] + e.d*h[2]}
}

// breeding keeps the part of an effect that is passed on: the average effect α = a + (q-p)d.
func (m *marker) breeding(e effect) effect { return effect{a: e.a + (1-2*m.freq)*e.d} }

// meanSquare sums the variances of the markers' allele counts.
func (d *data) meanSquare() (sum float64) {
	for j := range d.markers {
		sum += float64(d.markers[j].xx)
	}
	return sum / float64(d.n)
}

// vector holds a number for each record, padded with zeros to whole slabs.
type vector []simd.Floats

func newVector(n int) vector { return make(vector, (n+simd.SlabSize-1)/simd.SlabSize) }

func (v vector) at(i int) *float32 { return &v[uint(i)/simd.SlabSize][uint(i)%simd.SlabSize] }

// copyTo widens the first entries into x, and returns x.
func (v vector) copyTo(x []float64) []float64 {
	for i := range x {
		x[i] = float64(*v.at(i))
	}
	return x
}

func (v vector) copyFrom(x []float64) {
	for i, value := range x {
		*v.at(i) = float32(value)
	}
}
