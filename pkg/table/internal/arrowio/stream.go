package arrowio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow/go/v17/arrow/ipc"
)

// A stream of ours ends the padding of its schema message with the number of tables to follow, and this marker.
// Schema metadata would not do: other programs keep it when they rewrite one table, which would then look cut short.
const marker = "gsim\xffipc"

func appendMarker(meta []byte, following int) []byte {
	return append(binary.LittleEndian.AppendUint64(meta, uint64(following)), marker...)
}

func readMarker(meta []byte) (following uint64, ours bool) {
	if meta, ours = bytes.CutSuffix(meta, []byte(marker)); !ours || len(meta) < 8 {
		return 0, false
	}
	return binary.LittleEndian.Uint64(meta[len(meta)-8:]), true
}

// streamForm reads streams back to back.
type streamForm struct {
	input
	ours      bool
	following uint64
	pending   *message // the schema that ended a foreign stream with no end mark
}

func (s *streamForm) begin() (m *message, err error) {
	if m, s.pending = s.pending, nil; m == nil {
		m, err = s.message()
	}
	switch {
	case errors.Is(err, io.EOF) && s.following == 0 && s.offset > 0:
		return nil, io.EOF
	case isCut(err):
		return nil, endsEarly(s.offset)
	case err != nil:
		return nil, err
	case m.isEnd():
		return nil, damaged(m.offset, corruption("a stream has no schema"))
	}
	following, ours := readMarker(m.meta)
	if s.following > 0 && (!ours || following != s.following-1) {
		return nil, endsEarly(m.offset)
	}
	s.following, s.ours = following, ours
	return m, nil
}

func (s *streamForm) next() (*message, error) {
	m, err := s.message()
	switch {
	case errors.Is(err, io.EOF) && !s.ours:
		return nil, io.EOF
	case isCut(err):
		return nil, endsEarly(s.offset)
	case err != nil:
		return nil, err
	case m.isEnd():
		return nil, io.EOF
	case m.kind != ipc.MessageSchema:
		return m, nil
	case s.ours:
		return nil, endsEarly(m.offset)
	}
	s.pending = m
	return nil, io.EOF
}

func endsEarly(offset int64) error {
	return fmt.Errorf("byte %d: the stream ends early; an earlier stage failed, or the file is cut short", offset)
}
