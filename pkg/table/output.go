package table

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
)

// Output writes files that appear whole and together, or not at all. Until Commit they
// lie under hidden names beside their places. The zero value is ready for use.
type Output struct {
	mu        sync.Mutex // Discard may come from a signal
	files     []*pendingFile
	discarded bool
}

type pendingFile struct {
	*bufio.Writer
	file         *os.File
	path, hidden string // hidden is empty for a device or named pipe, which is written in place
}

// Write writes a table in the format that the path's ending names.
func (o *Output) Write(path string, t *Table) error {
	f, ending, err := formatOfOutput(path, t.Kind)
	if err != nil {
		return err
	}
	err = f.write(target{o, path[:len(path)-len(ending)], path[len(path)-len(ending):]}, t)
	if err != nil && !errors.As(err, new(sourceError)) {
		return fmt.Errorf("%s: %w", path, plain(err))
	}
	return err
}

// Create starts a file.
func (o *Output) Create(path string) (io.Writer, error) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	p := &pendingFile{path: path}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		// Opening a named pipe waits for its reader, so it must not hold the lock that Discard needs.
		if p.file, err = os.OpenFile(path, os.O_WRONLY, 0); err != nil {
			return nil, plain(err)
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.discarded {
		return nil, os.ErrClosed
	}
	if p.file == nil {
		p.hidden = filepath.Join(filepath.Dir(path), ".gsim-"+rand.Text())
		if p.file, err = os.OpenFile(p.hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
			return nil, plain(err)
		}
		if old != nil {
			err = p.file.Chmod(old.Mode().Perm())
		}
	}
	p.Writer, o.files = bufio.NewWriterSize(p.file, bufferSize), append(o.files, p)
	return p, plain(err)
}

// Commit puts the files in their places.
func (o *Output) Commit() error {
	for _, p := range o.files {
		if err := errors.Join(p.Flush(), p.file.Close()); err != nil {
			return fmt.Errorf("%s: %w", p.path, plain(err))
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for ; len(o.files) > 0; o.files = o.files[1:] {
		if p := o.files[0]; p.hidden != "" {
			if err := os.Rename(p.hidden, p.path); err != nil {
				return fmt.Errorf("%s: %w", p.path, errors.Unwrap(err))
			}
		}
	}
	return nil
}

// Discard removes the files that were not committed.
func (o *Output) Discard() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.discarded = true
	for _, p := range o.files {
		p.file.Close()
		if p.hidden != "" {
			os.Remove(p.hidden)
		}
	}
}

// target is where a format writes its file, and any others that belong with it.
type target struct {
	output       *Output
	stem, ending string
}

// create starts the main file, then one for each further ending.
func (t target) create(endings ...string) ([]io.Writer, error) {
	var files []io.Writer
	for _, ending := range append([]string{t.ending}, endings...) {
		file, err := t.output.Create(t.stem + ending)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// single adapts a writer of one file.
func single(write func(io.Writer, *Table) error) func(target, *Table) error {
	return func(to target, t *Table) error {
		files, err := to.create()
		if err != nil {
			return err
		}
		return write(files[0], t)
	}
}
