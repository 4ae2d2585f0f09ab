package arrowio

import (
	"cmp"
	"encoding/binary"
	"io"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/ipc"
)

// Writer writes one table, in many small writes. Close ends the table and leaves the destination open.
type Writer interface {
	Write(arrow.Record) error
	Close() error
}

// NewFileWriter writes the file form. w need not seek.
func NewFileWriter(w io.Writer, schema *arrow.Schema) (Writer, error) {
	out := &sink{w: w}
	file, err := ipc.NewFileWriter(out, ipc.WithSchema(schema))
	if err != nil {
		return nil, err
	}
	return writer{file, out}, nil
}

// NewStreamWriter writes the stream form. following is the number of tables still to come after this one.
func NewStreamWriter(w io.Writer, schema *arrow.Schema, following int) Writer {
	out := &sink{w: w}
	return writer{ipc.NewWriterWithPayloadWriter(&markedStream{out: out, following: following}, ipc.WithSchema(schema)), out}
}

// writer reports the destination's errors as they are, without the library's wrapping.
type writer struct {
	table Writer
	out   *sink
}

func (w writer) Write(record arrow.Record) error { return w.out.blame(w.table.Write(record)) }
func (w writer) Close() error                    { return w.out.blame(w.table.Close()) }

// sink keeps the position and the first error of a destination.
type sink struct {
	w        io.Writer
	position int64
	err      error
}

func (s *sink) Write(data []byte) (n int, _ error) {
	if s.err == nil {
		n, s.err = s.w.Write(data)
		s.position += int64(n)
	}
	return n, s.err
}

// Seek tells the position, which is all that the library's file writer asks of it.
func (s *sink) Seek(int64, int) (int64, error) { return s.position, nil }

func (s *sink) blame(err error) error { return cmp.Or(s.err, err) }

// markedStream is the ipc.PayloadWriter that puts our marker in the first message, the schema.
type markedStream struct {
	out       *sink
	following int
}

func (s *markedStream) Start() error { return nil }

func (s *markedStream) WritePayload(payload ipc.Payload) error {
	buffer := payload.Meta()
	defer buffer.Release()
	meta := make([]byte, (buffer.Len()+7)/8*8)
	copy(meta, buffer.Bytes())
	if s.out.position == 0 {
		meta = appendMarker(meta, s.following)
	}
	if err := s.writeMeta(meta); err != nil {
		return err
	}
	return payload.SerializeBody(s.out)
}

func (s *markedStream) Close() error { return s.writeMeta(nil) }

func (s *markedStream) writeMeta(meta []byte) error {
	_, err := s.out.Write(append(binary.LittleEndian.AppendUint32([]byte(continuation), uint32(len(meta))), meta...))
	return err
}
