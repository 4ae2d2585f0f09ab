package lines

import (
	"sync"

	"github.com/gsim/gsim/pkg/internal/parallel"
)

// ChunkSize is a number of bytes that stays in a core's cache between reading and parsing.
const ChunkSize = 256 << 10

var spareChunks = sync.Pool{New: func() any { return new(Chunk) }}

// ParseChunks parses up to count chunks in parallel. It returns, in order, what came of those
// before the first error, and that error, which is io.EOF at the end of the text.
func ParseChunks[T any](r *Reader, count int, parse func(Chunk) (T, error)) ([]T, error) {
	results, errs := make([]T, count), make([]error, count)
	var turn sync.Mutex
	next := 0
	parallel.For(count, func(int) {
		chunk := spareChunks.Get().(*Chunk)
		defer spareChunks.Put(chunk)
		turn.Lock()
		k := next
		next++
		if errs[k] = r.err; r.err == nil { // Fill would make room first
			errs[k] = r.Fill(chunk, ChunkSize)
		}
		turn.Unlock()
		if errs[k] == nil {
			results[k], errs[k] = parse(*chunk)
		}
	})
	for k, err := range errs {
		if err != nil {
			return results[:k], err
		}
	}
	return results, nil
}
