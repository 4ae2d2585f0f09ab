package table

import (
	"errors"
	"fmt"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/table/internal/arrowio"
)

// stateColumn holds a model's state, cut into equal pieces, one for each marker's row.
const stateColumn = "state"

// FromModel makes the table of a saved model.
func FromModel(m *fit.Model, meta Meta) *Table {
	meta.Model = &m.About
	return &Table{Kind: Model, Meta: meta, Frame: m.Markers, state: m.State}
}

// Model reads a table of that kind.
func (t *Table) Model() *fit.Model {
	return &fit.Model{About: *t.Meta.Model, Markers: t.Frame, State: t.state}
}

func (e *encoder) model(markers *frame.Frame, state []byte) error {
	piece := (len(state) + markers.Len() - 1) / markers.Len()
	size := max(1, batchBytes/(100+piece))
	for from := 0; from < markers.Len(); from += size {
		to, pieces := min(from+size, markers.Len()), array.NewBinaryBuilder(memory.DefaultAllocator, arrow.BinaryTypes.LargeBinary)
		for row := from; row < to; row++ {
			pieces.Append(state[min(row*piece, len(state)):min((row+1)*piece, len(state))])
		}
		if err := e.write(markers, from, to, []string{stateColumn}, pieces.NewArray()); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) decodeModel(batches *arrowio.Table) error {
	if t.Meta.Model == nil || !batches.Schema.HasField(stateColumn) {
		return fit.ErrDamagedModel
	}
	var parts []*frame.Frame
	err := eachBatch(batches, func(record arrow.Record) error {
		part, err := columnsOf(record, func(name string) bool { return name != stateColumn })
		if err != nil {
			return err
		}
		piece, err := arrowio.Binaries(arrayOf(record, stateColumn))
		if err != nil {
			return fmt.Errorf("%s: %w", stateColumn, err)
		}
		for row := range part.Len() {
			t.state = append(t.state, piece(row)...)
		}
		parts = append(parts, part)
		return nil
	})
	if t.Frame = frame.Stack(parts...); err == nil && t.Frame.Len() == 0 {
		return errors.New("the model has no markers")
	}
	return err
}
