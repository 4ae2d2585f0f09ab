package coded

import (
	"slices"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/simd"
)

const (
	stripsPerWord = 64 / simd.StripWidth
	// chunkGroups are summed in float32 before they join the total, which bounds rounding error and memory.
	chunkGroups = 2048
	// bandRows have their sums in the second-level cache together.
	bandRows = 4096
)

// addWeighted is AddGram for any columns of so many states. For a strip of individuals and a group
// of markers, it tabulates the products of their values with every combination of genotypes.
// Each other individual then adds one row of that table to its sums.
func (t Triangle) addWeighted(scale float64, columns []Column, states int) {
	words := geno.Words(t.columns())
	c := newChunk(len(columns), states, words)
	for part := range slices.Chunk(columns, len(c.values)) {
		c.pack(part)
		parallel.Workers(words, func() func(int) {
			tables, buffer := new(simd.Tables), make([]simd.Strip, stripsPerWord*min(bandRows, t.To-t.From))
			return func(word int) {
				for first := t.firstRow(64 * word); first < t.To; first += bandRows {
					rows := min(bandRows, t.To-first)
					for s := range stripsPerWord {
						c.multiply(buffer[s*rows:][:rows], tables, word*stripsPerWord+s, first)
					}
					for i := range rows {
						out := t.Row(first + i)[64*word:]
						for s := 0; s < stripsPerWord && len(out) > 0; s++ {
							out = addStrip(out, scale, &buffer[s*rows+i])
						}
					}
				}
			}
		})
	}
}

// addStrip adds scale * sums to the start of out, and returns the rest.
func addStrip(out []float32, scale float64, sums *simd.Strip) []float32 {
	width := min(len(sums), len(out))
	for k, sum := range sums[:width] {
		out[k] += float32(scale * float64(sum))
	}
	return out[width:]
}

// chunk is a run of columns in the forms that the kernels read.
type chunk struct {
	states, words int
	batch         int          // columns that fill the tables once
	used          int          // columns, with the zeros that complete the last batch
	values        [][4]float32 // by column
	calls         []uint32     // by batch, strip and column
	index         []uint8      // by group and individual
	stride        int          // of index
}

func newChunk(columns, states, words int) *chunk {
	// An odd number of lines keeps the groups' indices out of one cache set.
	c := &chunk{states: states, words: words, batch: simd.Groups * simd.GroupSize(states), stride: 64 * (words | 1)}
	batches := min(chunkGroups/simd.Groups, (columns+c.batch-1)/c.batch)
	c.values = make([][4]float32, batches*c.batch)
	c.calls = make([]uint32, len(c.values)*words*stripsPerWord)
	c.index = make([]uint8, batches*simd.Groups*c.stride)
	return c
}

func (c *chunk) pack(columns []Column) {
	size := simd.GroupSize(c.states)
	c.used = (len(columns) + c.batch - 1) / c.batch * c.batch
	clear(c.values)
	parallel.Ranges(len(columns), c.batch, func(from, to int) {
		for j := from; j < to; j += size {
			group(columns[j:min(j+size, to)]).index(c.index[j/size*c.stride:][:64*c.words])
		}
		for j := from; j < to; j++ {
			for state, value := range columns[j].Values {
				c.values[j][state] = float32(value)
			}
			calls := c.calls[from*c.words*stripsPerWord+j-from:]
			for w := range c.words {
				low, high := columns[j].Calls.StateBits(w)
				for s := range stripsPerWord {
					calls[(w*stripsPerWord+s)*c.batch] = interleave(uint16(low), uint16(high))
					low, high = low>>simd.StripWidth, high>>simd.StripWidth
				}
			}
		}
	})
}

// interleave puts the bits of low in the even places and those of high in the odd ones.
func interleave(low, high uint16) uint32 {
	x := uint64(low) | uint64(high)<<32
	x = (x | x<<8) & 0x00ff00ff00ff00ff
	x = (x | x<<4) & 0x0f0f0f0f0f0f0f0f
	x = (x | x<<2) & 0x3333333333333333
	x = (x | x<<1) & 0x5555555555555555
	return uint32(x | x>>31)
}

// multiply sets sums to the products of a strip with the individuals from first on.
func (c *chunk) multiply(sums []simd.Strip, tables *simd.Tables, strip, first int) {
	clear(sums)
	for j, g := 0, 0; j < c.used; j, g = j+c.batch, g+simd.Groups {
		simd.Tabulate(tables, c.values[j:], c.calls[j*c.words*stripsPerWord+strip*c.batch:], c.states)
		simd.Lookup(sums, tables, c.index[g*c.stride+first:], c.stride)
	}
}
