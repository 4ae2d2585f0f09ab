package arrowio

import (
	"fmt"
	"math"
	"strconv"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
)

// Binaries reads binary values of any layout, in place. A null is nil.
func Binaries(a arrow.Array) (func(row int) []byte, error) {
	var value func(row int) []byte
	switch a := a.(type) {
	case *array.Null:
		return func(int) []byte { return nil }, nil
	case *array.Dictionary:
		entry, err := Binaries(a.Dictionary())
		if err != nil {
			return nil, err
		}
		value = func(row int) []byte { return entry(a.GetValueIndex(row)) }
	case interface{ Value(row int) []byte }:
		value = func(row int) []byte {
			if data := a.Value(row); data != nil {
				return data
			}
			return []byte{}
		}
	default:
		return nil, fmt.Errorf("its type is %s, where binary is needed", a.DataType().Name())
	}
	return func(row int) []byte {
		if a.IsNull(row) {
			return nil
		}
		return value(row)
	}, nil
}

// FloatLists reads lists of numbers, in place if they are float32 without nulls.
// A null entry is NaN, and a null list is nil. A list is valid until the next call.
func FloatLists(a arrow.Array) (func(row int) []float32, error) {
	var lists array.ListLike
	switch a.(type) {
	case *array.FixedSizeList, *array.List, *array.LargeList:
		lists = a.(array.ListLike)
	default:
		return nil, fmt.Errorf("its type is %s, where lists of numbers are needed", a.DataType().Name())
	}
	entries := lists.ListValues()
	number, _ := numbers(entries)
	if number == nil {
		return nil, fmt.Errorf("it holds lists of %s, where lists of numbers are needed", entries.DataType().Name())
	}
	floats, inPlace := entries.(*array.Float32)
	inPlace = inPlace && entries.NullN() == 0
	list := []float32{}
	return func(row int) []float32 {
		if a.IsNull(row) {
			return nil
		}
		from, to := lists.ValueOffsets(row)
		if inPlace && from < to {
			return floats.Float32Values()[from:to:to]
		}
		list = list[:0]
		for i := int(from); i < int(to); i++ {
			x := math.NaN()
			if entries.IsValid(i) {
				x = number(i)
			}
			list = append(list, float32(x))
		}
		return list
	}, nil
}

// numbers reads an array of any numeric type, heedless of nulls. It returns nil for other types.
func numbers(a arrow.Array) (number func(row int) float64, whole bool) {
	switch a := a.(type) {
	case *array.Null:
		return func(int) float64 { return math.NaN() }, true
	case *array.Boolean:
		return func(row int) float64 {
			if a.Value(row) {
				return 1
			}
			return 0
		}, true
	case *array.Int8:
		return widen(a.Int8Values()), true
	case *array.Int16:
		return widen(a.Int16Values()), true
	case *array.Int32:
		return widen(a.Int32Values()), true
	case *array.Int64:
		return widen(a.Int64Values()), true
	case *array.Uint8:
		return widen(a.Uint8Values()), true
	case *array.Uint16:
		return widen(a.Uint16Values()), true
	case *array.Uint32:
		return widen(a.Uint32Values()), true
	case *array.Uint64:
		return widen(a.Uint64Values()), true
	case *array.Float16:
		return func(row int) float64 { return halfToFloat(a.Value(row).Uint16()) }, false
	case *array.Float32:
		return widen(a.Float32Values()), false
	case *array.Float64:
		return widen(a.Float64Values()), false
	case *array.Decimal128, *array.Decimal256:
		scale := int(a.DataType().(arrow.DecimalType).GetScale())
		exponent := "e" + strconv.Itoa(-scale)
		return func(row int) float64 {
			x, _ := strconv.ParseFloat(digits(a, row)+exponent, 64) // rounds once; infinite if out of range
			return x
		}, scale == 0
	}
	return nil, false
}

func widen[T arrow.IntType | arrow.UintType | float32 | float64](values []T) func(int) float64 {
	return func(row int) float64 { return float64(values[row]) }
}

// digits spells an integer, or a decimal without its point.
func digits(a arrow.Array, row int) string {
	switch a := a.(type) {
	case *array.Decimal128:
		return a.Value(row).BigInt().String()
	case *array.Decimal256:
		return a.Value(row).BigInt().String()
	}
	return a.ValueStr(row)
}

// halfToFloat decodes IEEE binary16. The library's conversion gets subnormal numbers wrong.
func halfToFloat(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}
