package arrowio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"
)

const (
	continuation = "\xff\xff\xff\xff" // begins every message
	prefixSize   = 8                  // the continuation marker and the length of the metadata
)

// message is a flatbuffer and the bytes that it describes. The end-of-stream mark has neither.
type message struct {
	offset     int64
	kind       ipc.MessageType
	meta, body []byte
}

func (m *message) isEnd() bool { return len(m.meta) == 0 }

func (m *message) forLibrary() *ipc.Message {
	return ipc.NewMessage(memory.NewBufferBytes(m.meta), memory.NewBufferBytes(m.body))
}

func (m *message) parse() (bodySize int64, err error) {
	defer Catch(&err)
	header := root(m.meta)
	m.kind = ipc.MessageType(header.GetByteSlot(slot(messageType), 0))
	bodySize = header.GetInt64Slot(slot(messageBodyLength), 0)
	require(bodySize >= 0, "a message has a negative length")
	require(bodySize == 0 || m.kind != ipc.MessageSchema, "a schema has a body")
	return bodySize, nil
}

// input splits bytes into messages, reusing its buffers.
type input struct {
	r          io.Reader
	offset     int64
	size       int64 // of the whole input, or 0 if unknown
	meta, body []byte
}

// message returns io.EOF if no byte is left, and io.ErrUnexpectedEOF if too few are.
func (in *input) message() (_ *message, err error) {
	m := &message{offset: in.offset}
	if in.meta, err = in.read(in.meta, prefixSize); err != nil {
		if in.offset == m.offset && errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, io.EOF
		}
		return nil, err
	}
	if string(in.meta[:len(continuation)]) != continuation {
		return nil, damaged(m.offset, corruption("no message begins here"))
	}
	metaSize := int64(binary.LittleEndian.Uint32(in.meta[len(continuation):]))
	if in.meta, err = in.read(in.meta, metaSize); err != nil || metaSize == 0 {
		return m, err
	}
	m.meta = slices.Clip(in.meta)
	bodySize, err := m.parse()
	if err != nil {
		return nil, damaged(m.offset, err)
	}
	in.body, err = in.read(in.body, bodySize)
	m.body = slices.Clip(in.body)
	return m, err
}

// read refills buffer with n bytes. As n may be corrupt, the buffer grows only in step with the bytes that exist.
func (in *input) read(buffer []byte, n int64) ([]byte, error) {
	buffer = buffer[:0]
	for have := int64(0); have < n; have = int64(len(buffer)) {
		if len(buffer) == cap(buffer) {
			size := min(n, max(2*have, 4096, have+in.size-in.offset))
			if err := checkMemory(have + size); err != nil {
				return buffer, damaged(in.offset, err)
			}
			buffer = append(make([]byte, 0, sizeClass(int(size))), buffer...)
		}
		got, err := io.ReadFull(in.r, buffer[have:min(n, int64(cap(buffer)))])
		buffer = buffer[:len(buffer)+got]
		in.offset += int64(got)
		if isCut(err) {
			return buffer, io.ErrUnexpectedEOF
		} else if err != nil {
			return buffer, fmt.Errorf("byte %d: %w", in.offset, err)
		}
	}
	return buffer, nil
}

func isCut(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }
