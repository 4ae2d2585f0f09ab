package fit

import (
	"fmt"
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

// leastOverlap is the share of a model's markers that candidates must have.
const leastOverlap = 0.5

// align returns the genotypes' calls at each of the model's markers, counting the model's alt allele.
// A marker that they lack is missing in everyone.
func (m *Model) align(genotypes *geno.Matrix, report progress.Reporter) ([]geno.Calls, error) {
	freq, err := m.Numbers("freq")
	if err != nil || len(freq) == 0 {
		return nil, ErrDamagedModel
	}
	pos, err := m.Numbers("pos")
	if err != nil {
		return nil, err
	}
	ids, chroms, refs, alts := m.Markers.Texts("id"), m.Markers.Texts("chrom"), m.Markers.Texts("ref"), m.Markers.Texts("alt")
	n, index := len(genotypes.Samples), &locusIndex{loci: genotypes.Loci}
	absent := geno.NewCalls(1, n)[0]
	absent.Missing = absent.Hap1.Complement(n)
	calls := make([]geno.Calls, len(ids))
	var counts [geno.Same + 1]int
	lacking := 0
	var telling, opposed int
	for j := range calls {
		at, orientation := index.find(geno.Locus{ID: ids[j], Chrom: chroms[j], Pos: int64(pos[j]), Ref: refs[j], Alt: alts[j]}, j)
		if orientation == notFound {
			calls[j], lacking = absent, lacking+1
			continue
		}
		switch counts[orientation]++; orientation {
		case geno.OtherAlleles:
			calls[j] = absent
		case geno.Swapped:
			calls[j] = genotypes.Calls[at].Swapped(n)
		case geno.Same:
			calls[j] = genotypes.Calls[at]
		case geno.Unnamed:
			calls[j] = genotypes.Calls[at]
			if tally := calls[j].Tally(n); math.Abs(freq[j]-0.5) > 0.35 && tally.Called() > 0 {
				if telling++; (tally.Freq()-0.5)*(freq[j]-0.5) < 0 {
					opposed++
				}
			}
		}
	}
	found := counts[geno.Same] + counts[geno.Swapped] + counts[geno.Unnamed]
	summary := fmt.Sprintf("%d of the model's %d markers found, %d of them with ref and alt swapped; %d absent, %d with other alleles",
		found, len(calls), counts[geno.Swapped], lacking, counts[geno.OtherAlleles])
	if float64(found) < leastOverlap*float64(len(calls)) {
		return nil, fmt.Errorf("only %s; the model has markers like %q and the genotypes like %q, so use genotypes of the same panel and strand",
			summary, ids[0], genotypes.Loci[0].ID)
	}
	if opposed > 5+telling/4 {
		return nil, fmt.Errorf("the alleles are not named, and at %d of %d markers the rare allele of the training set is the common one here; "+
			"count the same allele in both, or use a format that names alleles", opposed, telling)
	}
	report.Notef("%s", summary)
	if counts[geno.Unnamed] > 0 {
		report.Notef("%d markers do not name their alleles, and are taken to count the same one as in training", counts[geno.Unnamed])
	}
	return calls, nil
}

// notFound is worse than any orientation.
const notFound geno.Orientation = -1

type position struct {
	chrom string
	pos   int64
}

// locusIndex finds loci by ID or, failing that, by position. It builds its maps only when the order differs.
type locusIndex struct {
	loci       []geno.Locus
	byID       map[string][]int
	byPosition map[position][]int
}

func (x *locusIndex) find(want geno.Locus, likely int) (at int, best geno.Orientation) {
	here := func(j int) bool { return x.loci[j].Chrom == want.Chrom && x.loci[j].Pos == want.Pos }
	if likely < len(x.loci) && x.loci[likely].ID == want.ID && here(likely) && want.Orient(&x.loci[likely]) == geno.Same {
		return likely, geno.Same
	}
	if x.byID == nil {
		x.byID, x.byPosition = make(map[string][]int, len(x.loci)), map[position][]int{}
		for j, locus := range x.loci {
			x.byID[locus.ID] = append(x.byID[locus.ID], j)
			if p := (position{locus.Chrom, locus.Pos}); locus.Pos > 0 {
				x.byPosition[p] = append(x.byPosition[p], j)
			}
		}
	}
	candidates, byName := x.byID[want.ID], true
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(j int) bool { return !here(j) })
	}
	if len(candidates) == 0 {
		candidates, byName = x.byPosition[position{want.Chrom, want.Pos}], false
	}
	best = notFound
	for _, j := range candidates {
		// A position alone, without alleles, is too little to go by.
		if o := want.Orient(&x.loci[j]); o > best && (byName || o != geno.Unnamed) {
			at, best = j, o
		}
	}
	return at, best
}
