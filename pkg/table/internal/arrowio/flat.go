package arrowio

import (
	"encoding/binary"
	"iter"

	flatbuffers "github.com/google/flatbuffers/go"
)

// Field numbers and struct sizes from Arrow's Message.fbs, Schema.fbs and File.fbs,
// whose generated code the library keeps internal.
const (
	messageType, messageHeader, messageBodyLength                          = 1, 2, 3
	schemaFields, schemaMetadata                                           = 1, 2
	fieldName, fieldDictionary, fieldChildren, fieldMetadata               = 0, 4, 5, 6
	fieldTypeTag, fieldType, timestampZone                                 = 2, 3, 1
	pairKey, pairValue                                                     = 0, 1
	encodingID, dictionaryID, dictionaryData, compressionCodec             = 0, 0, 1, 0
	batchLength, batchNodes, batchBuffers, batchCompression, batchVariadic = 0, 1, 2, 3, 4
	footerSchema, footerDictionaries, footerBatches                        = 1, 2, 3

	nodeSize, bufferSize, blockSize          = 16, 16, 24
	tagTimestamp, tagBinaryView, tagUtf8View = 10, 23, 24
	codecLZ4, codecZstd                      = 0, 1
	alignment                                = 64 // the widest that writers pad to
)

// flat is a table in a flatbuffer. Its methods panic on corrupt data.
type flat struct{ flatbuffers.Table }

func root(data []byte) flat {
	return flat{flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}}
}

func slot(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }

func (t flat) offset(field int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(slot(field)))
}

func (t flat) has(field int) bool { return t.offset(field) != 0 }

func (t flat) follow(position flatbuffers.UOffsetT) flat {
	return flat{flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(position)}}
}

func (t flat) child(field int) flat {
	require(t.has(field), "a part of the metadata is missing")
	child := t.follow(t.Pos + t.offset(field))
	require(int(child.Pos) < len(t.Bytes), "a part of the metadata lies outside it")
	return child
}

// vector returns the bytes of a string, or of a vector whose elements have the given size.
func (t flat) vector(field, size int) []byte {
	if !t.has(field) {
		return nil
	}
	start, length := int64(t.Vector(t.offset(field))), int64(t.VectorLen(t.offset(field)))*int64(size)
	require(within(start, length, int64(len(t.Bytes))), "a list is longer than the metadata that holds it")
	return t.Bytes[start : start+length]
}

func (t flat) children(field int) iter.Seq[flat] {
	return func(yield func(flat) bool) {
		size := len(t.vector(field, flatbuffers.SizeUOffsetT))
		for at := 0; at < size; at += flatbuffers.SizeUOffsetT {
			if !yield(t.follow(t.Vector(t.offset(field)) + flatbuffers.UOffsetT(at))) {
				return
			}
		}
	}
}

func int64At(data []byte, index int) int64 { return int64(binary.LittleEndian.Uint64(data[8*index:])) }

// within says, without overflow, whether a range lies inside [0, size].
func within(start, length, size int64) bool {
	return start >= 0 && length >= 0 && start <= size && length <= size-start
}
