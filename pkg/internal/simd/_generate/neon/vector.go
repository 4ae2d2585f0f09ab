package main

import (
	"encoding/binary"
	"fmt"
	"log"
)

const vecBytes = 16

// vec is a vector register. Its methods name it as bytes, as four float32, and whole or as a scalar.
type vec uint32

func (v vec) String() string { return fmt.Sprintf("V%d", v) }
func (v vec) b() string      { return v.String() + ".B16" }
func (v vec) s() string      { return v.String() + ".S4" }
func (v vec) f() string      { return fmt.Sprintf("F%d", v) }

func vector() vec {
	if frame.vecs++; frame.vecs > 32 {
		log.Fatal("out of vector registers")
	}
	return vec(frame.vecs - 1)
}

func vectors(n int) []vec {
	vecs := make([]vec, n)
	for i := range vecs {
		vecs[i] = vector()
	}
	return vecs
}

// zeros takes cleared registers.
func zeros(n int) []vec {
	vecs := vectors(n)
	for _, v := range vecs {
		emit("VMOVI", imm(0), v.b())
	}
	return vecs
}

// constant takes a register and sets each byte by its lane of 32 bits and its place in that lane.
func constant(value func(lane, place int) int) vec {
	var data [vecBytes]byte
	for i := range data {
		data[i] = byte(value(i/4, i%4))
	}
	half := func(i int) string { return fmt.Sprintf("$0x%016x", binary.LittleEndian.Uint64(data[8*i:])) }
	v := vector()
	emit("VMOVQ", half(0), half(1), v.String())
	return v
}

func bytewise(mnemonic string, m, n, to vec) { emit(mnemonic, m.b(), n.b(), to.b()) }

// permute sets byte i to table[index[i]].
func permute(index, table, to vec) { emit("VTBL", index.b(), "["+table.b()+"]", to.b()) }

// load reads consecutive vectors, two at a time.
func load(base string, offset int, vecs ...vec) {
	for ; len(vecs) > 1; vecs, offset = vecs[2:], offset+2*vecBytes {
		emit("FLDPQ", at(base, offset), pair(vecs))
	}
	if len(vecs) == 1 {
		emit("FMOVQ", at(base, offset), vecs[0].f())
	}
}

// store writes consecutive vectors, two at a time.
func store(base string, offset int, vecs ...vec) {
	for ; len(vecs) > 1; vecs, offset = vecs[2:], offset+2*vecBytes {
		emit("FSTPQ", pair(vecs), at(base, offset))
	}
	if len(vecs) == 1 {
		emit("FMOVQ", vecs[0].f(), at(base, offset))
	}
}

func pair(vecs []vec) string { return fmt.Sprintf("(%s, %s)", vecs[0].f(), vecs[1].f()) }
