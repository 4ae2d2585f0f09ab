package pop

import (
	"fmt"
	"slices"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

// worker takes one chromosome after another through all generations, in memory that it reuses.
type worker struct {
	*population
	task           progress.Task
	current, spare bitTable // generations up to G0
	herdHaplotypes bitTable
	rows           []geno.Bits
}

func (w *worker) fill(c chromosome) error {
	kept, base, err := w.filteredBase(c)
	if err != nil {
		return err
	}
	kept.describe(c.loci, c.name, c.key.With("alleles").Rand())
	w.breedHerd(c, kept, base)
	w.herdHaplotypes.toCalls(c.calls, w.sample)
	w.task.Advance(1)
	return nil
}

// filteredBase returns the loci that the chromosome keeps and their alleles in G0, a row per locus.
// While too few pass the filter it starts again with more. The crossovers stay
// the same, so trying again does not favour genealogies that keep more variation.
func (w *worker) filteredBase(c chromosome) (sites, []geno.Bits, error) {
	loci, random, task := w.lociByRole(), c.key.With("sites").Rand(), w.task
	var counts byRole[int]
	for role, of := range loci {
		counts[role] = of.candidates(c.wanted[role], of.surplus())
	}
	for attempt := 0; ; attempt++ {
		candidates := placeSites(loci, counts, c.lengthCM, random)
		w.breedAncestors(c, candidates, attempt, task)
		alleles := w.byLocus(len(candidates.cm))
		var kept []int
		for role, passed := range w.passing(candidates, alleles) {
			of, wanted := loci[role], c.wanted[role]
			if len(passed) >= wanted {
				kept = append(kept, of.Spacing.pick(passed, wanted, random)...)
				continue
			}
			more := max(counts[role]*3/2, of.candidates(wanted, float64(counts[role])/float64(len(passed)+1)-1))
			if more > min(maxCandidates, of.candidates(wanted, maxSurplus)) || float64(more)*float64(w.ancestry.largest) > maxHeld {
				return sites{}, nil, fmt.Errorf("only %d of %d loci tried on chromosome %s reach %s.min_maf = %v in G0; lower it, or keep more variation with a shorter history, more animals or more mutation",
					len(passed), counts[role], c.name, sections[role], of.MinMAF)
			}
			counts[role] = more
		}
		if len(kept) == len(c.loci) {
			slices.Sort(kept)
			return sites{gather(candidates.cm, kept), gather(candidates.roles, kept)}, gather(alleles, kept), nil
		}
		task = progress.Reporter{}.Start("", 0) // these generations have been counted
	}
}

// breedAncestors leaves the haplotypes of G0 in w.current.
func (w *worker) breedAncestors(c chromosome, s sites, attempt int, task progress.Task) {
	meiosis := newMeiosis(s.cm, c.lengthCM, c.key.With("ancestors"))
	source, indices := c.key.With("variation").At(attempt).Source(), s.indices()
	w.current = w.current.resized(2*w.ancestry.founders, len(s.cm))
	w.Founders.fill(w.current, source)
	for g, born := range w.ancestry.generations {
		w.current, w.spare = w.spare.resized(len(born), len(s.cm)), w.current
		meiosis.breed(w.current, w.spare, born)
		if g < w.ancestry.historical {
			for role, of := range w.lociByRole() {
				mutate(w.current, indices[role], of.MutationRate, source)
			}
		}
		task.Advance(1)
	}
}

// byLocus transposes w.current into w.spare, and lists the rows.
func (w *worker) byLocus(loci int) []geno.Bits {
	w.spare, w.rows = w.spare.resized(loci, w.current.rows()), w.current.list(w.rows)
	alleles := w.spare.list(nil)
	geno.TransposeTo(alleles, w.rows)
	return alleles
}

// passing lists the loci that reach their role's minor allele frequency in G0.
func (w *worker) passing(s sites, alleles []geno.Bits) (passed byRole[[]int]) {
	loci, haplotypes := w.lociByRole(), 2*w.Base.size()
	for j, role := range s.roles {
		if alt := alleles[j].Count(); float64(min(alt, haplotypes-alt))/float64(haplotypes) >= loci[role].MinMAF {
			passed[role] = append(passed[role], j)
		}
	}
	return passed
}

// breedHerd makes the haplotypes of G0 and all later animals, at the kept loci alone.
func (w *worker) breedHerd(c chromosome, s sites, base []geno.Bits) {
	w.herdHaplotypes = w.herdHaplotypes.resized(2*len(w.herd.animals), len(s.cm))
	next := 2 * w.Base.size()
	w.rows = w.herdHaplotypes.slice(0, next).list(w.rows)
	geno.TransposeTo(w.rows, base)
	meiosis := newMeiosis(s.cm, c.lengthCM, c.key.With("herd"))
	for _, born := range w.herd.generations {
		meiosis.breed(w.herdHaplotypes.slice(next, next+len(born)), w.herdHaplotypes, born)
		next += len(born)
	}
}
