package arrowio

import (
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/klauspost/compress/zstd"
)

const (
	maxDepth      = 64      // the library's own limit for arrays
	maxEmptyRows  = 1 << 20 // in a batch that has no bytes to show for them, as when every column has the null type
	maxZstdWindow = 1 << 27 // that of the highest compression level
	maxLZ4Ratio   = 255     // each further byte of a match's length adds 255
	maxZstdRatio  = 1 << 15 // a block of 4 bytes repeats one byte 2^17 times
)

// views counts the columns of a view type, in batches and in each dictionary.
// The library reads a count of buffers for each, whether or not the message has one.
type views struct {
	batch        int
	dictionaries map[int64]int
}

// checkSchema bounds what the library builds from a schema.
func checkSchema(schema flat) views {
	// Tables and strings may be shared, so a small flatbuffer can unfold into a huge tree.
	budget := 16 * len(schema.Bytes)
	spend := func(text []byte) {
		budget -= 64 + len(text)
		require(budget >= 0, "the schema repeats itself")
	}
	dictionaries := map[int64]int{}
	var walk func(parent flat, children, metadata, depth int) int
	walk = func(parent flat, children, metadata, depth int) (count int) {
		require(depth <= maxDepth, "the columns are nested too deeply")
		for pair := range parent.children(metadata) {
			spend(pair.vector(pairKey, 1))
			spend(pair.vector(pairValue, 1))
		}
		for field := range parent.children(children) {
			spend(field.vector(fieldName, 1))
			own := walk(field, fieldChildren, fieldMetadata, depth+1)
			switch field.GetByteSlot(slot(fieldTypeTag), 0) {
			case tagBinaryView, tagUtf8View:
				own++
			case tagTimestamp:
				kind := field.child(fieldType)
				spend(kind.vector(timestampZone, 1))
			}
			if field.has(fieldDictionary) {
				encoding := field.child(fieldDictionary)
				id := encoding.GetInt64Slot(slot(encodingID), 0)
				dictionaries[id] = max(dictionaries[id], own)
			} else {
				count += own
			}
		}
		return count
	}
	return views{walk(schema, schemaFields, schemaMetadata, 0), dictionaries}
}

// checkBatch holds a batch's counts against the bytes present, and returns its size once decompressed.
func checkBatch(batch flat, body []byte, views int) (size int64) {
	buffers := batch.vector(batchBuffers, bufferSize)
	stored := int64(0)
	for buffer := range slices.Chunk(buffers, bufferSize) {
		offset, length := int64At(buffer, 0), int64At(buffer, 1)
		if length == 0 {
			continue
		}
		require(within(offset, length, int64(len(body))), "a buffer lies outside its batch")
		stored += length
		require(stored <= int64(len(body)), "a batch's buffers overlap")
		if batch.has(batchCompression) {
			length = decompressedSize(batch.child(batchCompression), body[offset:offset+length])
		}
		size += length
	}
	counts := batch.vector(batchVariadic, 8)
	require(len(counts) >= 8*views, "a column has no count of its buffers")
	for count := range slices.Chunk(counts, 8) {
		require(within(0, int64At(count, 0), int64(len(buffers)/bufferSize)), "a column has more buffers than its batch")
	}
	maxRows := 8*size + maxEmptyRows
	require(within(0, batch.GetInt64Slot(slot(batchLength), 0), maxRows), "a batch has more rows than data")
	for node := range slices.Chunk(batch.vector(batchNodes, nodeSize), nodeSize) {
		rows, nulls := int64At(node, 0), int64At(node, 1)
		require(within(0, rows, maxRows), "a column has more rows than data")
		require(within(0, nulls, rows), "a column has more nulls than rows")
	}
	return size
}

func decompressedSize(compression flat, buffer []byte) int64 {
	require(len(buffer) >= 8, "a compressed buffer has no length")
	size, packed := int64At(buffer, 0), buffer[8:]
	codec := compression.GetInt8Slot(slot(compressionCodec), codecLZ4)
	require(codec == codecLZ4 || codec == codecZstd, "the compression is neither LZ4 nor ZSTD")
	if size == -1 { // left uncompressed
		return int64(len(packed))
	}
	ratio := int64(maxLZ4Ratio)
	if codec == codecZstd && size != 0 {
		ratio = maxZstdRatio
		var header zstd.Header // the decoder allocates the window that this asks for
		require(header.Decode(packed) == nil && header.WindowSize <= maxZstdWindow &&
			(!header.HasFCS || header.FrameContentSize == uint64(size)), "a compressed buffer has a bad header")
	}
	require(within(0, size, ratio*int64(len(packed))), "a compressed buffer claims an impossible size")
	return size
}

// checkRecord holds each array against its buffers. The library slices them up to
// their capacity, where it would find an earlier batch's bytes instead of failing.
func checkRecord(record arrow.Record) (err error) {
	defer Catch(&err)
	for _, column := range record.Columns() {
		require(int64(column.Len()) == record.NumRows(), "a batch's columns differ in length")
		checkArray(column)
	}
	return nil
}

func checkArray(a arrow.Array) {
	rows, buffers := a.Len(), a.Data().Buffers()
	if rows == 0 || a.DataType().ID() == arrow.NULL {
		return
	}
	size := func(buffer int) int {
		if buffer >= len(buffers) || buffers[buffer] == nil {
			return 0
		}
		return buffers[buffer].Len()
	}
	const short = "a column has more rows than data"
	require(a.NullN() == 0 || 8*size(0) >= rows, short)
	if fixed, ok := a.DataType().(arrow.FixedWidthDataType); ok {
		require(within(0, int64(fixed.BitWidth()), int64(8*size(1)/rows)), short)
	}
	switch a := a.(type) {
	case *array.Dictionary:
		checkArray(a.Dictionary())
		entries := a.Dictionary().Len()
		for row := range rows {
			require(a.IsNull(row) || uint(a.GetValueIndex(row)) < uint(entries), "a value is not in its dictionary")
		}
	case array.ViewLike:
		require(size(1)/arrow.ViewHeaderSizeBytes >= rows, short)
		for row := range rows {
			view := a.ValueHeader(row)
			require(a.IsNull(row) || view.Len() >= 0 && (view.IsInline() || view.BufferIndex() >= 0 &&
				within(int64(view.BufferOffset()), int64(view.Len()), int64(size(2+int(view.BufferIndex()))))), outside)
		}
	case *array.String, *array.Binary:
		checkOffsets(arrow.GetData[int32](buffers[1].Bytes()), rows, size(2))
	case *array.LargeString, *array.LargeBinary:
		checkOffsets(arrow.GetData[int64](buffers[1].Bytes()), rows, size(2))
	case *array.List:
		checkOffsets(a.Offsets(), rows, a.ListValues().Len())
	case *array.LargeList:
		checkOffsets(a.Offsets(), rows, a.ListValues().Len())
	case *array.FixedSizeList:
		require(within(0, int64(a.DataType().(*arrow.FixedSizeListType).Len()), int64(a.ListValues().Len()/rows)), short)
	}
	if list, ok := a.(array.ListLike); ok {
		checkArray(list.ListValues())
	}
}

const outside = "a value lies outside its column's data"

func checkOffsets[T int32 | int64](offsets []T, rows, size int) {
	require(len(offsets) > rows && offsets[0] >= 0 && int(offsets[rows]) <= size && slices.IsSorted(offsets[:rows+1]), outside)
}
