package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// packCells sorts the bytes of 32 cells into a vector for each place in a cell, and compares those with each symbol.
func packCells() {
	const symbols = "01.|/\t"
	constants := GLOBL("cellBytes", RODATA|NOPTR)
	DATA(0, U64(0x0d0905010c080400)) // transposes 4 x 4 bytes
	DATA(8, U64(0x0f0b07030e0a0602))
	DATA(16, String(symbols+"  "))

	avx2.function("packCells", "func(cells *Cells) (first, second, dots, slashes uint64, ok bool)")
	cells, transpose, valid := pointer("cells"), YMM(), YMM()
	VBROADCASTI128(constants, transpose)
	VPCMPEQB(transpose, transpose, valid)
	repeated := map[rune]reg.VecVirtual{}
	for i, symbol := range symbols {
		repeated[symbol] = YMM()
		VPBROADCASTB(constants.Offset(16+i), repeated[symbol])
	}
	or := func(a, b reg.VecVirtual) reg.VecVirtual {
		either := YMM()
		VPOR(a, b, either)
		return either
	}
	is := func(place reg.VecVirtual, symbol rune) reg.VecVirtual {
		return apply(VPCMPEQB, place, repeated[symbol])
	}
	require := func(holds reg.VecVirtual) { VPAND(holds, valid, valid) }
	allele := func(place reg.VecVirtual) (one, dot reg.VecVirtual) {
		one, dot = is(place, '1'), is(place, '.')
		require(or(is(place, '0'), or(one, dot)))
		return one, dot
	}
	results := [...]reg.GPVirtual{GP64(), GP64(), GP64(), GP64()}
	for half := range 2 {
		a, separator, b, tab := sortCells(cells.Offset(128*half), transpose)
		require(is(tab, '\t'))
		slash := is(separator, '/')
		require(or(slash, is(separator, '|')))
		first, firstDot := allele(a)
		second, secondDot := allele(b)
		for k, marks := range []reg.VecVirtual{first, second, or(firstDot, secondDot), slash} {
			if half == 0 {
				VPMOVMSKB(marks, results[k].As32())
				continue
			}
			upper := GP64()
			VPMOVMSKB(marks, upper.As32())
			SHLQ(U8(32), upper)
			ORQ(upper, results[k])
			Store(results[k], ReturnIndex(k))
		}
	}
	all := GP32()
	VPMOVMSKB(valid, all)
	INCL(all)
	SETEQ(address(Return("ok")))
	finish()
}

// sortCells keeps the first 16 cells in the lower lanes, since unpacking does not cross lanes.
func sortCells(cells Mem, transpose reg.VecVirtual) (a, separator, b, tab reg.VecVirtual) {
	var fours [4]reg.VecVirtual
	for k := range fours {
		fours[k] = YMM()
		VBROADCASTI128(cells.Offset(16*k), fours[k])
		VINSERTI128(U8(1), cells.Offset(64+16*k), fours[k], fours[k])
		VPSHUFB(transpose, fours[k], fours[k])
	}
	a, separator = unpack(apply(VPUNPCKLDQ, fours[0], fours[1]), apply(VPUNPCKLDQ, fours[2], fours[3]))
	b, tab = unpack(apply(VPUNPCKHDQ, fours[0], fours[1]), apply(VPUNPCKHDQ, fours[2], fours[3]))
	return a, separator, b, tab
}
