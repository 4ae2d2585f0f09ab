package geno

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gsim/gsim/pkg/progress"
)

// Merge joins the same samples at other markers, or other samples at the same markers.
// The result is phased if both are.
func Merge(a, b *Matrix, report progress.Reporter) (*Matrix, error) {
	inB := make(map[string]int, len(b.Samples))
	for i, s := range b.Samples {
		inB[s.ID] = i
	}
	var shared []int
	for _, s := range a.Samples {
		if i, found := inB[s.ID]; found {
			shared = append(shared, i)
		}
	}
	switch len(shared) {
	case 0:
		return joinSamples(a, b, report)
	case max(len(a.Samples), len(b.Samples)):
		return joinLoci(a, b.SelectSamples(shared))
	}
	return nil, fmt.Errorf("they have %d and %d samples and share %d, such as %.40q; to merge they must share all or none, so use --keep or --remove on each first",
		len(a.Samples), len(b.Samples), len(shared), b.Samples[shared[0]].ID)
}

// joinLoci takes once a QTL that both have, since filters leave every QTL in every part.
func joinLoci(a, b *Matrix) (*Matrix, error) {
	inA := make(map[string]int, len(a.Loci))
	for j := range a.Loci {
		inA[a.Loci[j].ID] = j
	}
	both := &Matrix{Samples: a.Samples, Phased: a.Phased && b.Phased, Loci: slices.Clone(a.Loci), Calls: slices.Clone(a.Calls)}
	for j, l := range b.Loci {
		k, repeated := inA[l.ID]
		if !repeated {
			both.Loci, both.Calls = append(both.Loci, l), append(both.Calls, b.Calls[j])
		} else if l.Role != QTL || l != a.Loci[k] || !sameStates(a.Calls[k], b.Calls[j]) {
			return nil, fmt.Errorf("both hold the same samples at marker %.40q; drop the shared markers from one with --exclude, or rename the samples if they are different individuals", l.ID)
		}
	}
	order := Span(0, len(both.Loci))
	slices.SortStableFunc(order, func(j, k int) int {
		return cmp.Or(CompareNames(both.Loci[j].Chrom, both.Loci[k].Chrom), cmp.Compare(both.Loci[j].Pos, both.Loci[k].Pos))
	})
	return both.SelectLoci(order), nil
}

func sameStates(a, b Calls) bool {
	for w := range a.Hap1 {
		low, high := a.StateBits(w)
		if otherLow, otherHigh := b.StateBits(w); low != otherLow || high != otherHigh {
			return false
		}
	}
	return true
}

func joinSamples(a, b *Matrix, report progress.Reporter) (*Matrix, error) {
	const advice = "they share no sample, so they need the same markers, but only one has %.40q; use --extract on each first"
	inB := make(map[string][]int, len(b.Loci))
	for k, l := range b.Loci {
		inB[l.ID] = append(inB[l.ID], k)
	}
	aligned := make([]Calls, len(a.Loci))
	both := &Matrix{Samples: slices.Concat(a.Samples, b.Samples), Phased: a.Phased && b.Phased, Loci: slices.Clone(a.Loci)}
	var swaps, unchecked int
	for j := range both.Loci {
		l := &both.Loci[j]
		if len(inB[l.ID]) == 0 {
			return nil, fmt.Errorf(advice, l.ID)
		}
		k := inB[l.ID][0]
		inB[l.ID] = inB[l.ID][1:]
		orientation, err := l.absorb(b.Loci[k])
		if err != nil {
			return nil, fmt.Errorf("marker %.40q %w", l.ID, err)
		}
		switch aligned[j] = b.Calls[k]; orientation {
		case Swapped:
			aligned[j], swaps = aligned[j].Swapped(len(b.Samples)), swaps+1
		case Unnamed:
			unchecked++
		}
	}
	for _, l := range b.Loci {
		if len(inB[l.ID]) > 0 {
			return nil, fmt.Errorf(advice, l.ID)
		}
	}
	both.Calls = ConcatCalls(a.Calls, len(a.Samples), aligned, len(b.Samples))
	if swaps > 0 {
		report.Notef("swapped ref and alt at %d of %d markers to match the first input", swaps, len(a.Loci))
	}
	if unchecked > 0 {
		report.Notef("%d markers have no alleles in one input; check that both count the same allele", unchecked)
	}
	return both, nil
}

// absorb fills in what only the other description of a locus knows, and says how their alleles relate.
func (l *Locus) absorb(other Locus) (Orientation, error) {
	orientation := l.Orient(&other)
	if orientation == Swapped {
		other.Ref, other.Alt = other.Alt, other.Ref
	}
	switch {
	case orientation == OtherAlleles:
		return 0, fmt.Errorf("has the alleles %s/%s in one and %s/%s in the other; put both on one strand, or drop it with --exclude", l.Ref, l.Alt, other.Ref, other.Alt)
	case l.Role != other.Role:
		return 0, errors.New("is a QTL in only one; choose the QTL after merging")
	case l.Pos != 0 && other.Pos != 0 && l.Pos != other.Pos:
		return 0, fmt.Errorf("is at %s:%d in one and %s:%d in the other; use one map for both", l.Chrom, l.Pos, other.Chrom, other.Pos)
	case l.Pos == 0 && other.Pos != 0:
		l.Chrom, l.Pos = other.Chrom, other.Pos
	}
	if l.CM = cmp.Or(l.CM, other.CM); isUnknown(l.Ref) {
		l.Ref = other.Ref
	}
	if isUnknown(l.Alt) {
		l.Alt = other.Alt
	}
	return orientation, nil
}
