package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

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
	var counts [orientations]int
	var telling, opposed int
	for j := range calls {
		at, orientation := index.find(geno.Locus{ID: ids[j], Chrom: chroms[j], Pos: int64(pos[j]), Ref: refs[j], Alt: alts[j]}, j)
		counts[orientation]++
		switch orientation {
		case notFound, otherAlleles:
			calls[j] = absent
		case swapped:
			calls[j] = genotypes.Calls[at].Swapped(n)
		case same:
			calls[j] = genotypes.Calls[at]
		case unnamed:
			calls[j] = genotypes.Calls[at]
			if tally := calls[j].Tally(n); math.Abs(freq[j]-0.5) > 0.35 && tally.Called() > 0 {
				if telling++; (tally.Freq()-0.5)*(freq[j]-0.5) < 0 {
					opposed++
				}
			}
		}
	}
	found := counts[same] + counts[swapped] + counts[unnamed]
	summary := fmt.Sprintf("%d of the model's %d markers found, %d of them with ref and alt swapped; %d absent, %d with other alleles",
		found, len(calls), counts[swapped], counts[notFound], counts[otherAlleles])
	if float64(found) < leastOverlap*float64(len(calls)) {
		return nil, fmt.Errorf("only %s; the model has markers like %q and the genotypes like %q, so use genotypes of the same panel and strand",
			summary, ids[0], genotypes.Loci[0].ID)
	}
	if opposed > 5+telling/4 {
		return nil, fmt.Errorf("the alleles are not named, and at %d of %d markers the rare allele of the training set is the common one here; "+
			"count the same allele in both, or use a format that names alleles", opposed, telling)
	}
	report.Notef("%s", summary)
	if counts[unnamed] > 0 {
		report.Notef("%d markers do not name their alleles, and are taken to count the same one as in training", counts[unnamed])
	}
	return calls, nil
}

// orientation is how a locus of the genotypes relates to one of the model, from the worst to the best.
type orientation int

const (
	notFound orientation = iota
	otherAlleles
	unnamed
	swapped
	same
	orientations
)

func orient(want, have *geno.Locus) orientation {
	unknown := func(allele string) bool { return allele == "." || allele == "N" || allele == "" }
	// fits counts the alleles that agree, or is negative if one differs.
	fits := func(ref, alt string) (agreeing int) {
		for _, pair := range [2][2]string{{want.Ref, ref}, {want.Alt, alt}} {
			if !unknown(pair[0]) && !unknown(pair[1]) {
				if agreeing++; !strings.EqualFold(pair[0], pair[1]) {
					return -1
				}
			}
		}
		return agreeing
	}
	switch straight, crossed := fits(have.Ref, have.Alt), fits(have.Alt, have.Ref); {
	case straight > 0:
		return same
	case crossed > 0:
		return swapped
	case straight == 0 && crossed == 0:
		return unnamed
	case straight == 0:
		return same
	case crossed == 0:
		return swapped
	}
	return otherAlleles
}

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

func (x *locusIndex) find(want geno.Locus, likely int) (at int, best orientation) {
	here := func(j int) bool { return x.loci[j].Chrom == want.Chrom && x.loci[j].Pos == want.Pos }
	if likely < len(x.loci) && x.loci[likely].ID == want.ID && here(likely) && orient(&want, &x.loci[likely]) == same {
		return likely, same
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
	for _, j := range candidates {
		// A position alone, without alleles, is too little to go by.
		if o := orient(&want, &x.loci[j]); o > best && (byName || o != unnamed) {
			at, best = j, o
		}
	}
	return at, best
}
