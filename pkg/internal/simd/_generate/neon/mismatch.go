package main

import "github.com/gsim/gsim/pkg/internal/simd"

// mismatches counts one row against all columns at a time. A column's allele differs where it is 1 and
// the row has no 1, or 0 and the row has two: one select, which uses up the column as it was loaded.
func mismatches() {
	const (
		planeBytes = simd.Block * 8
		width      = planeBytes / vecBytes
		run        = 15 // words whose counts, 16 each at most, fit in a byte
	)
	function("mismatches", "(counts *MismatchTile, rows []AlleleWord, cols []AlleleWord)", func() {
		rows, cols, left := slice("rows"), slice("cols"), length("rows")
		ones, both, neither, batch := constant(func(_, _ int) int { return 0xff }), vector(), vector(), vectors(4)
		label("runs")
		words, tile, firstRow := hold(imm(run)), argument("counts"), hold(rows)
		emit("CMP", words, left)
		emit("CSEL", "LT", left, words, words)
		repeat("rows", imm(simd.Block), func() {
			sums, row, col := zeros(width), hold(firstRow), hold(cols)
			repeat("words", words, func() {
				for _, alleles := range batch[:2] {
					emit("VLD1R", "("+row+")", "["+alleles.String()+".D2]")
					advance(row, planeBytes)
				}
				bytewise("VAND", batch[0], batch[1], both)
				bytewise("VORR", batch[0], batch[1], neither)
				bytewise("VEOR", ones, neither, neither)
				for v := 0; v < 2*width; v += len(batch) {
					load(col, v*vecBytes, batch...)
					for i, found := range batch {
						bytewise("VBSL", both, neither, found)
						emit("VCNT", found.b(), found.b())
						bytewise("VADD", found, sums[v%width+i], sums[v%width+i])
					}
				}
				advance(col, 2*planeBytes)
			})
			for v := 0; v < width; v += len(batch) {
				load(tile, v*vecBytes, batch...)
				for i, sum := range sums[v:][:len(batch)] {
					encode(uaddlpBytes, sum, sum)
					encode(uaddlpHalves, sum, sum)
					encode(uadalpWords, sum, batch[i])
				}
				store(tile, v*vecBytes, batch...)
			}
			advance(tile, planeBytes)
			advance(firstRow, 8)
		})
		advance(rows, run*2*planeBytes)
		advance(cols, run*2*planeBytes)
		emit("SUBS", words, left)
		emit("BNE", "runs")
	})
}
