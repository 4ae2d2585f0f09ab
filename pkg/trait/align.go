package trait

import (
	"fmt"
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/geno"
)

// site is a QTL together with its calls.
type site struct {
	QTL
	calls   geno.Calls
	tally   geno.Tally
	swapped bool // the calls count the QTL's Ref allele
	visible bool // the locus is a marker
}

const sharedID = -1

// lociByID maps each ID to its locus, or to sharedID.
func lociByID(m *geno.Matrix) map[string]int {
	byID := make(map[string]int, len(m.Loci))
	for j, locus := range m.Loci {
		if _, seen := byID[locus.ID]; seen {
			j = sharedID
		}
		byID[locus.ID] = j
	}
	return byID
}

// align finds each QTL in the genotypes and completes it from them.
// The sites are in genome order, which fixes the order of every sum over them.
func align(m *geno.Matrix, qtl []QTL) ([]site, error) {
	byID := lociByID(m)
	var sites []site
	var absent []string
	for _, q := range qtl {
		j, found := byID[q.ID]
		if !found {
			absent = append(absent, q.ID)
			continue
		}
		if j == sharedID {
			return nil, fmt.Errorf("the genotypes have several loci named %q, which is a QTL; give each its own ID", q.ID)
		}
		s := site{QTL: q, calls: m.Calls[j], tally: m.Calls[j].Tally(len(m.Samples))}
		if err := s.place(m.Loci[j]); err != nil {
			return nil, err
		}
		s.completeEffects()
		sites = append(sites, s)
	}
	if len(absent) > 0 {
		return nil, fmt.Errorf("the genotypes lack %d of the architecture's %d QTL, such as %q; give genotypes that hold them all",
			len(absent), len(qtl), slices.MinFunc(absent, geno.CompareNames))
	}
	slices.SortFunc(sites, func(a, b site) int {
		return geno.CompareLoci(geno.Locus{ID: a.ID, Chrom: a.Chrom, Pos: a.Pos}, geno.Locus{ID: b.ID, Chrom: b.Chrom, Pos: b.Pos})
	})
	return sites, nil
}

// place matches the QTL's alleles to those of its locus, and takes from the locus what is not known.
func (s *site) place(locus geno.Locus) error {
	orientation := locus.Orient(&geno.Locus{Ref: s.Ref, Alt: s.Alt})
	if orientation == geno.OtherAlleles {
		return fmt.Errorf("QTL %q has alleles %s/%s in the architecture but %s/%s in the genotypes; check that they use one strand and assembly",
			s.ID, s.Ref, s.Alt, locus.Ref, locus.Alt)
	}
	if s.swapped = orientation == geno.Swapped; s.swapped {
		locus.Ref, locus.Alt = locus.Alt, locus.Ref
		s.tally[0], s.tally[2] = s.tally[2], s.tally[0]
	}
	if s.Ref == "" {
		s.Ref = locus.Ref
	}
	if s.Alt == "" {
		s.Alt = locus.Alt
	}
	if s.Chrom == "" || s.Pos == 0 {
		s.Chrom, s.Pos = locus.Chrom, locus.Pos
	}
	s.visible = locus.Role == geno.Marker
	return nil
}

// completeEffects derives a from alpha or alpha from a. An alpha without its frequency yields to a.
func (s *site) completeEffects() {
	newBase := math.IsNaN(s.Freq)
	if newBase {
		s.Freq = s.tally.Freq()
	}
	switch {
	case math.IsNaN(s.A):
		s.A = s.Alpha - s.alphaFromDominance()
	case math.IsNaN(s.Alpha) || newBase:
		s.Alpha = s.A + s.alphaFromDominance()
	}
}
