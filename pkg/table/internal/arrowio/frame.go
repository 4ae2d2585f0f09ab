package arrowio

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/gsim/gsim/pkg/frame"
)

var arrowTypes = [...]arrow.DataType{
	frame.Integer: arrow.PrimitiveTypes.Int64,
	frame.Real:    arrow.PrimitiveTypes.Float64,
	frame.Text:    arrow.BinaryTypes.String,
}

// Fields describes a frame's columns as nullable int64, float64 and utf8.
func Fields(f *frame.Frame) []arrow.Field {
	fields := make([]arrow.Field, len(f.Columns))
	for i, column := range f.Columns {
		fields[i] = arrow.Field{Name: column.Name, Type: arrowTypes[column.Type], Nullable: true}
	}
	return fields
}

// Arrays converts the rows in [from, to). Missing values become nulls.
func Arrays(f *frame.Frame, from, to int) []arrow.Array {
	arrays := make([]arrow.Array, len(f.Columns))
	for i, column := range f.Columns {
		builder := array.NewBuilder(memory.DefaultAllocator, arrowTypes[column.Type])
		builder.Reserve(to - from)
		for row := from; row < to; row++ {
			switch {
			case column.Type == frame.Text && column.Texts[row] != "":
				builder.(*array.StringBuilder).Append(column.Texts[row])
			case column.Type == frame.Text || math.IsNaN(column.Numbers[row]):
				builder.AppendNull()
			case column.Type == frame.Integer:
				builder.(*array.Int64Builder).Append(int64(column.Numbers[row]))
			default:
				builder.(*array.Float64Builder).Append(column.Numbers[row])
			}
		}
		arrays[i] = builder.NewArray()
	}
	return arrays
}

// Column copies an array. Booleans become 0 and 1, and dates and times become text, as do
// whole numbers if one is beyond 2^53, so that IDs survive. frame.Stack joins batches that differ in this.
func Column(name string, a arrow.Array) (_ frame.Column, err error) {
	defer Catch(&err)
	switch a := a.(type) {
	case *array.Dictionary:
		entries, err := Column(name, a.Dictionary())
		if err != nil {
			return frame.Column{}, err
		}
		if entries.Type == frame.Text {
			return texts(name, a, func(row int) string { return entries.Texts[a.GetValueIndex(row)] }), nil
		}
		entries.Numbers = collect(a, math.NaN(), func(row int) float64 { return entries.Numbers[a.GetValueIndex(row)] })
		return entries, nil
	case interface {
		arrow.Array
		Value(row int) string
	}:
		column := texts(name, a, a.Value)
		return column, detach(column.Texts)
	case *array.Date32, *array.Date64, *array.Time32, *array.Time64, *array.Duration:
		return texts(name, a, a.ValueStr), nil
	case *array.Timestamp:
		kind, layout := a.DataType().(*arrow.TimestampType), time.RFC3339Nano
		if kind.TimeZone == "" {
			layout = strings.TrimSuffix(layout, "Z07:00")
		}
		return texts(name, a, func(row int) string { return a.Value(row).ToTime(kind.Unit).UTC().Format(layout) }), nil
	}
	number, whole := numbers(a)
	if number == nil {
		return frame.Column{}, fmt.Errorf("column %q has the type %s; convert it to numbers or text, or drop it", name, a.DataType().Name())
	}
	values := collect(a, math.NaN(), number)
	if !whole {
		return frame.Reals(name, values), nil
	}
	for row, x := range values {
		if math.Abs(x) >= 1<<53 && digits(a, row) != strconv.Itoa(int(math.Copysign(1<<53, x))) {
			return texts(name, a, func(row int) string { return digits(a, row) }), nil
		}
	}
	return frame.Integers(name, values), nil
}

func texts(name string, a arrow.Array, text func(row int) string) frame.Column {
	return frame.Texts(name, collect(a, "", text))
}

func collect[T string | float64](a arrow.Array, missing T, value func(row int) T) []T {
	values := make([]T, a.Len())
	for row := range values {
		if a.IsNull(row) {
			values[row] = missing
		} else {
			values[row] = value(row)
		}
	}
	return values
}

// detach moves strings out of a batch's memory, into one allocation.
func detach(texts []string) error {
	size := int64(0)
	for _, text := range texts {
		size += int64(len(text))
	}
	if err := checkMemory(size); err != nil { // views may share their bytes
		return err
	}
	var all strings.Builder
	all.Grow(int(size))
	for row, text := range texts {
		all.WriteString(text)
		texts[row] = all.String()[all.Len()-len(text):]
	}
	return nil
}
