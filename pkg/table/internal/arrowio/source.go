// Package arrowio reads and writes both forms of Arrow IPC, and converts between arrays and frames.
// The Arrow library trusts its input, so every message is checked before the library sees it.
package arrowio

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/ipc"
)

// IsArrow says whether input that begins with head is in either IPC form.
// Input that stops inside the stream form's first marker counts, so that it is reported as cut short.
func IsArrow(head []byte) bool {
	return bytes.HasPrefix(head, ipc.Magic) ||
		len(head) > 0 && strings.HasPrefix(continuation, string(head[:min(len(head), len(continuation))]))
}

// form is the stream form or the file form.
type form interface {
	// begin returns the next table's schema message, or io.EOF.
	begin() (*message, error)
	// next returns the table's next message, or io.EOF. The one before is overwritten.
	next() (*message, error)
}

// Source yields the tables of one input: one for the file form, one or more streams back to back otherwise.
type Source struct {
	form  form
	pool  pool
	table *Table
	err   error
}

// NewSource reads r. file is the same input as a seekable regular file,
// or nil for a pipe, from which the file form is buffered whole.
func NewSource(r *bufio.Reader, file *io.SectionReader) *Source {
	if head, _ := r.Peek(len(ipc.Magic)); bytes.Equal(head, ipc.Magic) {
		return &Source{form: &fileForm{pipe: r, file: file}}
	}
	stream := &streamForm{input: input{r: r}}
	if file != nil {
		stream.size = file.Size()
	}
	return &Source{form: stream}
}

// Next drains what is left of the previous table and returns the next, or io.EOF after the last.
func (s *Source) Next() (*Table, error) {
	if s.err == nil {
		s.table, s.err = s.open()
	}
	return s.table, s.err
}

func (s *Source) open() (_ *Table, err error) {
	defer Catch(&err)
	if s.table != nil {
		for err == nil {
			_, err = s.table.Read()
		}
		if !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	schema, err := s.form.begin()
	if err != nil {
		return nil, err
	}
	t := &Table{feed: feed{form: s.form, pool: &s.pool, schema: schema}}
	if t.reader, err = ipc.NewReaderFromMessageReader(&t.feed, ipc.WithAllocator(&s.pool)); err != nil {
		return nil, t.feed.explain(err)
	}
	t.Schema = t.reader.Schema()
	return t, nil
}

// Table is a schema and the batches that follow it.
type Table struct {
	Schema *arrow.Schema
	reader *ipc.Reader
	feed   feed
	err    error
}

// Read returns the next batch, or io.EOF at the end. The batch's memory is reused by the next Read.
func (t *Table) Read() (arrow.Record, error) {
	if t.err != nil {
		return nil, t.err
	}
	record, err := t.reader.Read()
	if err == nil {
		err = checkRecord(record)
	}
	if err != nil {
		t.err = t.feed.explain(err)
		return nil, t.err
	}
	return record, nil
}

// feed is the ipc.MessageReader that hands the library one table's messages, once they are checked.
type feed struct {
	form         form
	pool         *pool
	schema       *message // until it is handed over
	dictionaries int      // those due before the first batch
	views        views
	offset       int64 // of the latest message
	err          error
}

func (f *feed) Retain()  {}
func (f *feed) Release() {}

func (f *feed) Message() (*ipc.Message, error) {
	m, first := f.schema, f.schema != nil
	f.schema = nil
	if !first {
		if m, f.err = f.form.next(); f.err != nil {
			return nil, f.err
		}
	}
	f.offset = m.offset
	if err := f.check(m, first); err != nil {
		return nil, err
	}
	return m.forLibrary(), nil
}

func (f *feed) check(m *message, first bool) (err error) {
	defer Catch(&err)
	header, views := root(m.meta).child(messageHeader), f.views.batch
	switch {
	case first && m.kind == ipc.MessageSchema:
		f.views = checkSchema(header)
		f.dictionaries = len(f.views.dictionaries)
		return nil
	case !first && m.kind == ipc.MessageDictionaryBatch:
		f.dictionaries--
		views = f.views.dictionaries[header.GetInt64Slot(slot(dictionaryID), 0)]
		header = header.child(dictionaryData)
	case first || m.kind != ipc.MessageRecordBatch || f.dictionaries > 0:
		return fmt.Errorf("a message of type %v is out of place", m.kind)
	}
	size := checkBatch(header, m.body, views)
	f.pool.justified += size
	return checkMemory(size)
}

// explain words an error from the library, which may stem from one of the form's own.
func (f *feed) explain(err error) error {
	if f.err != nil && (!errors.Is(f.err, io.EOF) || errors.Is(err, io.EOF)) {
		return f.err
	}
	return damaged(f.offset, err)
}
