package arrowio

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/gsim/gsim/pkg/frame"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

var (
	herd = frame.New(
		frame.Texts("id", []string{"a", "", "ccc"}),
		frame.Integers("n", []float64{1, -1 << 53, math.NaN()}),
		frame.Reals("y", []float64{math.NaN(), 0.1, -2}))
	herdSchema = arrow.NewSchema(Fields(herd), nil)
)

const herdText = "id=a,,ccc n=1,-9007199254740992, y=,0.1,-2\n"

func writeHerd(w Writer) {
	check(w.Write(array.NewRecord(herdSchema, Arrays(herd, 0, 2), 2)))
	check(w.Write(array.NewRecord(herdSchema, Arrays(herd, 2, 3), 1)))
	check(w.Close())
}

func ourStreams(tables int) []byte {
	var out bytes.Buffer
	for i := range tables {
		writeHerd(NewStreamWriter(&out, herdSchema, tables-1-i))
	}
	return out.Bytes()
}

func ourFile() []byte {
	var out bytes.Buffer
	writeHerd(must(NewFileWriter(&out, herdSchema)))
	return out.Bytes()
}

func sourceOf(data []byte, seekable bool) *Source {
	var file *io.SectionReader
	if seekable {
		file = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	}
	return NewSource(bufio.NewReader(bytes.NewReader(data)), file)
}

// spell uses whichever converter takes the array. It does not catch panics.
func spell(a arrow.Array) ([]string, error) {
	if value, err := Binaries(a); err == nil {
		return spellRows(a.Len(), value), nil
	}
	if value, err := FloatLists(a); err == nil {
		return spellRows(a.Len(), value), nil
	}
	column, err := Column("c", a)
	return column.AsTexts(), err
}

func spellRows[T any](rows int, value func(int) []T) []string {
	texts := make([]string, rows)
	for row := range texts {
		if list := value(row); list != nil {
			texts[row] = fmt.Sprint(list)
		}
	}
	return texts
}

// dump spells each table on a line.
func dump(data []byte, seekable bool) (text string, _ error) {
	for source := sourceOf(data, seekable); ; {
		table, err := source.Next()
		if errors.Is(err, io.EOF) {
			return text, nil
		} else if err != nil {
			return text, err
		}
		columns := make([][]string, table.Schema.NumFields())
		for record, err := table.Read(); !errors.Is(err, io.EOF); record, err = table.Read() {
			if err != nil {
				return text, err
			}
			for i, a := range record.Columns() {
				texts, err := spell(a)
				if err != nil {
					return text, err
				}
				columns[i] = append(columns[i], texts...)
			}
		}
		var parts []string
		for i, column := range columns {
			parts = append(parts, table.Schema.Field(i).Name+"="+strings.Join(column, ","))
		}
		text += strings.Join(parts, " ") + "\n"
	}
}

func expectDump(t *testing.T, name string, data []byte, want string) {
	t.Helper()
	for _, seekable := range []bool{false, true} {
		if got, err := dump(data, seekable); err != nil || got != want || !IsArrow(data) {
			t.Errorf("%s: error %v\n got %s\nwant %s", name, err, got, want)
		}
	}
}

func TestCompleteInputsRead(t *testing.T) {
	var foreign bytes.Buffer
	writeHerd(ipc.NewWriter(&foreign, ipc.WithSchema(herdSchema)))
	unended := foreign.Bytes()[:foreign.Len()-prefixSize]
	expectDump(t, "file", ourFile(), herdText)
	expectDump(t, "two outputs", slices.Concat(ourStreams(3), ourStreams(2)), strings.Repeat(herdText, 5))
	expectDump(t, "foreign appended", slices.Concat(ourStreams(2), foreign.Bytes()), strings.Repeat(herdText, 3))
	expectDump(t, "no end marks", slices.Concat(unended, ourStreams(1), unended), strings.Repeat(herdText, 3))
	for _, other := range []string{"", "id,y", "ARROW", "\xff\xfei\x00"} {
		if IsArrow([]byte(other)) {
			t.Errorf("%q taken for Arrow", other)
		}
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	for _, data := range [][]byte{ourStreams(3), ourFile()} {
		for cut := range data {
			_, err := dump(data[:cut], cut%2 == 0)
			if err == nil || !strings.Contains(err.Error(), "ends early") {
				t.Fatalf("cut at %d: %v", cut, err)
			}
			source := sourceOf(data[:cut], false)
			for err = nil; err == nil; {
				_, err = source.Next()
			}
			if errors.Is(err, io.EOF) {
				t.Fatalf("cut at %d is missed when tables are skipped", cut)
			}
		}
	}
}

func TestCutIsNoticedBeforeAnotherOutput(t *testing.T) {
	data := ourStreams(3)
	for cut := 1; cut < len(data); cut++ {
		if _, err := dump(slices.Concat(data[:cut], data), false); err == nil {
			t.Errorf("cut at %d is missed", cut)
		}
	}
}

func TestConcatenatedFilesAreRefused(t *testing.T) {
	if _, err := dump(slices.Concat(ourFile(), ourFile()), true); err == nil || !strings.Contains(err.Error(), "concatenated") {
		t.Error(err)
	}
}

func TestWriteErrorsAreKept(t *testing.T) {
	r, w := io.Pipe()
	check(r.Close())
	for _, table := range []Writer{NewStreamWriter(w, herdSchema, 0), must(NewFileWriter(w, herdSchema))} {
		if err := table.Close(); !errors.Is(err, io.ErrClosedPipe) || err.Error() != io.ErrClosedPipe.Error() {
			t.Error(err)
		}
	}
}

// variedInputs holds the layouts that have counts of their own, in both forms and with each codec.
func variedInputs() [][]byte {
	var fields []arrow.Field
	var arrays []arrow.Array
	add := func(kind arrow.DataType, values string) {
		fields, arrays = append(fields, arrow.Field{Name: "c", Type: kind, Nullable: true}), append(arrays, fromJSON(kind, values))
	}
	add(&arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}, `["a", null]`)
	add(arrow.BinaryTypes.StringView, `["more than twelve bytes", "b"]`)
	add(&arrow.FixedSizeBinaryType{ByteWidth: 3}, `["AAAA", null]`)
	add(arrow.FixedSizeListOf(2, arrow.PrimitiveTypes.Float32), `[[1, 2], [3, 4]]`)
	add(arrow.LargeListOf(arrow.PrimitiveTypes.Int16), `[[1, null], null]`)
	metadata := arrow.NewMetadata([]string{"key"}, []string{"value"})
	schema := arrow.NewSchema(fields, &metadata)
	var stream, lz4, zstd bytes.Buffer
	for _, w := range []Writer{
		NewStreamWriter(&stream, schema, 0),
		must(ipc.NewFileWriter(&sink{w: &lz4}, ipc.WithSchema(schema), ipc.WithLZ4())),
		ipc.NewWriter(&zstd, ipc.WithSchema(schema), ipc.WithZstd()),
	} {
		check(w.Write(array.NewRecord(schema, arrays, 2)))
		check(w.Close())
	}
	return [][]byte{stream.Bytes(), lz4.Bytes(), zstd.Bytes(), ourFile()}
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func expectCalm(t *testing.T, data []byte, seekable bool) {
	t.Helper()
	var err error
	if size := allocated(func() { _, err = dump(data, seekable) }); size > 2*maxZstdWindow {
		t.Fatalf("allocated %d bytes", size)
	}
	if err != nil && (strings.Contains(err.Error(), "\n") ||
		!strings.HasPrefix(err.Error(), "byte ") && !strings.HasPrefix(err.Error(), "column ")) {
		t.Fatalf("not one line with a place: %q", err)
	}
}

func TestFlippedBytes(t *testing.T) {
	for _, data := range variedInputs() {
		must(dump(data, false))
		for at := range data {
			for _, mask := range []byte{0x01, 0x40, 0xff} {
				data[at] ^= mask
				expectCalm(t, data, at%2 == 0)
				data[at] ^= mask
			}
		}
	}
}

func FuzzSource(f *testing.F) {
	for i, data := range append(variedInputs(), ourStreams(2)) {
		f.Add(data, i%2 == 0)
	}
	f.Fuzz(expectCalm)
}

// matrix is a stream of 4 MB batches.
func matrix(batches int) []byte {
	const rows, width = 128, 8192
	entries := array.NewData(arrow.PrimitiveTypes.Float32, rows*width,
		[]*memory.Buffer{nil, memory.NewBufferBytes(make([]byte, 4*rows*width))}, nil, 0, 0)
	kind := arrow.FixedSizeListOf(width, arrow.PrimitiveTypes.Float32)
	lists := array.MakeFromData(array.NewData(kind, rows, []*memory.Buffer{nil}, []arrow.ArrayData{entries}, 0, 0))
	schema := arrow.NewSchema([]arrow.Field{{Name: "additive", Type: kind}}, nil)
	out := bytes.NewBuffer(make([]byte, 0, (batches+1)*4*rows*width))
	w := NewStreamWriter(out, schema, 0)
	for range batches {
		check(w.Write(array.NewRecord(schema, []arrow.Array{lists}, rows)))
	}
	check(w.Close())
	return out.Bytes()
}

func drain(data []byte) {
	source := sourceOf(data, false)
	must(source.Next())
	if _, err := source.Next(); !errors.Is(err, io.EOF) {
		panic(err)
	}
}

func TestBatchesShareMemory(t *testing.T) {
	few, many := matrix(1), matrix(8)
	if extra := int64(allocated(func() { drain(many) }) - allocated(func() { drain(few) })); extra > 1<<20 {
		t.Errorf("7 more batches allocated %d more bytes", extra)
	}
}

func BenchmarkRead(b *testing.B) {
	data := matrix(80)
	b.Run("source", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		b.ReportAllocs()
		for b.Loop() {
			drain(data)
		}
	})
	b.Run("copy", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		buffer := make([]byte, 4<<20)
		for b.Loop() {
			for chunk := range slices.Chunk(data, len(buffer)) {
				copy(buffer, chunk)
			}
		}
	})
}
