// Package fastmath has the logarithm and exponential for inner loops. They inline, and are good
// to 1e-8, which is beyond the float32 that their results end in.
package fastmath

import "math"

const (
	tableBits = 8
	tableSize = 1 << tableBits
)

type logEntry struct{ inverse, log float64 }

var logTable, expTable = func() (logs [tableSize]logEntry, powers [tableSize]float64) {
	for i := range tableSize {
		middle := 1 + (float64(i)+0.5)/tableSize
		logs[i], powers[i] = logEntry{1 / middle, math.Log(middle)}, math.Exp2(float64(i)/tableSize)
	}
	return logs, powers
}()

// Log is for positive, normal x.
func Log(x float64) float64 {
	bits := math.Float64bits(x)
	near := &logTable[uint8(bits>>(52-tableBits))]
	r := math.Float64frombits(bits&(1<<52-1)|1023<<52)*near.inverse - 1
	return float64(int64(bits>>52)-1023)*math.Ln2 + near.log + (r - r*r/2)
}

// Exp is for x up to 700, and takes any x below -700 for -700.
func Exp(x float64) float64 {
	if x < -700 {
		x = -700
	}
	steps := int64(x * (tableSize / math.Ln2))
	r := x - float64(steps)*(math.Ln2/tableSize)
	return math.Float64frombits(uint64(steps>>tableBits+1023)<<52) * expTable[uint8(steps)] * (1 + r + r*r/2)
}

// Square is x².
func Square(x float64) float64 { return x * x }

// Exchange swaps the bits of b under mask with the bits of a that lie a distance above them: one step of a transposition.
func Exchange(a, b uint64, distance uint, mask uint64) (_, _ uint64) {
	differ := (a>>distance ^ b) & mask
	return a ^ differ<<distance, b ^ differ
}
