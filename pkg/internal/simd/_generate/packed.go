package main

import (
	"sync"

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

// decoder follows one marker through its slabs. Its states have the current field at, or just above, the bottom of each lane.
type decoder struct {
	slabs  Mem
	states reg.VecVirtual
	field  int
}

// table holds four values for permutes. AVX2 permutes by the lowest two bits of a lane. AVX-512 takes four,
// so a second arrangement of the values decodes the next field too, without a shift.
type table []reg.VecVirtual

func (set isa) fieldsPerShift() int { return set.bytes / 32 }

// upperField is the permute that repeats each of four values four times.
var upperField = sync.OnceValue(func() Mem {
	order := GLOBL("upperField", RODATA|NOPTR)
	for lane := range 16 {
		DATA(4*lane, U32(uint32(lane/4)))
	}
	return order
})

// table loads values, times a factor unless that is nil.
func (set isa) table(values Mem, factor reg.VecVirtual) table {
	t := table{set.vec()}
	if set.fieldsPerShift() == 1 {
		VBROADCASTF128(values, t[0])
	} else {
		VBROADCASTF32X4(values, t[0])
		upper := set.load(upperField(), 1)[0]
		VPERMPS(t[0], upper, upper)
		t = append(t, upper)
	}
	for i := 0; i < len(t) && factor != nil; i++ {
		VMULPS(factor, t[i], t[i])
	}
	return t
}

func (set isa) decode(d *decoder, t table) reg.VecVirtual {
	values := set.vec()
	if arrangement := d.field % len(t); arrangement == 0 {
		VPERMILPS(d.states, t[0], values)
	} else {
		VPERMPS(t[arrangement], d.states, values)
	}
	return values
}

// eachVector runs body on every vector of x, with the decoders at its records.
func (set isa) eachVector(body func(x Mem, field int), decoders ...*decoder) {
	x := slice("x")
	repeat("slabs", length("x"), func() {
		// The next markers follow in memory, and all of them do not fit in the cache.
		PREFETCHT0(decoders[len(decoders)-1].slabs.Offset(2048))
		for part := 0; part < slabBytes; part += set.bytes {
			for field := range fields {
				for _, d := range decoders {
					if d.field = field; field == 0 {
						d.states = set.load(d.slabs.Offset(part), 1)[0]
					} else if field%set.fieldsPerShift() == 0 {
						VPSRLD(U8(2*set.fieldsPerShift()), d.states, d.states)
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
func (set isa) update(x Mem, marker *decoder, t table) reg.VecVirtual {
	sum := set.decode(marker, t)
	VADDPS(x, sum, sum)
	VMOVUPS(sum, x)
	return sum
}

func (set isa) addMarker() {
	set.function("add", "func(x []Floats, marker []Slab, values *Values)")
	marker, table := &decoder{slabs: slice("marker")}, set.table(pointer("values"), nil)
	set.eachVector(func(x Mem, _ int) { set.update(x, marker, table) }, marker)
	finish()
}

func (set isa) dots() {
	set.function("dots", "func(x []Floats, marker []Slab, values *[2]Values) (first, second float32)")
	marker, values := &decoder{slabs: slice("marker")}, pointer("values")
	tables := []table{set.table(values, nil), set.table(values.Offset(16), nil)}
	sums := [][]reg.VecVirtual{set.zeros(4), set.zeros(4)}
	set.eachVector(func(x Mem, field int) {
		floats := set.load(x, 1)[0]
		for t, table := range tables {
			VFMADD231PS(floats, set.decode(marker, table), sums[t][field%4])
		}
	}, marker)
	set.total(sums[0], 0)
	set.total(sums[1], 1)
	finish()
}

func (set isa) addDot() {
	set.function("addDot", "func(x []Floats, marker []Slab, values *Values, factor float32, next []Slab, nextValues *Values) float32")
	marker, next := &decoder{slabs: slice("marker")}, &decoder{slabs: slice("next")}
	factor := set.vec()
	VBROADCASTSS(address(Param("factor")), factor)
	table, nextTable, sums := set.table(pointer("values"), factor), set.table(pointer("nextValues"), nil), set.zeros(4)
	set.eachVector(func(x Mem, field int) {
		VFMADD231PS(set.update(x, marker, table), set.decode(next, nextTable), sums[field%4])
	}, marker, next)
	set.total(sums, 0)
	finish()
}
