package geno

import "io"

// Blocks returns the matrix in blocks of a few megabytes.
func (m *Matrix) Blocks() Reader {
	const blockBytes = 4 << 20
	rest := *m
	return ReaderFunc(func() (*Matrix, error) {
		size := min(len(rest.Loci), max(1, blockBytes/(64+3*len(rest.Samples)/8)))
		if size == 0 {
			return nil, io.EOF
		}
		block := rest
		block.Loci, rest.Loci = rest.Loci[:size], rest.Loci[size:]
		block.Calls, rest.Calls = rest.Calls[:size], rest.Calls[size:]
		return &block, nil
	})
}

// ReadAhead reads the next block while the caller uses the last. Once stop has returned, r is left alone.
func ReadAhead(r Reader) (ahead Reader, stop func()) {
	blocks, stopped := make(chan *Matrix), make(chan struct{})
	var last error
	go func() {
		defer close(blocks)
		for {
			var block *Matrix
			if block, last = r.Read(); last != nil {
				return
			}
			select {
			case blocks <- block:
			case <-stopped:
				return
			}
		}
	}()
	read := func() (*Matrix, error) {
		if block, open := <-blocks; open {
			return block, nil
		}
		return nil, last
	}
	return ReaderFunc(read), func() {
		close(stopped)
		for open := true; open; {
			_, open = <-blocks
		}
	}
}

// TransposeCalls turns rows of n calls each into n rows: loci into samples, or samples into loci.
func TransposeCalls(rows []Calls, n int) []Calls {
	var hap1, hap2, missing []Bits
	complete := true
	for _, row := range rows {
		hap1, hap2, missing = append(hap1, row.Hap1), append(hap2, row.Hap2), append(missing, row.Missing)
		complete = complete && row.Missing == nil
	}
	hap1, hap2 = Transpose(hap1, n), Transpose(hap2, n)
	if !complete {
		missing = Transpose(missing, n)
	}
	out := make([]Calls, n)
	for i := range out {
		if out[i] = (Calls{Hap1: hap1[i], Hap2: hap2[i]}); !complete {
			out[i].SetMissing(missing[i])
		}
	}
	return out
}
