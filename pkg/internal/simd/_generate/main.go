// This program writes the assembly kernels of package simd. It is a module
// of its own so that users of gsim never depend on avo.
package main

import (
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is an instruction set: the kernels are written once, over its vector width.
type isa struct {
	name  string
	bytes int
	vec   func() reg.VecVirtual
	// broadcast128 repeats four float32 across a vector.
	broadcast128 func(from, to operand.Op)
}

var (
	avx2   = isa{"AVX2", 32, build.YMM, build.VBROADCASTF128}
	avx512 = isa{"AVX512", 64, build.ZMM, func(from, to operand.Op) { build.VBROADCASTF32X4(from, to) }}
)

func main() {
	// The plain Go build supplies the kernels' types, whatever state the assembly is in.
	if err := os.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -tags=purego"); err != nil {
		log.Fatal(err)
	}
	build.Package("github.com/gsim/gsim/pkg/internal/simd")
	build.ConstraintExpr("!purego")
	prefetch()
	zips()
	packCells()
	mismatchesAVX2()
	mismatchesAVX512()
	shifts := stateShifts()
	for _, set := range []isa{avx2, avx512} {
		set.tabulate(3, shifts)
		set.tabulate(4, shifts)
		set.lookup()
		set.scatter()
		set.mulTile()
		set.addMarker()
		set.dots()
		set.follow()
	}
	build.Generate()
}

// function starts the set's version of a kernel.
func (set isa) function(name, signature string) {
	build.TEXT(name+set.name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}

// zeros allocates cleared registers.
func (set isa) zeros(n int) []reg.VecVirtual {
	vecs := make([]reg.VecVirtual, n)
	for i := range vecs {
		vecs[i] = set.vec()
		build.VXORPS(vecs[i], vecs[i], vecs[i])
	}
	return vecs
}

// load reads n consecutive vectors.
func (set isa) load(from operand.Mem, n int) []reg.VecVirtual {
	vecs := make([]reg.VecVirtual, n)
	for i := range vecs {
		vecs[i] = set.vec()
		build.VMOVUPS(from.Offset(i*set.bytes), vecs[i])
	}
	return vecs
}

// store writes consecutive vectors.
func (set isa) store(vecs []reg.VecVirtual, to operand.Mem) {
	for i, vec := range vecs {
		build.VMOVUPS(vec, to.Offset(i*set.bytes))
	}
}

// apply returns a fresh AVX2 vector with the result of an instruction, whose operands are in Intel's order.
func apply(instruction func(...operand.Op), a, b reg.VecVirtual) reg.VecVirtual {
	result := build.YMM()
	instruction(b, a, result)
	return result
}

func pointer(name string) operand.Mem {
	return operand.Mem{Base: build.Load(build.Param(name), build.GP64())}
}

func slice(name string) operand.Mem {
	return operand.Mem{Base: build.Load(build.Param(name).Base(), build.GP64())}
}

func length(name string) reg.Register { return build.Load(build.Param(name).Len(), build.GP64()) }

// cursor copies an address, so that a loop can advance it.
func cursor(from operand.Mem) operand.Mem {
	base := build.GP64()
	build.LEAQ(from, base)
	return operand.Mem{Base: base}
}

func advance(address operand.Mem, bytes int) { build.ADDQ(operand.I32(int32(bytes)), address.Base) }

// repeat runs body count times; count is at least 1.
func repeat(label string, count operand.Op, body func()) {
	left := build.GP64()
	build.MOVQ(count, left)
	build.Label(label)
	body()
	build.DECQ(left)
	build.JNZ(operand.LabelRef(label))
}

func times(n int) operand.Op { return operand.U32(uint32(n)) }

// address is where a scalar argument or result lies.
func address(of gotypes.Component) operand.Mem {
	scalar, err := of.Resolve()
	if err != nil {
		log.Fatal(err)
	}
	return scalar.Addr
}
