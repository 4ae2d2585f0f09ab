package arrowio

import "math/bits"

// pool is an allocator that recycles, as the library copies every buffer of every batch.
// It does not clear memory, since the reader fills all that it asks for.
type pool struct {
	free      map[int][][]byte // by capacity
	justified int64            // the checked size of all batches so far, which joined dictionaries cannot exceed
}

// sizeClass rounds up to three significant bits, so that batches of about one size share buffers.
func sizeClass(size int) int {
	step := 1 << max(bits.Len(uint(size))-3, 6)
	return (size + step - 1) / step * step
}

func (p *pool) Allocate(size int) []byte {
	require(within(0, int64(size), p.justified+maxEmptyRows), "a buffer is larger than the input allows")
	class := sizeClass(size)
	if free := p.free[class]; len(free) > 0 {
		p.free[class] = free[:len(free)-1]
		return free[len(free)-1][:size]
	}
	return make([]byte, size, class)
}

func (p *pool) Reallocate(size int, old []byte) []byte {
	buffer := p.Allocate(size)
	copy(buffer, old)
	p.Free(old)
	return buffer
}

func (p *pool) Free(buffer []byte) {
	if p.free == nil {
		p.free = map[int][][]byte{}
	}
	if cap(buffer) > 0 {
		p.free[cap(buffer)] = append(p.free[cap(buffer)], buffer)
	}
}
