package coded

import (
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// Packed holds the markers' states for some individuals, marker after marker.
// The padding is in the missing state, whose codes are zero.
type Packed struct {
	Slabs []simd.Slab
	Width int // slabs of each marker
}

// Marker returns one marker's slabs.
func (p Packed) Marker(j int) []simd.Slab { return p.Slabs[j*p.Width:][:p.Width] }

// State returns an individual's state at a marker.
func (p Packed) State(j, i int) uint8 {
	slab, word, shift := simd.Place(i)
	return uint8(p.Slabs[j*p.Width+slab][word] >> shift & 3)
}

// Pack takes the given individuals out of n. Transposing twice both picks them and interleaves the two bits of their states.
func Pack(calls []geno.Calls, n int, individuals []int) Packed {
	const run = 256 // markers
	width := (len(individuals) + simd.SlabSize - 1) / simd.SlabSize
	p := Packed{memory.Large[simd.Slab](len(calls) * width), width}
	if p.Width == 0 {
		return p
	}
	padding := make(geno.Bits, geno.Words(run))
	for w := range padding {
		padding[w] = ^uint64(0)
	}
	parallel.Workers((len(calls)+run-1)/run, func() func(int) {
		byMarker, rows := geno.NewBits(2*run, n), geno.NewBits(run, 2*simd.SlabSize*p.Width)
		byIndividual := [2][]geno.Bits{geno.NewBits(n, run), geno.NewBits(n, run)}
		bits := make([]geno.Bits, 2*simd.SlabSize*p.Width)
		for slot := range simd.SlabSize * p.Width {
			slab, word, shift := simd.Place(slot)
			for digit := range 2 {
				at := &bits[2*slab*simd.SlabSize+int(32*word+shift)+digit]
				if *at = padding; slot < len(individuals) {
					*at = byIndividual[digit][individuals[slot]]
				}
			}
		}
		return func(job int) {
			part := calls[job*run : min((job+1)*run, len(calls))]
			for j := range part {
				for w := range byMarker[j] {
					byMarker[j][w], byMarker[run+j][w] = part[j].StateBits(w)
				}
			}
			geno.TransposeTo(byIndividual[0], byMarker[:run])
			geno.TransposeTo(byIndividual[1], byMarker[run:])
			geno.TransposeTo(rows, bits)
			for j := range part {
				out := p.Marker(job*run + j)
				for w, pair := range rows[j] {
					out[w/8][w%8*2], out[w/8][w%8*2+1] = uint32(pair), uint32(pair>>32)
				}
			}
		}
	})
	return p
}
