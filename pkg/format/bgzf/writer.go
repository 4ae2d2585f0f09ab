package bgzf

import (
	"io"
	"io/fs"

	"github.com/gsim/gsim/pkg/format/internal/ordered"
)

type writer struct {
	out   io.Writer
	batch []byte
	err   error
}

// NewWriter compresses to BGZF. The bytes depend on the text alone, not on how it is
// cut into writes or on the number of threads. Close ends the stream and leaves w open.
func NewWriter(w io.Writer) io.WriteCloser { return &writer{out: w} }

func (w *writer) Write(p []byte) (n int, err error) {
	const batchText = batchBlocks * blockText
	for n < len(p) && w.err == nil {
		taken := min(len(p)-n, batchText-len(w.batch))
		w.batch, n = append(w.batch, p[n:n+taken]...), n+taken
		if len(w.batch) == batchText {
			w.flush()
		}
	}
	return n, w.err
}

func (w *writer) flush() {
	w.err = ordered.Write(w.out, len(w.batch), blockText, func(out []byte, from, to int) []byte {
		return appendBlock(out, w.batch[from:to])
	})
	w.batch = w.batch[:0]
}

func (w *writer) Close() error {
	if w.err == nil {
		w.flush()
	}
	if w.err != nil {
		return w.err
	}
	w.err = fs.ErrClosed
	_, err := io.WriteString(w.out, endBlock)
	return err
}
