package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/gsim/gsim/pkg/internal/simd"
)

const (
	stripBytes = 4 * simd.StripWidth
	groups     = simd.Groups
	tableBytes = len(simd.Tables{}[0]) * stripBytes
)

func (set isa) extend() {
	set.function("extend", "func(dst, src []Strip, column *Strip, code float32)")
	dst, src, code := slice("dst"), slice("src"), set.vec()
	VBROADCASTSS(argument("code"), code)
	terms := set.load(pointer("column"), stripBytes/set.bytes)
	for _, term := range terms {
		VMULPS(code, term, term)
	}
	repeat("entries", length("src"), func() {
		for v, term := range terms {
			sum := set.vec()
			VADDPS(src.Offset(v*set.bytes), term, sum)
			VMOVUPS(sum, dst.Offset(v*set.bytes))
		}
		advance(src, stripBytes)
		advance(dst, stripBytes)
	})
	finish()
}

func (set isa) lookup() {
	set.function("lookup", "func(sums []Strip, tables *Tables, index []uint8, stride int)")
	sums, tables, index := slice("sums"), pointer("tables"), slice("index")
	stride := Load(Param("stride"), GP64())
	repeat("rows", length("sums"), func() {
		row, group := set.load(sums, stripBytes/set.bytes), cursor(index)
		for g := range groups {
			entry := GP64()
			MOVBQZX(group, entry)
			SHLQ(U8(8), entry)
			ADDQ(tables.Base, entry)
			for v, sum := range row {
				VADDPS(Mem{Base: entry, Disp: g*tableBytes + v*set.bytes}, sum, sum)
			}
			ADDQ(stride, group.Base)
		}
		set.store(row, sums)
		advance(sums, stripBytes)
		advance(index, 1)
	})
	finish()
}
