package bgzf

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"

	"github.com/gsim/gsim/pkg/internal/parallel"
)

// These do not wrap io.ErrUnexpectedEOF, which callers of io.ReadFull take for a clean end.
var (
	errCutShort   = errors.New("the compressed data are cut short; copy or download the file again")
	errNoEndBlock = errors.New("the compressed data lack bgzip's end marker, so they are probably cut short; copy or download the file again")
	errCorrupt    = errors.New("the compressed data are corrupt; copy or download the file again")
)

type reader struct {
	in     *bufio.Reader
	offset int64
	atEnd  bool         // the last block was an end marker
	plain  *gzip.Reader // takes over at the first member that is not a block

	deflated, text []byte // of one batch
	unread         []byte
	err            error
}

// NewReader decompresses any gzip stream, in parallel where it is BGZF. A stream that is cut
// short is an error, even between two blocks. Close leaves r open.
func NewReader(r io.Reader) (io.ReadCloser, error) {
	in := bufio.NewReaderSize(r, 2*maxText)
	magic, err := in.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(magic) != header[:2] {
		return nil, errors.New("is not compressed with gzip or bgzip")
	}
	return io.NopCloser(&reader{in: in}), nil
}

func (r *reader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		switch {
		case r.err != nil:
			return 0, r.err
		case r.plain != nil:
			n, err := r.plain.Read(p)
			r.err = explain(err)
			return n, r.err
		}
		r.err = r.inflateBatch()
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// inflateBatch makes the next blocks' text the unread text. Its error applies after that text.
func (r *reader) inflateBatch() (err error) {
	r.deflated = r.deflated[:0]
	var blocks []block
	for len(blocks) < batchBlocks && err == nil && r.plain == nil {
		blocks, err = r.appendNext(blocks)
	}
	starts, sound := make([]int, len(blocks)+1), make([]bool, len(blocks))
	for i, b := range blocks {
		starts[i+1] = starts[i] + b.textSize
	}
	r.text = slices.Grow(r.text[:0], starts[len(blocks)])[:starts[len(blocks)]]
	parallel.For(len(blocks), func(i int) { sound[i] = blocks[i].inflate(r.text[starts[i]:starts[i+1]]) })
	if bad := slices.Index(sound, false); bad >= 0 {
		return at(blocks[bad].offset, errCorrupt)
	}
	r.unread = r.text
	return err
}

// appendNext reads one block, or hands over to the plain gzip reader.
func (r *reader) appendNext(blocks []block) ([]block, error) {
	head, err := r.in.Peek(len(header))
	switch {
	case len(head) == 0 && errors.Is(err, io.EOF) && r.atEnd:
		return blocks, io.EOF
	case len(head) == 0 && errors.Is(err, io.EOF):
		return blocks, at(r.offset, errNoEndBlock)
	case err != nil:
		return blocks, r.memberError(err)
	case !isHeader(head):
		if r.plain, err = gzip.NewReader(r.in); err != nil {
			return blocks, r.memberError(err)
		}
		return blocks, nil
	}
	length := int(binary.LittleEndian.Uint16(head[lengthAt:])) + 1
	if length < len(endBlock) {
		return blocks, at(r.offset, errCorrupt)
	}
	whole, err := r.in.Peek(length)
	if err != nil {
		return blocks, r.memberError(err)
	}
	footer := whole[length-footerSize:]
	size := binary.LittleEndian.Uint32(footer[4:])
	if size > maxText {
		return blocks, at(r.offset, errCorrupt)
	}
	start := len(r.deflated)
	r.deflated = append(r.deflated, whole[len(header):length-footerSize]...)
	blocks = append(blocks, block{r.offset, r.deflated[start:], binary.LittleEndian.Uint32(footer), int(size)})
	r.offset, r.atEnd = r.offset+int64(length), size == 0
	_, err = r.in.Discard(length)
	return blocks, err
}

// memberError explains an error inside a member, where the stream may not end.
func (r *reader) memberError(err error) error {
	if errors.Is(err, io.EOF) {
		err = errCutShort
	}
	return at(r.offset, explain(err))
}

func at(offset int64, err error) error { return fmt.Errorf("byte %d: %w", offset, err) }

// explain puts gzip's errors in the user's terms.
func explain(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errCutShort
	case corrupt || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader):
		return errCorrupt
	}
	return err
}
