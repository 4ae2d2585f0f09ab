package arrowio

import (
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/gsim/gsim/pkg/frame"
)

func fromJSON(kind arrow.DataType, values string) arrow.Array {
	a, _, err := array.FromJSON(memory.DefaultAllocator, kind, strings.NewReader(values), array.WithUseNumber())
	return must(a, err)
}

func TestColumnTypes(t *testing.T) {
	types := arrow.PrimitiveTypes
	for _, c := range []struct {
		array arrow.Array
		kind  frame.Type
		want  []string
	}{
		{fromJSON(arrow.Null, "[null]"), frame.Integer, []string{""}},
		{fromJSON(types.Int64, "[9007199254740992]"), frame.Integer, []string{"9007199254740992"}},
		{fromJSON(types.Int64, "[-9007199254740993, null]"), frame.Text, []string{"-9007199254740993", ""}},
		{fromJSON(&arrow.Decimal256Type{Precision: 20}, `["9007199254740993"]`), frame.Text, []string{"9007199254740993"}},
		{fromJSON(&arrow.DictionaryType{IndexType: types.Uint8, ValueType: types.Float32}, "[2, null, 2]"), frame.Real, []string{"2", "", "2"}},
	} {
		if got := must(Column("c", c.array)); got.Type != c.kind || !slices.Equal(got.AsTexts(), c.want) {
			t.Errorf("%v: got %+v", c.array, got)
		}
	}
	if _, err := Column("c", fromJSON(arrow.ListOf(types.Int8), "[[1]]")); err == nil || !strings.Contains(err.Error(), "type list") {
		t.Error(err)
	}
}

func TestCatch(t *testing.T) {
	err := func() (err error) {
		defer Catch(&err)
		panic("arrow/array: two\nlines")
	}()
	if err == nil || !strings.HasSuffix(err.Error(), ": two lines") {
		t.Error(err)
	}
}
