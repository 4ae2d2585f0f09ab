package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/gsim/gsim/pkg/internal/simd"
)

const (
	mismatchSignature = "func(counts *MismatchTile, rows, cols []AlleleWord)"
	block             = simd.Block
	planeBytes        = block * 8
)

// mismatchesAVX512 counts four rows against all columns at a time.
func mismatchesAVX512() {
	const (
		height, width = 4, planeBytes / 64
		// The truth table of (b == c) & (a ^ b), for a column's allele a and a row's b and c.
		differs = ^(0xcc ^ 0xaa) & (0xf0 ^ 0xcc)
	)
	set := avx512
	set.function("mismatches", mismatchSignature)
	counts, rows, cols, words := pointer("counts"), slice("rows"), slice("cols"), length("rows")
	repeat("rows", times(block/height), func() {
		sums := set.load(counts, height*width)
		row, col := cursor(rows), cursor(cols)
		repeat("words", words, func() {
			var first, second [height]reg.VecVirtual
			for i := range height {
				first[i], second[i] = ZMM(), ZMM()
				VPBROADCASTQ(row.Offset(8*i), first[i])
				VPBROADCASTQ(row.Offset(8*i+planeBytes), second[i])
			}
			for v := range 2 * width {
				alleles := set.load(col.Offset(64*v), 1)[0]
				for i := range height {
					found, sum := alleles, sums[i*width+v%width]
					if i < height-1 {
						found = ZMM()
						VMOVDQA64(alleles, found)
					}
					VPTERNLOGQ(U8(differs), second[i], first[i], found)
					VPOPCNTQ(found, found)
					VPADDQ(found, sum, sum)
				}
			}
			advance(row, 2*planeBytes)
			advance(col, 2*planeBytes)
		})
		set.store(sums, counts)
		advance(counts, height*planeBytes)
		advance(rows, height*8)
	})
	finish()
}

// mismatchesAVX2 counts bits by looking up nibbles, one row against all columns at a time.
func mismatchesAVX2() {
	const (
		width = planeBytes / 32
		run   = 15 // words whose counts, 16 each at most, fit in a byte
	)
	constants := GLOBL("nibbles", RODATA|NOPTR)
	DATA(0, U64(0x0302020102010100))
	DATA(8, U64(0x0403030203020201))
	DATA(16, U64(0x0f0f0f0f0f0f0f0f))

	set := avx2
	set.function("mismatches", mismatchSignature)
	counts, rows, cols, left := pointer("counts"), slice("rows"), slice("cols"), length("rows")
	bitCounts, lowNibbles := YMM(), YMM()
	VBROADCASTI128(constants, bitCounts)
	VPBROADCASTQ(constants.Offset(16), lowNibbles)

	Label("runs")
	words := GP64()
	MOVQ(times(run), words)
	CMPQ(left, words)
	CMOVQLT(left, words)
	tile, firstRow := cursor(counts), cursor(rows)
	repeat("rows", times(block), func() {
		sums := set.zeros(width)
		row, col := cursor(firstRow), cursor(cols)
		repeat("words", words, func() {
			allele, lowMask, highMask := YMM(), YMM(), YMM()
			VPBROADCASTQ(row, allele)
			VPBROADCASTQ(row.Offset(planeBytes), lowMask)
			VPXOR(allele, lowMask, lowMask)
			VPSRLQ(U8(4), lowMask, highMask)
			VPANDN(lowNibbles, lowMask, lowMask)
			VPANDN(lowNibbles, highMask, highMask)
			for v := range 2 * width {
				low, high, sum := YMM(), YMM(), sums[v%width]
				VPXOR(col.Offset(32*v), allele, low)
				VPSRLQ(U8(4), low, high)
				VPAND(lowMask, low, low)
				VPAND(highMask, high, high)
				for _, nibbles := range []reg.VecVirtual{low, high} {
					VPSHUFB(nibbles, bitCounts, nibbles)
					VPADDB(nibbles, sum, sum)
				}
			}
			advance(row, 2*planeBytes)
			advance(col, 2*planeBytes)
		})
		zero := set.zeros(1)[0]
		for v, sum := range sums {
			VPSADBW(zero, sum, sum)
			VPADDQ(tile.Offset(32*v), sum, sum)
		}
		set.store(sums, tile)
		advance(tile, planeBytes)
		advance(firstRow, 8)
	})
	advance(rows, run*2*planeBytes)
	advance(cols, run*2*planeBytes)
	SUBQ(words, left)
	JNZ(LabelRef("runs"))
	finish()
}
