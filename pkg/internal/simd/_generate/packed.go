package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/gsim/gsim/pkg/internal/simd"
)

const (
	slabBytes   = simd.SlabSize / 4
	floatsBytes = simd.SlabSize * 4
	fields      = 16
)

// decoder turns the fields of a marker's slabs into values, by in-lane permutes.
type decoder struct {
	slabs  Mem
	states reg.VecVirtual
}

// table repeats four values across a vector.
func (set isa) table(values Mem) reg.VecVirtual {
	table := set.vec()
	if set.bytes == 64 {
		VBROADCASTF32X4(values, table)
	} else {
		VBROADCASTF128(values, table)
	}
	return table
}

func (set isa) decode(d *decoder, table reg.VecVirtual) reg.VecVirtual {
	values := set.vec()
	VPERMILPS(d.states, table, values)
	return values
}

// eachVector runs body on every vector of x, with the decoders at its records. Step counts the vectors of a slab.
func (set isa) eachVector(body func(x Mem, step int), decoders ...*decoder) {
	x := slice("x")
	repeat("slabs", length("x"), func() {
		for part := 0; part < slabBytes; part += set.bytes {
			for _, d := range decoders {
				// The next markers follow in memory, which the cache cannot hold.
				PREFETCHT0(d.slabs.Offset(2048))
			}
			for field := range fields {
				for _, d := range decoders {
					d.states = set.vec()
					if set.bytes == 64 {
						VPSRLD(U8(2*field), d.slabs.Offset(part), d.states)
					} else {
						VMOVDQU(d.slabs.Offset(part), d.states)
						VPSRLD(U8(2*field), d.states, d.states)
					}
				}
				body(x.Offset(64*field+part), field)
			}
		}
		advance(x, floatsBytes)
		for _, d := range decoders {
			advance(d.slabs, slabBytes)
		}
	})
}

// total adds up all lanes of the accumulators, into the given result.
func (set isa) total(sums []reg.VecVirtual, result int) {
	for len(sums) > 1 {
		half := len(sums) / 2
		for i := range half {
			VADDPS(sums[half+i], sums[i], sums[i])
		}
		sums = sums[:half]
	}
	sum, upper := sums[0], YMM()
	if set.bytes == 64 {
		VEXTRACTF32X8(U8(1), sum, upper)
		VADDPS(upper, sum.AsY(), sum.AsY())
	}
	VEXTRACTF128(U8(1), sum.AsY(), upper.AsX())
	VADDPS(upper.AsX(), sum.AsX(), sum.AsX())
	VMOVHLPS(sum.AsX(), sum.AsX(), upper.AsX())
	VADDPS(upper.AsX(), sum.AsX(), sum.AsX())
	VMOVSHDUP(sum.AsX(), upper.AsX())
	VADDSS(upper.AsX(), sum.AsX(), sum.AsX())
	VMOVSS(sum.AsX(), address(ReturnIndex(result)))
}

// update adds a marker's values to a vector of x, and returns the sum.
func (set isa) update(x Mem, marker *decoder, table reg.VecVirtual) reg.VecVirtual {
	sum := set.decode(marker, table)
	VADDPS(x, sum, sum)
	VMOVUPS(sum, x)
	return sum
}

func (set isa) addMarker() {
	set.function("add", "func(x []Floats, marker []Slab, values *Values)")
	marker, table := &decoder{slabs: slice("marker")}, set.table(pointer("values"))
	set.eachVector(func(x Mem, _ int) { set.update(x, marker, table) }, marker)
	finish()
}

func (set isa) dots() {
	set.function("dots", "func(x []Floats, marker []Slab, values *[2]Values) (first, second float32)")
	marker, values := &decoder{slabs: slice("marker")}, pointer("values")
	tables := []reg.VecVirtual{set.table(values), set.table(values.Offset(16))}
	sums := [][]reg.VecVirtual{set.zeros(4), set.zeros(4)}
	set.eachVector(func(x Mem, step int) {
		floats := set.load(x, 1)[0]
		for t, table := range tables {
			VFMADD231PS(floats, set.decode(marker, table), sums[t][step%4])
		}
	}, marker)
	set.total(sums[0], 0)
	set.total(sums[1], 1)
	finish()
}

func (set isa) addDot() {
	set.function("addDot", "func(x []Floats, marker []Slab, values *Values, next []Slab, nextValues *Values) float32")
	marker, next := &decoder{slabs: slice("marker")}, &decoder{slabs: slice("next")}
	table, nextTable, sums := set.table(pointer("values")), set.table(pointer("nextValues")), set.zeros(4)
	set.eachVector(func(x Mem, step int) {
		VFMADD231PS(set.update(x, marker, table), set.decode(next, nextTable), sums[step%4])
	}, marker, next)
	set.total(sums, 0)
	finish()
}
