package table

import (
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/table/internal/arrowio"
)

// batchBytes is about the size of the record batches that gsim writes.
const batchBytes = 4 << 20

// WriteStreams writes tables as Arrow IPC streams, back to back.
func WriteStreams(w io.Writer, tables ...*Table) error {
	for i, t := range tables {
		open := func(schema *arrow.Schema) (arrowio.Writer, error) {
			return arrowio.NewStreamWriter(w, schema, len(tables)-1-i), nil
		}
		if err := t.encode(open); err != nil {
			return err
		}
	}
	return nil
}

// WriteArrowFile writes a table in the Arrow IPC file format.
func WriteArrowFile(w io.Writer, t *Table) error {
	return t.encode(func(schema *arrow.Schema) (arrowio.Writer, error) { return arrowio.NewFileWriter(w, schema) })
}

// encoder writes one table's batches. The first batch settles the schema.
type encoder struct {
	open    func(*arrow.Schema) (arrowio.Writer, error)
	entries map[string]string
	schema  *arrow.Schema
	writer  arrowio.Writer
}

func (t *Table) encode(open func(*arrow.Schema) (arrowio.Writer, error)) error {
	entries, err := t.entries()
	if err != nil {
		return err
	}
	e := &encoder{open: open, entries: entries}
	switch {
	case t.Kind == Model:
		err = e.model(t.Frame, t.state)
	case t.Frame != nil:
		err = e.frame(t.Frame)
	case t.Kind == Genotypes && t.Dosages.Arrow:
		err = e.dosages(t)
	case t.Kind == Genotypes:
		err = e.genotypes(t.Blocks())
	case t.Relationships.Part != nil:
		err = e.part(t.Relationships)
	default:
		err = e.relationships(t.Relationships)
	}
	if err != nil {
		return err
	}
	return e.writer.Close()
}

// write adds a batch of a frame's rows, followed by further columns.
func (e *encoder) write(f *frame.Frame, from, to int, names []string, more ...arrow.Array) (err error) {
	if e.writer == nil {
		fields := arrowio.Fields(f)
		for i, name := range names {
			fields = append(fields, arrow.Field{Name: name, Type: more[i].DataType(), Nullable: true})
		}
		e.schema = newSchema(fields, e.entries)
		if e.writer, err = e.open(e.schema); err != nil {
			return err
		}
	}
	return e.writer.Write(array.NewRecord(e.schema, append(arrowio.Arrays(f, from, to), more...), int64(to-from)))
}

func (e *encoder) frame(f *frame.Frame) error {
	size := max(1024, batchBytes/(12*max(1, len(f.Columns))))
	for from := 0; from == 0 || from < f.Len(); from += size {
		if err := e.write(f, from, min(from+size, f.Len()), nil); err != nil {
			return err
		}
	}
	return nil
}

// readArrow yields the tables of an input in either IPC form.
func readArrow(in *input, yield func(*Table) error) error {
	source := arrowio.NewSource(in.Reader, in.file)
	for {
		batches, err := source.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		t, err := decode(batches, in)
		if err != nil {
			return err
		}
		if err := yield(t); err != nil {
			return err
		}
	}
}

func decode(batches *arrowio.Table, in *input) (t *Table, err error) {
	defer arrowio.Catch(&err)
	t = &Table{}
	if t.Kind, t.Meta, err = decodeMeta(batches.Schema.Metadata()); err != nil {
		return nil, err
	}
	switch schema := batches.Schema; {
	case t.Kind == Model:
		err = t.decodeModel(batches)
	case schema.HasField(hap1Column):
		t.Kind = Genotypes
		if !in.skips(t.Kind) {
			t.blocks, err = newGenotypeReader(batches)
		}
	case matrixKinds(schema) != nil:
		t.Kind = Relationships
		if !in.skips(t.Kind) {
			t.Relationships, err = decodeRelationships(batches)
		}
	default:
		err = t.decodeColumns(batches, in)
	}
	return t, err
}

// eachBatch calls use with every record, which is valid only during the call.
func eachBatch(batches records, use func(arrow.Record) error) error {
	for {
		record, err := batches.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = use(record)
		}
		if err != nil {
			return err
		}
	}
}

var errNoRows = errors.New("the table has no rows")

func decodeFrame(batches records) (*frame.Frame, error) {
	var parts []*frame.Frame
	err := eachBatch(batches, func(record arrow.Record) error {
		part, err := columnsOf(record, func(string) bool { return true })
		parts = append(parts, part)
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case len(parts) == 0:
		return nil, errNoRows
	case len(parts) == 1:
		return parts[0], nil
	}
	return frame.Stack(parts...), nil
}

// columnsOf copies the wanted columns of a record.
func columnsOf(record arrow.Record, wanted func(name string) bool) (*frame.Frame, error) {
	f, seen := frame.New(), map[string]bool{}
	for i, values := range record.Columns() {
		name := record.ColumnName(i)
		if !wanted(name) {
			continue
		}
		if seen[name] {
			return nil, fmt.Errorf("two columns are named %q; rename one", name)
		}
		column, err := arrowio.Column(name, values)
		if err != nil {
			return nil, err
		}
		f.Columns, seen[name] = append(f.Columns, column), true
	}
	return f, nil
}

// arrayOf returns the named column of a record, or nil.
func arrayOf(record arrow.Record, name string) arrow.Array {
	if at := record.Schema().FieldIndices(name); at != nil {
		return record.Column(at[0])
	}
	return nil
}
