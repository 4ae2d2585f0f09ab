package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/grm"
)

const partKey = "gsim.part"

var errPartFormat = errors.New("a part of a matrix can only be Arrow; write all parts to .arrow files, and give those to gsim-grm to convert")

// part writes rows of the lower triangles, as lists of rising length.
func (e *encoder) part(r *grm.Relationships) error {
	described, err := json.Marshal(r.Part)
	if err != nil {
		return err
	}
	e.entries[partKey] = string(described)
	first, end := r.Part.Rows()
	size, ids := max(16, batchBytes/(4*end)), frame.New(frame.Texts("id", r.IDs))
	values := make([][]float32, len(r.Kinds()))
	for from := first; from < end; from += size {
		to := min(from+size, end)
		var lists []arrow.Array
		for k, kind := range r.Kinds() {
			offsets := []int32{0}
			values[k] = values[k][:0]
			for i := from; i < to; i++ {
				values[k] = append(values[k], r.Matrices[kind].Lower(i)...)
				offsets = append(offsets, int32(len(values[k])))
			}
			flat, buffers := floatData(values[k]), []*memory.Buffer{nil, memory.NewBufferBytes(arrow.Int32Traits.CastToBytes(offsets))}
			lists = append(lists, array.MakeFromData(array.NewData(arrow.ListOf(flat.DataType()), to-from, buffers, []arrow.ArrayData{flat}, 0, 0)))
		}
		if err := e.write(ids, from-first, to-first, kindNames(r), lists...); err != nil {
			return err
		}
	}
	return nil
}

// builder makes a matrix, or a part's band of one, from its rows.
type builder interface {
	Add(row []float32) error
	Matrix() (*grm.Matrix, error)
}

// newBuilders also tells r whether it is a part.
func newBuilders(r *grm.Relationships, schema *arrow.Schema, count int) (builders []builder, err error) {
	if described, found := schema.Metadata().GetValue(partKey); found {
		if err := json.Unmarshal([]byte(described), &r.Part); err != nil {
			return nil, fmt.Errorf("the metadata %s is damaged (%w); write the table again", partKey, err)
		}
	}
	for range count {
		var b builder = &grm.Builder{}
		if r.Part != nil {
			if b, err = r.Part.NewBuilder(); err != nil {
				return nil, err
			}
		}
		builders = append(builders, b)
	}
	return builders, nil
}

// joinParts puts each whole in the place of its parts.
func joinParts(tables []*Table) (joined []*Table, _ error) {
	partOf := func(t *Table) *grm.Part {
		if t.Relationships == nil {
			return nil
		}
		return t.Relationships.Part
	}
	seen := map[string]bool{}
	for _, t := range tables {
		if part := partOf(t); part != nil {
			if seen[part.Digest] {
				continue
			}
			var parts []*grm.Relationships
			for _, other := range tables {
				if partOf(other) != nil && partOf(other).Digest == part.Digest {
					parts = append(parts, other.Relationships)
				}
			}
			whole, err := grm.JoinParts(parts)
			if err != nil {
				return nil, t.Fault(err)
			}
			seen[part.Digest], t = true, &Table{Kind: t.Kind, Meta: t.Meta, Source: t.Source, Relationships: whole}
			t.Meta.Parameters = maps.Clone(t.Meta.Parameters)
			delete(t.Meta.Parameters, "part")
		}
		joined = append(joined, t)
	}
	return joined, nil
}
