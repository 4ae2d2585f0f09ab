package bayes

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/fastmath"
	"github.com/gsim/gsim/pkg/progress"
)

// posterior sums the samples that one chain keeps.
type posterior struct {
	samples         float64
	a, d, inclusion []float64
	fixed           []float64
	thresholds      []float64
	// breeding and squares sum the breeding values of the records, then of the others.
	breeding, squares []float64
	traces            map[string][]float64

	records, others vector // scratch
}

func newPosterior(c *chain) *posterior {
	floatsFor := func(n int) []float64 { return make([]float64, n) }
	p, everyone := len(c.markers), c.n+len(c.rest)
	return &posterior{
		a: floatsFor(p), d: floatsFor(p), inclusion: floatsFor(p), fixed: floatsFor(len(c.fixed)), thresholds: floatsFor(len(c.thresholds)),
		breeding: floatsFor(everyone), squares: floatsFor(everyone), traces: map[string][]float64{},
		records: newVector(c.n), others: newVector(len(c.rest)),
	}
}

func (p *posterior) add(c *chain) {
	p.samples++
	for j, e := range c.effects {
		p.a[j], p.d[j] = p.a[j]+float64(e.a), p.d[j]+float64(e.d)
		p.inclusion[j] += float64(nonZero(e.a))
	}
	floats.Add(p.fixed, c.fixed)
	floats.Add(p.thresholds, c.thresholds)

	genetic := c.unexplained()
	floats.Sub(genetic, c.wide)
	breeding := slices.Grow(slices.Clone(genetic), len(c.rest))[:len(p.breeding)]
	if c.dominance {
		c.sum(p.records, c.records, (*marker).breeding).copyTo(breeding[:c.n])
	}
	if len(c.rest) > 0 {
		c.sum(p.others, c.others, (*marker).breeding).copyTo(breeding[c.n:])
	}
	for i, value := range breeding {
		p.breeding[i], p.squares[i] = p.breeding[i]+value, p.squares[i]+value*value
	}

	// Genetic variances are those realised among the training individuals, which takes in their LD.
	floats.Sub(genetic, breeding[:c.n])
	additive, dominance := stat.Variance(breeding[:c.n], nil), stat.Variance(genetic, nil)
	total, units := additive+dominance+c.variance, c.scale*c.scale
	p.trace(fit.Additive, units*additive)
	p.trace(fit.Residual, units*c.variance)
	p.trace(fit.H2, additive/total)
	if c.dominance {
		p.trace(fit.Dominance, units*dominance)
		p.trace(fit.D2, dominance/total)
	}
	for k := 2; k < c.Classes; k++ {
		p.trace(thresholdName(k), c.thresholds[k]-c.thresholds[1])
	}
}

func (p *posterior) trace(name string, value float64) { p.traces[name] = append(p.traces[name], value) }

// thresholdName names a threshold's distance from the first.
func thresholdName(k int) string { return fmt.Sprintf("threshold%d", k) }

// summarise averages the chains.
func summarise(d *data, chains []*posterior, report progress.Reporter) *fit.Estimates {
	mean := func(sums func(*posterior) []float64) []float64 {
		out := make([]float64, len(sums(chains[0])))
		for _, chain := range chains {
			floats.AddScaled(out, 1/(chain.samples*float64(len(chains))), sums(chain))
		}
		return out
	}
	e := &fit.Estimates{Variances: variances(d, chains, report)}
	e.Effects = d.effects(
		mean(func(p *posterior) []float64 { return p.a }),
		mean(func(p *posterior) []float64 { return p.d }),
		mean(func(p *posterior) []float64 { return p.inclusion }))
	e.Additive, e.Dominance = e.Effects.Score(d.all.Calls(), d.all.N())

	pev := frame.Nulls(d.all.N())
	breeding, squares := mean(func(p *posterior) []float64 { return p.breeding }), mean(func(p *posterior) []float64 { return p.squares })
	for k, i := range slices.Concat(d.Individual, d.rest) {
		pev[i] = d.scale * d.scale * max(0, squares[k]-fastmath.Square(breeding[k]))
	}
	if d.Whole {
		e.Reliability = d.reliabilities(pev, e.Variances[0].Estimate)
	}
	if d.Classes > 0 {
		e.Probit = &fit.Probit{
			Fixed:      mean(func(p *posterior) []float64 { return p.fixed }),
			Thresholds: mean(func(p *posterior) []float64 { return p.thresholds })[1:d.Classes],
			PEV:        pev,
		}
	}
	return e
}

// effects returns the mean effects of all markers, in the trait's units. Those that do not vary have none.
func (d *data) effects(a, dominance, inclusion []float64) *fit.Effects {
	e := fit.NewEffects(d.all.Loci(), d.tallies, d.dominance)
	e.Inclusion = make([]float64, len(e.Loci))
	for j := range d.markers {
		locus := d.markers[j].locus
		e.Alpha[locus], e.Inclusion[locus] = d.scale*(a[j]+(1-2*e.Freq[locus])*dominance[j]), min(1, inclusion[j])
		if d.dominance {
			e.D[locus] = d.scale * dominance[j]
		}
	}
	return e
}

// reliabilities returns 1 - PEV/(σa² Gii), with G scaled to a mean diagonal of 1 over the records, as σa² is.
func (d *data) reliabilities(pev []float64, additive float64) []float64 {
	reliabilities := coded.Sum(len(d.markers), func(j int) coded.Column {
		x := &d.markers[j].codes[alleles]
		return coded.Column{Calls: d.all.Calls()[d.markers[j].locus], Values: [4]float64{float64(x[0]), float64(x[1]), float64(x[2])}}.Squared()
	}, d.all.N())
	scale := additive / d.meanSquare()
	for i, own := range reliabilities {
		reliabilities[i] = 0
		if own*scale > 0 {
			reliabilities[i] = max(0, 1-pev[i]/(own*scale))
		}
	}
	return reliabilities
}
