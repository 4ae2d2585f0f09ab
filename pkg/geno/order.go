package geno

import (
	"cmp"
	"slices"
	"strings"
)

// CompareNames orders names as people do, with runs of digits by value: chr2 before chr10.
// It is a total order, so sorting by it makes results independent of the order of input rows.
func CompareNames(a, b string) int {
	if a == b {
		return 0
	}
	for x, y := a, b; ; {
		if x == "" || y == "" {
			return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(a, b))
		}
		m, n := leadingDigits(x), leadingDigits(y)
		if m == 0 || n == 0 {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			x, y = x[1:], y[1:]
			continue
		}
		p, q := strings.TrimLeft(x[:m], "0"), strings.TrimLeft(y[:n], "0")
		if c := cmp.Or(cmp.Compare(len(p), len(q)), strings.Compare(p, q)); c != 0 {
			return c
		}
		x, y = x[m:], y[n:]
	}
}

func leadingDigits(s string) (n int) {
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

// CompareLoci orders loci along the genome.
func CompareLoci(a, b Locus) int {
	if c := cmp.Or(CompareNames(a.Chrom, b.Chrom), cmp.Compare(a.Pos, b.Pos)); c != 0 {
		return c
	}
	return cmp.Or(cmp.Compare(a.CM, b.CM), CompareNames(a.ID, b.ID), cmp.Compare(a.Ref, b.Ref), cmp.Compare(a.Alt, b.Alt))
}

// OrderOfNames returns the indices that sort names by CompareNames.
func OrderOfNames(names []string) []int {
	order := Span(0, len(names))
	slices.SortFunc(order, func(a, b int) int { return CompareNames(names[a], names[b]) })
	return order
}
