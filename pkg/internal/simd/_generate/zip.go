package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/gsim/gsim/pkg/internal/simd"
)

const (
	exchanges = 6
	// swapMiddle orders four words 0, 2, 1, 3, as unpacking two vectors leaves them.
	swapMiddle = U8(0b11_01_10_00)
)

// zips writes both directions.
func zips() {
	constants := GLOBL("zipMasks", RODATA|NOPTR)
	for step := range exchanges {
		DATA(8*step, U64(math.MaxUint64/(uint64(1)<<(1<<step)+1)))
	}
	zipLoop("unzip", constants, func(even, odd, zipped Mem, exchange func(step int, a, b reg.VecVirtual)) {
		pairs := avx2.load(zipped, 2)
		a, b := unpack(pairs[0], pairs[1])
		for step := range exchanges {
			exchange(exchanges-1-step, a, b)
		}
		VPERMQ(swapMiddle, a, a)
		VPERMQ(swapMiddle, b, b)
		VMOVUPS(a, even)
		VMOVUPS(b, odd)
	})
	zipLoop("zip", constants, func(even, odd, zipped Mem, exchange func(step int, a, b reg.VecVirtual)) {
		a, b := YMM(), YMM()
		VPERMQ(swapMiddle, even, a)
		VPERMQ(swapMiddle, odd, b)
		for step := range exchanges {
			exchange(step, a, b)
		}
		a, b = unpack(a, b)
		avx2.store([]reg.VecVirtual{a, b}, zipped)
	})
}

// zipLoop runs body for each vector of words. Its exchange is fastmath.Exchange at a distance of 2^step.
func zipLoop(name string, constants Mem, body func(even, odd, zipped Mem, exchange func(step int, a, b reg.VecVirtual))) {
	avx2.function(name, "func(even, odd []uint64, zipped []byte)")
	even, odd, zipped, left := slice("even"), slice("odd"), slice("zipped"), length("even")
	var masks [exchanges]reg.VecVirtual
	for step := range masks {
		masks[step] = YMM()
		VPBROADCASTQ(constants.Offset(8*step), masks[step])
	}
	Label("words")
	body(even, odd, zipped, func(step int, a, b reg.VecVirtual) {
		differ := YMM()
		VPSRLQ(U8(1<<step), a, differ)
		VPXOR(b, differ, differ)
		VPAND(masks[step], differ, differ)
		VPXOR(differ, b, b)
		VPSLLQ(U8(1<<step), differ, differ)
		VPXOR(differ, a, a)
	})
	advance(even, avx2.bytes)
	advance(odd, avx2.bytes)
	advance(zipped, 2*avx2.bytes)
	SUBQ(times(simd.ZipWords), left)
	JNZ(LabelRef("words"))
	finish()
}

func unpack(a, b reg.VecVirtual) (low, high reg.VecVirtual) {
	return apply(VPUNPCKLQDQ, a, b), apply(VPUNPCKHQDQ, a, b)
}
