// Package ordered makes the pieces of a file in parallel and writes them in order.
package ordered

import (
	"io"
	"sync"

	"github.com/gsim/gsim/pkg/internal/parallel"
)

// PieceSize is a number of bytes that stays in a core's cache between making and writing.
const PieceSize = 512 << 10

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Write cuts [0, n) into ranges of the given size, and writes to w what appendRange makes of each.
func Write(w io.Writer, n, size int, appendRange func(out []byte, from, to int) []byte) (err error) {
	turn, next := sync.NewCond(new(sync.Mutex)), 0
	parallel.Ranges(n, size, func(from, to int) {
		buffer := buffers.Get().(*[]byte)
		defer buffers.Put(buffer)
		*buffer = appendRange((*buffer)[:0], from, to)

		turn.L.Lock()
		defer turn.L.Unlock()
		for next != from {
			turn.Wait()
		}
		if err == nil {
			_, err = w.Write(*buffer)
		}
		next = to
		turn.Broadcast()
	})
	return err
}
