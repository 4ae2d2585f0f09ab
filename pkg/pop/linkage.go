package pop

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gsim/gsim/pkg/geno"
)

// linkageGroups lists each chromosome's loci along the genetic map.
func linkageGroups(loci []geno.Locus) (groups [][]int, _ error) {
	place := map[string]int{}
	for j := range loci {
		c, known := place[loci[j].Chrom]
		if !known {
			c, place[loci[j].Chrom], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[c] = append(groups[c], j)
	}
	for _, group := range groups {
		slices.SortFunc(group, func(j, k int) int {
			if loci[j].CM != loci[k].CM {
				return cmp.Compare(loci[j].CM, loci[k].CM)
			}
			return geno.CompareLoci(loci[j], loci[k])
		})
		switch first, last := loci[group[0]], loci[group[len(group)-1]]; {
		case len(group) > 1 && first.CM == 0 && last.CM == 0 && first.Pos == last.Pos:
			return nil, fmt.Errorf("the %d loci of chromosome %.40q have no positions; give --map, or drop them with gsim-pop convert --not-chrom", len(group), first.Chrom)
		case len(group) > 1 && !slices.ContainsFunc(group, func(j int) bool { return loci[j].CM != 0 }):
			return nil, fmt.Errorf("chromosome %.40q has no genetic map; give --map FILE, or a rate such as --cm-per-mb 1", first.Chrom)
		case !(last.CM-first.CM <= maxLengthCM):
			return nil, fmt.Errorf("chromosome %.40q is %g cM long, and the limit is %d; check the units of the map", first.Chrom, last.CM-first.CM, maxLengthCM)
		}
	}
	return groups, nil
}

// MapLength is the sum, over chromosomes, of the cM from the first locus to the last.
func MapLength(loci []geno.Locus) (cm float64) {
	groups, _ := linkageGroups(loci)
	for _, group := range groups {
		cm += loci[group[len(group)-1]].CM - loci[group[0]].CM
	}
	return cm
}

// WithRate returns the loci on a map of so many cM to the megabase.
func WithRate(loci []geno.Locus, cmPerMb float64) []geno.Locus {
	loci = slices.Clone(loci)
	for j := range loci {
		loci[j].CM = float64(loci[j].Pos) / 1e6 * cmPerMb
	}
	return loci
}

// WithMap returns the loci on a genetic map. One that the map names takes its place from there, and any other is
// interpolated by its base pair. Beyond the map's ends, the chromosome's mean rate continues.
func WithMap(loci, points []geno.Locus) ([]geno.Locus, error) {
	loci = slices.Clone(loci)
	byID, named, anchors := make(map[string]int, len(loci)), make([]bool, len(loci)), map[string][]geno.Locus{}
	for j := range loci {
		byID[loci[j].ID] = j
	}
	for _, point := range points {
		if j, found := byID[point.ID]; found {
			if loci[j].Pos == 0 && point.Chrom != "" {
				loci[j].Chrom, loci[j].Pos = point.Chrom, point.Pos
			}
			loci[j].CM, named[j] = point.CM, true
			point = loci[j]
		}
		if point.Pos > 0 {
			anchors[point.Chrom] = append(anchors[point.Chrom], point)
		}
	}
	for chrom, own := range anchors {
		slices.SortFunc(own, geno.CompareLoci)
		anchors[chrom] = slices.CompactFunc(own, func(a, b geno.Locus) bool { return a.Pos == b.Pos })
	}
	for j := range loci {
		if named[j] {
			continue
		}
		locus, own := &loci[j], anchors[loci[j].Chrom]
		if len(own) < 2 || locus.Pos == 0 {
			return nil, fmt.Errorf("the map neither names %.40q nor has two points on its chromosome %.40q to place it by; spell the chromosomes alike, or drop it with gsim-pop convert",
				locus.ID, locus.Chrom)
		}
		left, right := own[0], own[len(own)-1]
		if k, _ := slices.BinarySearchFunc(own, locus.Pos, func(a geno.Locus, pos int64) int { return cmp.Compare(a.Pos, pos) }); 0 < k && k < len(own) {
			left, right = own[k-1], own[k]
		}
		locus.CM = left.CM + (right.CM-left.CM)*float64(locus.Pos-left.Pos)/float64(right.Pos-left.Pos)
	}
	return loci, nil
}
