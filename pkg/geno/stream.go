package geno

import (
	"errors"
	"fmt"
	"io"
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

// ReadAll joins a reader's blocks.
func ReadAll(r Reader) (*Matrix, error) {
	all := &Matrix{Phased: true}
	for {
		block, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if len(all.Loci)+len(block.Loci) > MaxLoci {
			return nil, fmt.Errorf("more than %d loci, which is gsim's limit; thin them first", MaxLoci)
		}
		all.Samples, all.Phased = block.Samples, all.Phased && block.Phased
		all.Loci, all.Calls = append(all.Loci, block.Loci...), append(all.Calls, block.Calls...)
	}
	if len(all.Loci) == 0 || len(all.Samples) == 0 {
		return nil, errors.New("holds no genotypes")
	}
	return all, nil
}
