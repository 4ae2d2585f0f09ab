package simd

import "math/bits"

// Block is the number of individuals that Mismatches takes on each side.
const Block = 32

// AlleleWord holds both alleles of a block of individuals at 64 markers.
type AlleleWord [2][Block]uint64

// MismatchTile holds a count for each pair of a row and a column individual.
type MismatchTile [Block][Block]uint64

// Mismatches adds to counts[i][k] the alleles of column individual k that differ from
// those of row individual i, over the markers where i is homozygous.
func Mismatches(counts *MismatchTile, rows, cols []AlleleWord) {
	if len(rows) > 0 {
		active.mismatches(counts, rows, cols[:len(rows)])
	}
}

func mismatchesGo(counts *MismatchTile, rows, cols []AlleleWord) {
	for i := range Block {
		for k := 0; k < Block; k += 2 {
			var left, right int
			for w := range rows {
				row, col := &rows[w], &cols[w]
				allele := row[0][i]
				homozygous := ^(allele ^ row[1][i])
				left += bits.OnesCount64(homozygous&(allele^col[0][k])) + bits.OnesCount64(homozygous&(allele^col[1][k]))
				right += bits.OnesCount64(homozygous&(allele^col[0][k|1])) + bits.OnesCount64(homozygous&(allele^col[1][k|1]))
			}
			counts[i][k] += uint64(left)
			counts[i][k|1] += uint64(right)
		}
	}
}
