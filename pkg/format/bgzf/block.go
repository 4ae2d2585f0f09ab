// Package bgzf reads gzip, and reads and writes its blocked form BGZF in parallel.
//
// BGZF (SAM specification, section 4.1) is a series of gzip members of at most 64 KiB,
// each of which states its own length. An empty member marks the end of the file.
package bgzf

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
)

const (
	// header is a gzip header with the extra field BC, whose last two bytes take the block's length less one.
	header     = "\x1f\x8b\x08\x04\x00\x00\x00\x00\x00\xff\x06\x00BC\x02\x00\x00\x00"
	lengthAt   = len(header) - 2
	footerSize = 8 // the CRC-32 and the length of the text
	endBlock   = "\x1f\x8b\x08\x04\x00\x00\x00\x00\x00\xff\x06\x00BC\x02\x00\x1b\x00\x03\x00\x00\x00\x00\x00\x00\x00\x00\x00"

	maxText     = 1 << 16
	blockText   = 0xff00 // leaves room for text that does not compress
	batchBlocks = 64     // are handled in parallel
)

// isHeader says whether a block starts here. Time stamp and system may be anything.
func isHeader(b []byte) bool {
	return len(b) == len(header) && string(b[:4]) == header[:4] && string(b[10:lengthAt]) == header[10:lengthAt]
}

var deflaters = sync.Pool{New: func() any {
	deflater, _ := flate.NewWriter(nil, flate.DefaultCompression) // fails only on an unknown level
	return deflater
}}

// appendBlock appends the block that holds text.
func appendBlock(out, text []byte) []byte {
	start, buffer := len(out), bytes.NewBuffer(append(out, header...))
	deflater := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(deflater)
	deflater.Reset(buffer)
	_, _ = deflater.Write(text) // writing to memory cannot fail
	_ = deflater.Close()
	out = binary.LittleEndian.AppendUint32(buffer.Bytes(), crc32.ChecksumIEEE(text))
	out = binary.LittleEndian.AppendUint32(out, uint32(len(text)))
	binary.LittleEndian.PutUint16(out[start+lengthAt:], uint16(len(out)-start-1))
	return out
}

// block is a block as the file holds it.
type block struct {
	offset   int64 // in the file
	deflated []byte
	checksum uint32
	textSize int
}

var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

// inflate fills text, and says whether the block has the stated length and checksum.
func (b block) inflate(text []byte) bool {
	inflater := inflaters.Get().(io.ReadCloser)
	defer inflaters.Put(inflater)
	if inflater.(flate.Resetter).Reset(bytes.NewReader(b.deflated), nil) != nil {
		return false
	}
	if _, err := io.ReadFull(inflater, text); err != nil {
		return false
	}
	surplus, err := inflater.Read(make([]byte, 1))
	return surplus == 0 && err == io.EOF && crc32.ChecksumIEEE(text) == b.checksum
}
