// Package gcta reads and writes GCTA's relationship matrices: .grm.bin, .grm.N.bin and .grm.id.
// The two binary files hold a lower triangle, by rows, as little-endian float32.
package gcta

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/memory"
)

const (
	entryBytes  = 4
	bufferBytes = 256 << 10
)

// Read returns the individuals and the matrix of a .grm.bin and its .grm.id. As in a PLINK
// fileset, individuals go by their own IDs, or all by FID_IID if one of those repeats.
func Read(bin, ids io.Reader) ([]string, *grm.Matrix, error) {
	names, err := readIDs(ids)
	if err != nil {
		return nil, nil, fmt.Errorf(".grm.id %w", err)
	}
	n := float64(len(names))
	if err := memory.Check(entryBytes*n*(n+1)/2, fmt.Sprintf("relationships of %d individuals", len(names))); err != nil {
		return nil, nil, err
	}
	m, err := readTriangle(bufio.NewReaderSize(bin, bufferBytes), names)
	if err != nil {
		return nil, nil, fmt.Errorf(".grm.bin %w", err)
	}
	return names, m, nil
}

func readTriangle(in io.Reader, names []string) (*grm.Matrix, error) {
	wrongSize := func(how string) error {
		return fmt.Errorf("is too %s for the %d individuals of the .grm.id; give two whole files from one run", how, len(names))
	}
	m, buffer := grm.NewMatrix(len(names)), make([]byte, entryBytes*len(names))
	for i := range names {
		row := m.Lower(i)
		if _, err := io.ReadFull(in, buffer[:entryBytes*len(row)]); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, wrongSize("short")
		} else if err != nil {
			return nil, err
		}
		for k := range row {
			row[k] = math.Float32frombits(binary.LittleEndian.Uint32(buffer[entryBytes*k:]))
			if !(math.Abs(float64(row[k])) <= math.MaxFloat32) {
				return nil, fmt.Errorf("holds %v for %.40q and %.40q; drop individuals without calls and compute it again", row[k], names[i], names[k])
			}
		}
	}
	switch _, err := io.ReadFull(in, buffer[:1]); {
	case err == nil:
		return nil, wrongSize("long")
	case !errors.Is(err, io.EOF):
		return nil, err
	}
	return m, nil
}

// Write writes a matrix, the number of markers behind each entry, and the individuals,
// each as a family of its own. A number of markers that is not known is written as 0.
func Write(bin, counts, ids io.Writer, names []string, m *grm.Matrix) error {
	if len(names) != m.N() {
		return fmt.Errorf("there are %d IDs for a matrix of %d individuals", len(names), m.N())
	}
	if err := writeIDs(ids, names); err != nil {
		return fmt.Errorf(".grm.id %w", err)
	}
	// Both files advance together, since a deferred matrix holds only some rows at a time.
	files, markers := [2]*bufio.Writer{bufio.NewWriterSize(bin, bufferBytes), bufio.NewWriterSize(counts, bufferBytes)}, slices.Repeat([]float32{float32(m.Markers)}, m.N())
	var buffer []byte
	for i := range m.N() {
		rows := [2][]float32{m.Lower(i), markers[:i+1]}
		if m.Shared != nil {
			rows[1] = m.Shared.Lower(i)
		}
		for f, row := range rows {
			buffer = buffer[:0]
			for _, value := range row {
				buffer = binary.LittleEndian.AppendUint32(buffer, math.Float32bits(value))
			}
			if _, err := files[f].Write(buffer); err != nil {
				return err
			}
		}
	}
	return errors.Join(files[0].Flush(), files[1].Flush())
}
