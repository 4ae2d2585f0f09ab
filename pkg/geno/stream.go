package geno

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gsim/gsim/pkg/internal/parallel"
)

// Reader yields a matrix in blocks of consecutive loci, which share their samples.
// A block belongs to the caller, and is Phased unless one of its own calls is unphased.
// After the last block Read returns io.EOF.
type Reader interface {
	Read() (*Matrix, error)
}

// Writer takes a matrix in blocks of consecutive loci. Close flushes it, and
// leaves what it writes to open.
type Writer interface {
	Write(block *Matrix) error
	Close() error
}

// EachBlock calls use with every block that has loci. It is an error if there is none.
func EachBlock(r Reader, use func(block *Matrix) error) error {
	loci := 0
	for {
		block, err := r.Read()
		switch {
		case errors.Is(err, io.EOF) && loci == 0:
			return errors.New("holds no genotypes")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case len(block.Loci) == 0 || len(block.Samples) == 0:
			continue
		}
		if loci += len(block.Loci); loci > MaxLoci {
			return fmt.Errorf("more than %d loci, which is gsim's limit; thin them first", MaxLoci)
		}
		if err := use(block); err != nil {
			return err
		}
	}
}

// ReadAll joins a reader's blocks.
func ReadAll(r Reader) (*Matrix, error) {
	all := &Matrix{Phased: true}
	var loci [][]Locus
	var calls [][]Calls
	err := EachBlock(r, func(block *Matrix) error {
		all.Samples, all.Phased = block.Samples, all.Phased && block.Phased
		loci, calls = append(loci, block.Loci), append(calls, block.Calls)
		return nil
	})
	if err != nil {
		return nil, err
	}
	parallel.Do(func() { all.Loci = slices.Concat(loci...) }, func() { all.Calls = slices.Concat(calls...) })
	return all, nil
}
