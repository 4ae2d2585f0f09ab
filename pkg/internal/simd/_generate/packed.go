package main

import (
	"sync"
	"unsafe"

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

// total adds up all lanes of the accumulators.
func (set isa) total(sums []reg.VecVirtual) reg.Register {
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
	return sum.AsX()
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
	for result, parts := range sums {
		VMOVSS(set.total(parts), address(ReturnIndex(result)))
	}
	finish()
}

func (set isa) follow() {
	set.function("follow", "func(x []Floats, markers []Slab, steps []Step)")
	var layout simd.Step
	step, markers := slice("steps"), slice("markers")
	field := func(offset uintptr) Mem { return step.Offset(int(offset)) }
	// The last marker, and the one before it. At first their changes are zero, so any marker serves.
	lastStep, lastSlabs, olderStep, olderSlabs := cursor(step), cursor(markers), cursor(step), cursor(markers)
	changes := set.zeros(2)
	last, older := changes[0].AsX(), changes[1]
	repeat("steps", length("steps"), func() {
		behind, next := &decoder{slabs: cursor(olderSlabs)}, &decoder{slabs: markers}
		MOVQ(lastSlabs.Base, olderSlabs.Base)
		MOVQ(markers.Base, lastSlabs.Base)
		change, codes, sums := set.table(olderStep, older), set.table(step, nil), set.zeros(4)
		set.eachVector(func(x Mem, field int) {
			VFMADD231PS(set.update(x, behind, change), set.decode(next, codes), sums[field%4])
		}, behind, next)

		r, old, effect, in := set.total(sums), XMM(), XMM(), XMM()
		VMOVSS(field(unsafe.Offsetof(layout.Effect)), old)
		VFMADD231SS(field(unsafe.Offsetof(layout.Squares)), old, r)
		VFMADD231SS(field(unsafe.Offsetof(layout.Overlap)), last, r)
		VMOVSS(field(unsafe.Offsetof(layout.Noise)), effect)
		VFMADD231SS(field(unsafe.Offsetof(layout.Gain)), r, effect)
		// A mask from the sign of Bar - r², since a branch on it would be a coin toss.
		VMOVSS(field(unsafe.Offsetof(layout.Bar)), in)
		VFNMADD231SS(r, r, in)
		VPSRAD(U8(31), in, in)
		VANDPS(in, effect, effect)
		VBROADCASTSS(last, older)
		VSUBSS(effect, old, last)
		VMOVSS(effect, field(unsafe.Offsetof(layout.Effect)))
		VMOVSS(last, field(unsafe.Offsetof(layout.Change)))
		MOVQ(lastStep.Base, olderStep.Base)
		MOVQ(step.Base, lastStep.Base)
		advance(step, int(unsafe.Sizeof(layout)))
	})
	finish()
}

func prefetch() {
	isa{}.function("prefetch", "func(marker []Slab, slabs []int)")
	marker, slabs := slice("marker"), slice("slabs")
	repeat("slabs", length("slabs"), func() {
		offset := GP64()
		IMUL3Q(U8(slabBytes), slabs, offset)
		PREFETCHT0(marker.Idx(offset, 1))
		advance(slabs, 8)
	})
	RET()
}
