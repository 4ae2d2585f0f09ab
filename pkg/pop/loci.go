package pop

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gsim/gsim/pkg/geno"
)

// byRole holds a value for the markers and one for the QTL, indexed by geno.Role.
type byRole[T any] [2]T

var (
	sections   = byRole[string]{geno.Marker: "markers", geno.QTL: "qtl"}
	idPrefixes = byRole[string]{geno.Marker: "M", geno.QTL: "Q"}
)

func (d Design) lociByRole() byRole[Loci] {
	return byRole[Loci]{geno.Marker: d.Markers, geno.QTL: d.QTL}
}

// allot shares the loci out among chromosomes, by length.
func (l Loci) allot(lengths []float64, random *rand.Rand) []int {
	ends, total := make([]float64, len(lengths)), 0.0
	for c, length := range lengths {
		total += length
		ends[c] = total
	}
	counts := make([]int, len(lengths))
	for i := range l.Count {
		c, _ := slices.BinarySearch(ends, total*l.Spacing.place(i, l.Count, random))
		counts[c]++
	}
	return counts
}

// place puts item i of n in [0, 1).
func (s Spacing) place(i, n int, random *rand.Rand) float64 {
	if s == EvenSpacing {
		return (float64(i) + 0.5) / float64(n)
	}
	return random.Float64()
}

// pick takes n of the loci.
func (s Spacing) pick(loci []int, n int, random *rand.Rand) []int {
	if s == RandomSpacing {
		return shuffled(loci, random)[:n]
	}
	picked := make([]int, n)
	for i := range picked {
		picked[i] = loci[int(s.place(i, n, random)*float64(len(loci)))]
	}
	return picked
}

func (l Loci) surplus() float64 {
	if l.MinMAF == 0 {
		return 0
	}
	return l.Surplus
}

// candidates is the number of loci to simulate so that n pass the filter,
// with a margin for chance, if a surplus of them per locus fails it.
func (l Loci) candidates(n int, surplus float64) int {
	if l.MinMAF == 0 || n == 0 {
		return n
	}
	return int((1 + surplus) * (float64(n) + 3*math.Sqrt(float64(n)) + 3))
}

// sites is loci of one chromosome, in order.
type sites struct {
	cm    []float64
	roles []geno.Role
}

func placeSites(loci byRole[Loci], counts byRole[int], lengthCM float64, random *rand.Rand) sites {
	var unsorted sites
	for role, n := range counts {
		for i := range n {
			unsorted.cm = append(unsorted.cm, lengthCM*loci[role].Spacing.place(i, n, random))
			unsorted.roles = append(unsorted.roles, geno.Role(role))
		}
	}
	order := sequence(0, len(unsorted.cm), 1)
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(unsorted.cm[a], unsorted.cm[b]), a-b) })
	return sites{gather(unsorted.cm, order), gather(unsorted.roles, order)}
}

func (s sites) indices() (loci byRole[[]int32]) {
	for j, role := range s.roles {
		loci[role] = append(loci[role], int32(j))
	}
	return loci
}

// describe names the sites, and gives them alleles and base pairs of their own at 1 Mb per cM.
func (s sites) describe(loci []geno.Locus, chrom string, random *rand.Rand) {
	const bases, perCM = "ACGT", 1e6
	var numbers byRole[int]
	var pos int64
	for j, role := range s.roles {
		numbers[role]++
		pos = max(pos+1, int64(math.Round(s.cm[j]*perCM)))
		ref := random.IntN(4)
		alt := (ref + 1 + random.IntN(3)) % 4
		loci[j] = geno.Locus{
			ID: fmt.Sprintf("%s%s_%d", idPrefixes[role], chrom, numbers[role]), Chrom: chrom,
			Pos: pos, CM: float64(pos) / perCM, Ref: bases[ref : ref+1], Alt: bases[alt : alt+1], Role: role,
		}
	}
}

func gather[T any](items []T, indices []int) []T {
	picked := make([]T, len(indices))
	for to, from := range indices {
		picked[to] = items[from]
	}
	return picked
}
