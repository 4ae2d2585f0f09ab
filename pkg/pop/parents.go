package pop

import (
	"fmt"
	"math/bits"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/rng"
)

// checkCalls refuses parents whose haplotypes are not known, unless the user has allowed a guess.
func (b *brood) checkCalls() error {
	isParent := make(geno.Bits, geno.Words(len(b.m.Samples)))
	for _, i := range b.parents {
		isParent.Set(i)
	}
	var unphased, missing string
	for j, calls := range b.m.Calls {
		place := func(w int, found uint64) string {
			return fmt.Sprintf("%.40q at %.40q", b.m.Samples[64*w+bits.TrailingZeros64(found)].ID, b.m.Loci[j].ID)
		}
		for w := 0; w < len(isParent) && !b.m.Phased && !b.RandomPhase && unphased == ""; w++ {
			if found := isParent[w] & (calls.Hap1[w] ^ calls.Hap2[w]); found != 0 {
				unphased = place(w, found)
			}
		}
		for w := 0; w < len(calls.Missing) && !b.FillMissing && missing == ""; w++ {
			if found := isParent[w] & calls.Missing[w]; found != 0 {
				missing = place(w, found)
			}
		}
	}
	switch {
	case unphased != "" && missing != "":
		return fmt.Errorf("the parents have unphased heterozygotes (%s) and missing calls (%s); phase and impute them, or add --random-phase and --fill-missing", unphased, missing)
	case unphased != "":
		return fmt.Errorf("the parents have unphased heterozygotes, such as %s; phase them, or add --random-phase, which ignores their linkage", unphased)
	case missing != "":
		return fmt.Errorf("the parents have missing calls, such as %s; impute them, or add --fill-missing to draw them at random", missing)
	}
	return nil
}

// loadParents fills in the parents' haplotypes at a chromosome's loci. What it has
// to guess is keyed by the parent, who is thus the same individual in every brood.
func (b *brood) loadParents(haplotypes bitTable, loci []int) {
	calls, key := gather(b.m.Calls, loci), rng.New(b.Seed, "breed", "parents")
	for strand := range 2 {
		bySample, byLocus := make([]geno.Bits, len(b.m.Samples)), make([]geno.Bits, len(calls))
		for p, i := range b.parents {
			bySample[i] = haplotypes.row(2*p + strand)
		}
		for j := range calls {
			byLocus[j] = calls[j].Hap(strand)
		}
		geno.TransposeTo(bySample, byLocus)
	}
	for p := 0; p < len(b.parents) && !b.m.Phased; p++ {
		source := key.With("phase", b.m.Samples[b.parents[p]].ID, b.m.Loci[loci[0]].Chrom).Source()
		first, second := haplotypes.row(2*p), haplotypes.row(2*p+1)
		for w := range first {
			both, differ, coins := first[w]&second[w], first[w]^second[w], source.Uint64()
			first[w], second[w] = both|differ&coins, both|differ&^coins
		}
	}
	for j, locus := range calls {
		if locus.Missing == nil {
			continue
		}
		tally := locus.Tally(len(b.m.Samples))
		for p, i := range b.parents {
			if locus.Missing.Get(i) == 1 {
				// Drawing a genotype, not two alleles, keeps inbred lines inbred.
				random := key.With("missing", b.m.Samples[i].ID, b.m.Loci[loci[j]].ID).Rand()
				lot, strand := random.IntN(max(1, tally.Called())), random.IntN(2)
				if lot < tally[2]+tally[1] {
					haplotypes.row(2*p + strand).Set(j)
				}
				if lot < tally[2] {
					haplotypes.row(2*p + 1 - strand).Set(j)
				}
			}
		}
	}
}
