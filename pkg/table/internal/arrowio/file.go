package arrowio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/apache/arrow/go/v17/arrow/ipc"
	flatbuffers "github.com/google/flatbuffers/go"
)

// fileForm replays a file as a stream. It goes by the footer, because not
// every writer leaves a valid stream between the file's two ends.
type fileForm struct {
	input
	pipe   io.Reader
	file   *io.SectionReader
	blocks []block // dictionaries, then batches
	begun  bool
}

type block struct{ offset, size int64 }

func (f *fileForm) begin() (*message, error) {
	if f.begun {
		return nil, io.EOF
	}
	f.begun = true
	if f.file == nil {
		whole, err := (&input{r: f.pipe}).read(nil, math.MaxInt64)
		if !isCut(err) {
			return nil, err
		}
		f.file = io.NewSectionReader(bytes.NewReader(whole), 0, int64(len(whole)))
	}
	f.size = f.file.Size()
	tailSize := int64(4 + len(ipc.Magic))
	end := max(f.size-tailSize, 0)
	f.seek(block{end, tailSize})
	tail, err := f.read(nil, tailSize)
	if err != nil && !isCut(err) {
		return nil, err
	}
	if err != nil || !bytes.HasSuffix(tail, ipc.Magic) {
		return nil, fmt.Errorf("byte %d: the file ends early, with no footer; it is cut short, or has other data appended", f.size)
	}
	start := end - int64(binary.LittleEndian.Uint32(tail))
	if start < 0 {
		return nil, damaged(end, corruption("the footer is longer than the file"))
	}
	f.seek(block{start, end - start})
	footer, err := f.read(nil, end-start)
	if err != nil {
		return nil, err
	}
	schema, err := f.parseFooter(slices.Clip(footer), start)
	if err != nil {
		return nil, damaged(start, err)
	}
	return &message{offset: start, kind: ipc.MessageSchema, meta: schema}, nil
}

func (f *fileForm) seek(b block) {
	f.r, f.offset = io.NewSectionReader(f.file, b.offset, b.size), b.offset
}

func (f *fileForm) parseFooter(data []byte, start int64) (schema []byte, err error) {
	defer Catch(&err)
	footer := root(data)
	var total, end int64
	for _, field := range []int{footerDictionaries, footerBatches} {
		for entry := range slices.Chunk(footer.vector(field, blockSize), blockSize) {
			offset, meta, body := int64At(entry, 0), int64(binary.LittleEndian.Uint32(entry[8:])), int64At(entry, 2)
			require(within(offset, meta, start) && within(offset+meta, body, start), "the footer lists a batch outside the file")
			total += meta + body
			require(total <= start, "the footer lists batches that overlap")
			end = max(end, offset+meta+body)
			f.blocks = append(f.blocks, block{offset, meta + body})
		}
	}
	if len(f.blocks) == 0 {
		end = 2*int64(len(data)) + alignment // room for the schema's other copy
	}
	// Of two files joined end to end, the second's footer would otherwise be applied to the first's batches.
	require(start-end <= prefixSize+alignment, "the footer does not cover the file; Arrow files cannot be concatenated")
	return schemaMessage(footer.child(footerSchema)), nil
}

// schemaMessage wraps the footer's schema in a message. A flatbuffer's offsets
// are relative, so the footer can be embedded as it is and pointed into.
func schemaMessage(schema flat) []byte {
	b := flatbuffers.NewBuilder(len(schema.Bytes) + alignment)
	footer := b.CreateByteVector(schema.Bytes) - flatbuffers.SizeUOffsetT
	b.StartObject(messageHeader + 1)
	b.PrependByteSlot(messageType, byte(ipc.MessageSchema), 0)
	b.PrependUOffsetTSlot(messageHeader, footer-schema.Pos, 0)
	b.Finish(b.EndObject())
	return b.FinishedBytes()
}

func (f *fileForm) next() (*message, error) {
	if len(f.blocks) == 0 {
		return nil, io.EOF
	}
	b := f.blocks[0]
	f.blocks = f.blocks[1:]
	f.seek(b)
	m, err := f.message()
	if isCut(err) || err == nil && m.isEnd() {
		return nil, damaged(b.offset, errors.New("a batch does not match its entry in the footer"))
	}
	return m, err
}
