package main

import (
	"fmt"
	"math/bits"
	"reflect"

	"github.com/gsim/gsim/pkg/internal/simd"
)

const (
	slabBytes   = simd.SlabSize / 4
	floatsBytes = simd.SlabSize * 4
	fields      = 16
)

// table holds four float32 for permutes of bytes, in two arrangements. A state picks its value from
// bits 0 and 1 of an index in the first, and from bits 2 and 3 in the second, so one shift serves two fields.
type table [2]vec

// selector gives the mask of the state's bits in an index, and an index whose other bits pick the value's bytes.
func selector(arrangement int) (mask, index vec) {
	return constant(func(_, _ int) int { return 3 << (2 * arrangement) }),
		constant(func(_, place int) int { return place << (2 - 2*arrangement) })
}

// arrange makes a table of the values in a register.
func arrange(values vec) table {
	transposed := constant(func(lane, place int) int { return 4*place + lane })
	permute(transposed, values, transposed)
	return table{transposed, values}
}

func loadValues(base string, offset int) vec {
	values := vector()
	load(base, offset, values)
	return values
}

// decoder follows one marker through its slabs. Every byte of a lane of states has the current field in its lower half.
type decoder struct {
	slabs          string
	words, states  vec
	masks, indices [2]vec
}

func newDecoder(slabs string) *decoder {
	d := &decoder{slabs: slabs, words: vector(), states: vector()}
	for arrangement := range d.masks {
		d.masks[arrangement], d.indices[arrangement] = selector(arrangement)
	}
	return d
}

func (d *decoder) decode(field int, t table, to vec) { permute(d.indices[field%2], t[field%2], to) }

// eachVector runs body on every vector of x, with the decoders at its records. It stores the vector again if it changes.
func eachVector(changes bool, body func(floats, scratch vec, field int), decoders ...*decoder) {
	x, floats, scratch := slice("x"), vector(), vector()
	var spread [4]vec // each repeats one byte of a lane across it
	for b := range spread {
		spread[b] = constant(func(lane, _ int) int { return 4*lane + b })
	}
	repeat("slabs", param("x_len"), func() {
		// The next markers follow in memory, and all of them do not fit in the cache.
		emit("PRFM", at(decoders[len(decoders)-1].slabs, 2048), "PLDL1KEEP")
		for part := 0; part < slabBytes; part += vecBytes {
			for field := range fields {
				for _, d := range decoders {
					if field == 0 {
						load(d.slabs, part, d.words)
					}
					switch field % 4 {
					case 0:
						permute(spread[field/4], d.words, d.states)
					case 2:
						emit("VUSHR", imm(4), d.states.b(), d.states.b())
					}
					bytewise("VBIT", d.masks[field%2], d.states, d.indices[field%2])
				}
				load(x, 64*field+part, floats)
				body(floats, scratch, field)
				if changes {
					store(x, 64*field+part, floats)
				}
			}
		}
		advance(x, floatsBytes)
		for _, d := range decoders {
			advance(d.slabs, slabBytes)
		}
	})
}

// total adds up all lanes of four accumulators.
func total(sums []vec) string {
	add(sums[2:], sums[:2])
	add(sums[1:], sums[:1])
	encode(faddp, sums[0], sums[0], sums[0])
	encode(faddp, sums[0], sums[0], sums[0])
	return sums[0].f()
}

func addMarker() {
	function("add", "(x []Floats, marker []Slab, values *Values)", func() {
		marker, values := newDecoder(slice("marker")), arrange(loadValues(argument("values"), 0))
		eachVector(true, func(floats, scratch vec, field int) {
			marker.decode(field, values, scratch)
			encode(fadd, scratch, floats, floats)
		}, marker)
	})
}

func dots() {
	function("dots", "(x []Floats, marker []Slab, values *[2]Values) (first float32, second float32)", func() {
		marker, values := newDecoder(slice("marker")), argument("values")
		tables, sums := []table{arrange(loadValues(values, 0)), arrange(loadValues(values, 16))}, [][]vec{zeros(4), zeros(4)}
		eachVector(false, func(floats, scratch vec, field int) {
			for t, table := range tables {
				marker.decode(field, table, scratch)
				emit("VFMLA", scratch.s(), floats.s(), sums[t][field%4].s())
			}
		}, marker)
		emit("FMOVS", total(sums[0]), param("first"))
		emit("FMOVS", total(sums[1]), param("second"))
	})
}

func follow() {
	function("follow", "(x []Floats, markers []Slab, steps []Step)", func() {
		layout, step := reflect.TypeFor[simd.Step](), slice("steps")
		member := func(name string) string {
			field, _ := layout.FieldByName(name)
			return at(step, int(field.Offset))
		}
		behind, next := newDecoder(gp()), newDecoder(slice("markers"))
		// The last marker, and the one before it. At first their changes are zero, so any marker serves.
		lastSlabs, olderSlabs, lastStep, olderStep := hold(next.slabs), hold(next.slabs), hold(step), hold(step)
		last, older, zero := zeros(1)[0].f(), zeros(1)[0], zeros(1)[0].f()
		repeat("steps", param("steps_len"), func() {
			emit("MOVD", olderSlabs, behind.slabs)
			emit("MOVD", lastSlabs, olderSlabs)
			emit("MOVD", next.slabs, lastSlabs)
			scaled := loadValues(olderStep, 0)
			encode(fmulLane(0), older, scaled, scaled)
			change, codes, sums := arrange(scaled), arrange(loadValues(step, 0)), zeros(4)
			eachVector(true, func(floats, scratch vec, field int) {
				behind.decode(field, change, scratch)
				encode(fadd, scratch, floats, floats)
				next.decode(field, codes, scratch)
				emit("VFMLA", scratch.s(), floats.s(), sums[field%4].s())
			}, behind, next)

			r, old, effect, scratch := total(sums), sums[1].f(), sums[2].f(), sums[3].f()
			addProduct := func(name, factor, sum string) {
				emit("FMOVS", member(name), scratch)
				emit("FMADDS", scratch, sum, factor, sum)
			}
			emit("FMOVS", member("Effect"), old)
			addProduct("Squares", old, r)
			addProduct("Overlap", last, r)
			emit("FMOVS", member("Noise"), effect)
			addProduct("Gain", r, effect)
			// A select, since a branch on r² > Bar would be a coin toss.
			emit("FMULS", r, r)
			emit("FMOVS", member("Bar"), scratch)
			emit("FCMPS", scratch, r)
			emit("FCSELS", "GT", effect, zero, effect)
			emit("FMOVS", last, older.f())
			emit("FSUBS", effect, old, last)
			emit("FMOVS", effect, member("Effect"))
			emit("FMOVS", last, member("Change"))
			emit("MOVD", lastStep, olderStep)
			emit("MOVD", step, lastStep)
			advance(step, int(layout.Size()))
		})
	})
}

func prefetch() {
	function("prefetch", "(marker []Slab, slabs []int)", func() {
		marker, slabs, address := slice("marker"), slice("slabs"), gp()
		repeat("slabs", param("slabs_len"), func() {
			emit("MOVD.P", at(slabs, 8), address)
			emit("ADD", fmt.Sprint(address, "<<", bits.TrailingZeros(slabBytes)), marker, address)
			emit("PRFM", at(address, 0), "PLDL1KEEP")
		})
	})
}
