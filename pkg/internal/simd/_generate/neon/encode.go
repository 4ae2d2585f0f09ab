package main

import (
	"fmt"
	"strings"
)

// opcode is an instruction that Go's assembler lacks: its bits but for the registers, and Arm's syntax for it.
type opcode struct {
	bits   uint32
	syntax string
}

var (
	fadd         = opcode{0x4e20d400, "fadd _.4s, _.4s, _.4s"}
	faddp        = opcode{0x6e20d400, "faddp _.4s, _.4s, _.4s"}
	ushl         = opcode{0x6e204400, "ushl _.16b, _.16b, _.16b"}
	uaddlpBytes  = opcode{0x6e202800, "uaddlp _.8h, _.16b"}
	uaddlpHalves = opcode{0x6e602800, "uaddlp _.4s, _.8h"}
	uadalpWords  = opcode{0x6ea06800, "uadalp _.2d, _.4s"}
)

// fmulLane multiplies float32 by one lane of its first operand.
func fmulLane(lane int) opcode {
	return opcode{0x4f809000 | uint32(lane%2<<21|lane/2<<11), fmt.Sprint("fmul _.4s, _.4s, _.s[", lane, "]")}
}

// fmlaLane accumulates float64 times one lane of its first operand.
func fmlaLane(lane int) opcode {
	return opcode{0x4fc01000 | uint32(lane<<11), fmt.Sprint("fmla _.2d, _.2d, _.d[", lane, "]")}
}

// encode is emit for an opcode. Arm lists the operands in the reverse order.
func encode(op opcode, operands ...vec) {
	for i := range operands {
		v := operands[len(operands)-1-i]
		op.bits |= uint32(v) << []int{0, 5, 16}[i]
		op.syntax = strings.Replace(op.syntax, "_", v.String(), 1)
	}
	emit(fmt.Sprintf("WORD $0x%08x // %s", op.bits, op.syntax))
}
