package geno

import "math/bits"

// R2 is the squared correlation of two loci's allele counts, over those of n samples that are called at both.
// It is NaN if either does not vary among them.
func R2(a, b *Calls, n int) float64 {
	var x, y, xx, yy, xy int
	for w := range a.Hap1 {
		oneA, twoA := a.StateBits(w)
		oneB, twoB := b.StateBits(w)
		missing := oneA&twoA | oneB&twoB
		count := func(word uint64) int { return bits.OnesCount64(word &^ missing) }
		n -= bits.OnesCount64(missing)
		x, xx = x+count(oneA)+2*count(twoA), xx+count(oneA)+4*count(twoA)
		y, yy = y+count(oneB)+2*count(twoB), yy+count(oneB)+4*count(twoB)
		xy += count(oneA&oneB) + 2*count(oneA&twoB|twoA&oneB) + 4*count(twoA&twoB)
	}
	covariance := float64(n*xy - x*y)
	return covariance * covariance / (float64(n*xx-x*x) * float64(n*yy-y*y))
}
