package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/format/bgzf"
	"github.com/gsim/gsim/pkg/format/dosage"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

// StandardInput is the Source of tables read from the path "-".
const StandardInput = "standard input"

// Options guide reading. The zero value suits most files.
type Options struct {
	// ID names the column of IDs in records, if it has no usual name.
	ID string
	// Trait names a column that makes a table phenotypes, whatever else it looks like.
	Trait string
	// BareValues takes a table of IDs and one other column, not named y, for predictions.
	BareValues bool
	// NeedGenotypes says that the caller will call SupplyGenotypes, so a small table may yet be dosages.
	NeedGenotypes bool
	// Dosages, if any of it is set, makes a table without metadata a dosage table.
	Dosages dosage.Options
	// Skip lists bulky kinds whose bodies are not wanted. Their tables come with metadata alone.
	Skip   []Kind
	Report progress.Reporter
}

func (o Options) skips(kind Kind) bool { return slices.Contains(o.Skip, kind) }

// Read returns the tables in a file of any known format, or on standard input for the path "-".
func Read(path string, o Options) (tables []*Table, err error) {
	err = Scan(path, o, func(t *Table) error {
		tables = append(tables, t)
		return t.Load(o.Report)
	})
	return tables, err
}

// Scan calls use with each table of a file. During the call, genotypes can be
// either loaded or written out, which then takes one block of memory at a time.
func Scan(path string, o Options, use func(*Table) error) error {
	var fromUse error
	err := withInput(path, o, func(in *input) error {
		return formatOfInput(in).read(in, func(t *Table) error {
			t.Source = in.name
			if t.blocks != nil {
				t.blocks = sourced{t.blocks, t}
			}
			fromUse = use(t)
			return fromUse
		})
	})
	if fromUse != nil {
		return fromUse
	}
	return err
}

// ReadFrame reads a text or Arrow table that is of no particular kind, such as a list of frequencies.
func ReadFrame(path string) (f *frame.Frame, err error) {
	err = withInput(path, Options{}, func(in *input) error {
		f, err = readAnyFrame(in)
		return err
	})
	return f, err
}

// Load reads the genotypes of a table from Scan into memory. Other tables are there already.
func (t *Table) Load(report progress.Reporter) (err error) {
	if t.blocks == nil {
		return nil
	}
	if t.Genotypes, err = geno.ReadAll(t.blocks); err != nil {
		if !errors.As(err, new(sourceError)) {
			return t.Fault(err)
		}
		return err
	}
	t.blocks = nil
	if count, example := t.Genotypes.RepeatedLoci(); count > 0 {
		report.Notef("%s: %d markers repeat an earlier ID, such as %q; all are kept", t.Source, count, example)
	}
	return nil
}

// sourced names the input in the errors of its blocks.
type sourced struct {
	blocks geno.Reader
	table  *Table
}

type sourceError struct{ error }

func (s sourced) Read() (*geno.Matrix, error) {
	block, err := s.blocks.Read()
	if err != nil && !errors.Is(err, io.EOF) && !errors.As(err, new(sourceError)) {
		return nil, sourceError{s.table.Fault(err)}
	}
	return block, err
}

// input is an open file or pipe, already decompressed.
type input struct {
	Options
	*bufio.Reader
	name    string
	head    []byte            // its first bytes
	file    *io.SectionReader // the same bytes, if they can be read in any order
	closers []io.Closer
}

const (
	bufferSize = 1 << 16
	headSize   = 4096
)

// withInput opens a path for read, and puts its name before any error.
func withInput(path string, o Options, read func(*input) error) error {
	in := &input{Options: o, name: path}
	if path == "-" {
		in.name = StandardInput
	}
	in.Report.OnNote = func(line string) { o.Report.Notef("%s: %s", in.name, line) }
	defer func() {
		for _, closer := range slices.Backward(in.closers) {
			closer.Close()
		}
	}()
	err := in.open(path)
	if err == nil {
		err = read(in)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", in.name, err)
	}
	return nil
}

func (in *input) open(path string) (err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = in.openFile(path); err != nil {
			if _, statErr := os.Stat(path + ".bed"); statErr == nil {
				return fmt.Errorf("%w; for a PLINK fileset, give %s.bed", err, path)
			}
			return err
		}
	}
	var source io.Reader = file
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		start, _ := file.Seek(0, io.SeekCurrent)
		in.file = io.NewSectionReader(file, start, info.Size()-start)
		task := in.Report.Start("reading "+info.Name(), int(in.file.Size()))
		watched := watchedReader{file, task}
		source, in.closers = watched, append(in.closers, watched)
	}
	if err := in.start(source); err != nil || !bytes.HasPrefix(in.head, []byte{0x1f, 0x8b}) {
		return err
	}
	inflated, err := bgzf.NewReader(in.Reader)
	if err != nil {
		return err
	}
	in.file, in.closers = nil, append(in.closers, inflated)
	return in.start(inflated)
}

func (in *input) start(source io.Reader) error {
	in.Reader = bufio.NewReaderSize(source, bufferSize)
	head, err := in.Peek(headSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return plain(err)
	case len(head) == 0 && in.name == StandardInput:
		return errors.New("it is empty; an earlier stage failed, or wrote its table to a file with -o")
	case len(head) == 0:
		return errors.New("the file is empty")
	}
	in.head = bytes.Clone(head)
	return nil
}

func (in *input) openFile(path string) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, plain(err)
	}
	in.closers = append(in.closers, file)
	return file, nil
}

// sibling opens the file whose name has another ending in place of the input's own.
func (in *input) sibling(own, other string) (io.Reader, error) {
	stem, named := strings.CutSuffix(strings.TrimSuffix(in.name, ".gz"), own)
	if !named {
		return nil, fmt.Errorf("this format needs its %s beside it; give the path of a file that ends in %s", other, own)
	}
	file, err := in.openFile(stem + other)
	if err != nil {
		return nil, fmt.Errorf("it needs %s beside it: %w", stem+other, err)
	}
	return file, nil
}

// plain strips the operation and path from a system error, since messages start with the user's own path.
func plain(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

type watchedReader struct {
	io.Reader
	task progress.Task
}

func (w watchedReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	w.task.Advance(n)
	return n, err
}

func (w watchedReader) Close() error {
	w.task.Done()
	return nil
}
