package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/gsim/gsim/pkg/internal/simd"
)

const (
	stripBytes = 4 * simd.StripWidth
	groups     = simd.Groups
	tableBytes = len(simd.Tables{}[0]) * stripBytes
)

// stateShifts declares where each lane's state lies in a word of calls.
func stateShifts() Mem {
	shifts := GLOBL("shifts", RODATA|NOPTR)
	for k := range simd.StripWidth {
		DATA(4*k, U32(2*k))
	}
	return shifts
}

// tabulate walks the tree of a group's combinations, with the partial sums in registers.
func (set isa) tabulate(states int, shifts Mem) {
	size := simd.GroupSize(states)
	set.function(fmt.Sprint("tabulate", states), "func(tables *Tables, values [][4]float32, calls []uint32)")
	table, values, calls := pointer("tables"), slice("values"), slice("calls")
	repeat("groups", times(groups), func() {
		for part := 0; part < stripBytes; part += set.bytes {
			columns := make([]reg.VecVirtual, size)
			for j := range columns {
				state := set.vec()
				columns[j] = set.vec()
				VPBROADCASTD(calls.Offset(4*j), state)
				VPSRLVD(shifts.Offset(part), state, state)
				set.broadcast128(values.Offset(16*j), columns[j])
				VPERMILPS(state, columns[j], columns[j])
			}
			term := func(j, state int) reg.VecVirtual {
				product := set.vec()
				VBROADCASTSS(values.Offset(16*j+4*state), product)
				VMULPS(columns[j], product, product)
				return product
			}
			leaves := make([]reg.VecVirtual, states)
			for state := range leaves {
				leaves[state] = term(size-1, state)
			}
			var walk func(j, entry, place int, before reg.VecVirtual)
			walk = func(j, entry, place int, before reg.VecVirtual) {
				for state := range states {
					sum := set.vec()
					if j == size-1 {
						VADDPS(leaves[state], before, sum)
						VMOVUPS(sum, table.Offset((entry+state*place)*stripBytes+part))
						continue
					}
					VADDPS(term(j, state), before, sum)
					walk(j+1, entry+state*place, place*states, sum)
				}
			}
			walk(0, 0, 1, set.zeros(1)[0])
		}
		advance(table, tableBytes)
		advance(values, 16*size)
		advance(calls, 4*size)
	})
	finish()
}

// eachRow runs body on every row of strips, with a function that gives the row's entry in a group's table.
// The kernels are bound by loads, so it reads the indices of eight rows at once while that many are left.
func eachRow(strips string, body func(row Mem, entry func(g int) Mem)) {
	rows, tables, index := slice(strips), pointer("tables"), slice("index")
	stride, left := Load(Param("stride"), GP64()), length(strips)
	loop := func(label string, count int, load func(from, to Op)) {
		Label(label)
		CMPQ(left, U8(count))
		JLT(LabelRef(label + "Done"))
		var indices [groups]reg.GPVirtual
		group := cursor(index)
		for g := range indices {
			indices[g] = GP64()
			load(group, indices[g])
			ADDQ(stride, group.Base)
		}
		for i := range count {
			body(rows.Offset(i*stripBytes), func(g int) Mem {
				// Byte i of the indices, times the bytes of a strip.
				entry := GP64()
				RORXQ(U8((8*i-bits.TrailingZeros(stripBytes))&63), indices[g], entry)
				ANDQ(U32(0xff*stripBytes), entry)
				return tables.Idx(entry, 1).Offset(g * tableBytes)
			})
		}
		advance(rows, count*stripBytes)
		advance(index, count)
		SUBQ(U8(count), left)
		JMP(LabelRef(label))
		Label(label + "Done")
	}
	loop("eights", 8, MOVQ)
	loop("ones", 1, MOVBQZX)
	finish()
}

func (set isa) lookup() {
	set.function("lookup", "func(sums []Strip, tables *Tables, index []uint8, stride int)")
	eachRow("sums", func(sum Mem, entry func(int) Mem) {
		total := set.load(entry(0), stripBytes/set.bytes)
		for g := 1; g < groups; g++ {
			set.add(entry(g), total)
		}
		set.add(sum, total)
		set.store(total, sum)
	})
}

func (set isa) scatter() {
	set.function("scatter", "func(tables *Tables, rows []Strip, index []uint8, stride int)")
	eachRow("rows", func(row Mem, entry func(int) Mem) {
		values := set.load(row, stripBytes/set.bytes)
		for g := range groups {
			to := entry(g)
			for v, value := range values {
				sum := set.vec()
				VADDPS(to.Offset(v*set.bytes), value, sum)
				VMOVUPS(sum, to.Offset(v*set.bytes))
			}
		}
	})
}

// add adds consecutive vectors of float32 to the sums.
func (set isa) add(from Mem, sums []reg.VecVirtual) {
	for v, sum := range sums {
		VADDPS(from.Offset(v*set.bytes), sum, sum)
	}
}
