package table

import (
	"fmt"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/table/internal/arrowio"
)

func (e *encoder) relationships(r *grm.Relationships) error {
	n, ids := len(r.IDs), frame.New(frame.Texts("id", r.IDs))
	size := min(n, max(16, batchBytes/(4*n)))
	names := kindNames(r)
	buffer := make([]float32, len(names)*size*n)
	for from := 0; from < n; from += size {
		rows := min(size, n-from)
		var lists []arrow.Array
		for k, kind := range r.Kinds() {
			values := buffer[k*size*n:][:rows*n]
			r.Matrices[kind].RowsTo(values, from)
			flat := floatData(values)
			lists = append(lists, array.MakeFromData(array.NewData(
				arrow.FixedSizeListOf(int32(n), flat.DataType()), rows, []*memory.Buffer{nil}, []arrow.ArrayData{flat}, 0, 0)))
		}
		if err := e.write(ids, from, from+rows, names, lists...); err != nil {
			return err
		}
	}
	return nil
}

func kindNames(r *grm.Relationships) []string {
	return frame.Map(r.Kinds(), func(kind grm.Kind) string { return string(kind) })
}

func floatData(values []float32) arrow.ArrayData {
	return array.NewData(arrow.PrimitiveTypes.Float32, len(values), []*memory.Buffer{nil, memory.NewBufferBytes(arrow.Float32Traits.CastToBytes(values))}, nil, 0, 0)
}

// matrixKinds lists the columns that hold a matrix.
func matrixKinds(schema *arrow.Schema) (kinds []grm.Kind) {
	for _, kind := range grm.Kinds {
		if fields, found := schema.FieldsByName(string(kind)); found && arrow.IsListLike(fields[0].Type.ID()) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func decodeRelationships(batches *arrowio.Table) (*grm.Relationships, error) {
	if !batches.Schema.HasField("id") {
		return nil, fmt.Errorf("the %s have no column id; add one that names each row", Relationships)
	}
	r := &grm.Relationships{Matrices: map[grm.Kind]*grm.Matrix{}}
	kinds := matrixKinds(batches.Schema)
	builders, err := newBuilders(r, batches.Schema, len(kinds))
	if err != nil {
		return nil, err
	}
	err = eachBatch(batches, func(record arrow.Record) error {
		ids, err := arrowio.Column("id", arrayOf(record, "id"))
		if err != nil {
			return err
		}
		r.IDs = append(r.IDs, ids.AsTexts()...)
		for k, kind := range kinds {
			list, err := arrowio.FloatLists(arrayOf(record, string(kind)))
			for row := 0; err == nil && row < ids.Len(); row++ {
				err = builders[k].Add(list(row))
			}
			if err != nil {
				return fmt.Errorf("%s: %w", kind, err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for k, kind := range kinds {
		if r.Matrices[kind], err = builders[k].Matrix(); err != nil {
			return nil, fmt.Errorf("%s: %w", kind, err)
		}
	}
	return r, geno.CheckIDs(r.IDs)
}
