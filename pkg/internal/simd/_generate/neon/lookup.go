package main

import (
	"fmt"
	"math/bits"

	"github.com/gsim/gsim/pkg/internal/simd"
)

const (
	stripBytes = 4 * simd.StripWidth
	stripVecs  = stripBytes / vecBytes
	tableBytes = len(simd.Tables{}[0]) * stripBytes
)

// tabulate walks the tree of a group's combinations, with the terms and partial sums in registers.
// A byte of calls holds the states of one vector of a strip.
func tabulate(states int) {
	size := simd.GroupSize(states)
	function(fmt.Sprint("tabulate", states), "(tables *Tables, values [][4]float32, calls []uint32)", func() {
		table, values, calls, call := argument("tables"), slice("values"), slice("calls"), gp()
		shifts := constant(func(lane, _ int) int { return 2 - 2*lane })
		mask, index := selector(1)
		codes, column, terms, sums := vector(), vector(), vectors(size*states), zeros(size+1)
		var walk func(j, entry, place int)
		walk = func(j, entry, place int) {
			if j == size {
				store(table, entry*stripBytes, sums[j])
				return
			}
			for state := range states {
				encode(fadd, terms[j*states+state], sums[j], sums[j+1])
				walk(j+1, entry+state*place, place*states)
			}
		}
		repeat("groups", imm(simd.Groups), func() {
			repeat("parts", imm(stripVecs), func() {
				for j := range size {
					emit("ADD", imm(4*j), calls, call)
					emit("VLD1R", "("+call+")", "["+column.b()+"]")
					encode(ushl, shifts, column, column)
					bytewise("VBIT", mask, column, index)
					load(values, 16*j, codes)
					permute(index, codes, column)
					for state := range states {
						encode(fmulLane(state), codes, column, terms[j*states+state])
					}
				}
				walk(0, 0, 1)
				advance(table, vecBytes)
				advance(calls, 1)
			})
			advance(table, tableBytes-stripBytes)
			advance(values, 16*size)
			advance(calls, 4*size-stripVecs)
		})
	})
}

// eachRow runs body on every row of strips, with a function that gives the address of the row's entry in a group's
// table. The kernels are bound by loads, so it reads the indices of eight rows at once while that many are left.
func eachRow(strips string, body func(row string, entry func(g int) string)) {
	row, left, index, stride, address := slice(strips), length(strips), slice("index"), argument("stride"), gp()
	var tables, indices [simd.Groups]string
	for g := range tables {
		tables[g], indices[g] = argument("tables"), gp()
		advance(tables[g], g*tableBytes)
	}
	loop := func(name string, count int, move string) {
		label(name)
		emit("CMP", imm(count), left)
		emit("BLT", name+"Done")
		emit("MOVD", index, address)
		for _, group := range indices {
			emit(move, at(address, 0), group)
			emit("ADD", stride, address)
		}
		for i := range count {
			body(row, func(g int) string {
				emit("UBFX", imm(8*i), indices[g], imm(8), address)
				emit("ADD", fmt.Sprint(address, "<<", bits.TrailingZeros(stripBytes)), tables[g], address)
				return address
			})
			advance(row, stripBytes)
		}
		advance(index, count)
		emit("SUB", imm(count), left)
		emit("B", name)
		label(name + "Done")
	}
	loop("eights", 8, "MOVD")
	loop("ones", 1, "MOVBU")
}

func lookup() {
	function("lookup", "(sums []Strip, tables *Tables, index []uint8, stride int)", func() {
		total, strip := vectors(stripVecs), vectors(stripVecs)
		eachRow("sums", func(sum string, entry func(int) string) {
			load(entry(0), 0, total...)
			for g := 1; g < simd.Groups; g++ {
				load(entry(g), 0, strip...)
				add(strip, total)
			}
			addTo(sum, total, strip)
		})
	})
}

func scatter() {
	function("scatter", "(tables *Tables, rows []Strip, index []uint8, stride int)", func() {
		values, strip := vectors(stripVecs), vectors(stripVecs)
		eachRow("rows", func(row string, entry func(int) string) {
			load(row, 0, values...)
			for g := range simd.Groups {
				addTo(entry(g), values, strip)
			}
		})
	})
}

// add adds vectors of float32 to the sums.
func add(terms, sums []vec) {
	for v, sum := range sums {
		encode(fadd, terms[v], sum, sum)
	}
}

// addTo adds vectors of float32 to those in memory.
func addTo(address string, terms, scratch []vec) {
	load(address, 0, scratch...)
	add(terms, scratch)
	store(address, 0, scratch...)
}
