package fit

import (
	"slices"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/coded"
)

// Effects is a linear model of markers. With x the count of alt alleles and h 1 for a heterozygote,
//
//	additive  = Σ Alpha·(x - 2p)
//	dominance = Σ D·(h - Heterozygosity - (q-p)(x - 2p))
//
// and a missing call adds nothing. Each slice has an entry for each locus.
type Effects struct {
	Loci []geno.Locus
	// Freq is p, and Heterozygosity the mean of h, in the individuals that the model is centred on.
	Freq, Heterozygosity []float64
	Alpha                []float64
	D                    []float64 // nil in an additive model
	Inclusion            []float64 // the probability of having an effect; it may be nil
}

// NewEffects returns effects of zero, centred on individuals with the given tallies.
func NewEffects(loci []geno.Locus, tallies []geno.Tally, dominance bool) *Effects {
	e := &Effects{Loci: loci, Alpha: make([]float64, len(loci)), Freq: frame.Map(tallies, geno.Tally.Freq)}
	if dominance {
		e.D, e.Heterozygosity = make([]float64, len(loci)), frame.Map(tallies, geno.Tally.Heterozygosity)
	}
	return e
}

// Score returns the genetic values of n individuals from their calls at the model's loci.
func (e *Effects) Score(calls []geno.Calls, n int) (additive, dominance []float64) {
	sum := func(effects []float64, code func(j, count int) float64) []float64 {
		used := slices.DeleteFunc(geno.Span(0, len(effects)), func(j int) bool { return effects[j] == 0 })
		return coded.Sum(len(used), func(k int) coded.Column {
			j := used[k]
			return coded.Column{Calls: calls[j], Values: [4]float64{effects[j] * code(j, 0), effects[j] * code(j, 1), effects[j] * code(j, 2)}}
		}, n)
	}
	centred := func(j, count int) float64 { return float64(count) - 2*e.Freq[j] }
	if e.D != nil {
		dominance = sum(e.D, func(j, count int) float64 {
			return float64(count%2) - e.Heterozygosity[j] - (1-2*e.Freq[j])*centred(j, count)
		})
	}
	return sum(e.Alpha, centred), dominance
}

func (s Settings) effects(e *Effects) *frame.Frame {
	if e == nil {
		return nil
	}
	p := len(e.Loci)
	columns := slices.Insert(LociFrame(e.Loci).Columns, 1, s.nameColumn(p))
	return frame.New(columns...).With(
		frame.Reals("freq", e.Freq), frame.Reals("alpha", e.Alpha), optional("d", e.D, p), optional("inclusion", e.Inclusion, p))
}

// LociFrame holds the columns id, chrom, pos, ref and alt.
func LociFrame(loci []geno.Locus) *frame.Frame {
	return frame.New(
		frame.Texts("id", frame.Map(loci, func(l geno.Locus) string { return l.ID })),
		frame.Texts("chrom", frame.Map(loci, func(l geno.Locus) string { return l.Chrom })),
		frame.Integers("pos", frame.Map(loci, func(l geno.Locus) float64 { return float64(l.Pos) })),
		frame.Texts("ref", frame.Map(loci, func(l geno.Locus) string { return l.Ref })),
		frame.Texts("alt", frame.Map(loci, func(l geno.Locus) string { return l.Alt })),
	)
}
