package bayes

import (
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// packed holds the markers' states for some individuals, marker after marker.
// The padding is in the missing state, whose codes are zero.
type packed struct {
	slabs []simd.Slab
	width int
}

func (p packed) marker(j int) []simd.Slab { return p.slabs[j*p.width:][:p.width] }

// pack takes the given individuals out of n. Transposing twice both picks them and interleaves the two bits of their states.
func pack(calls []geno.Calls, n int, individuals []int) packed {
	const run = 256 // markers
	p := packed{memory.Large[simd.Slab](len(calls) * slabs(len(individuals))), slabs(len(individuals))}
	if p.width == 0 {
		return p
	}
	padding := make(geno.Bits, geno.Words(run))
	for w := range padding {
		padding[w] = ^uint64(0)
	}
	parallel.Workers((len(calls)+run-1)/run, func() func(int) {
		byMarker, packedRows := geno.NewBits(2*run, n), geno.NewBits(run, 2*simd.SlabSize*p.width)
		byIndividual := [2][]geno.Bits{geno.NewBits(n, run), geno.NewBits(n, run)}
		bits := make([]geno.Bits, 2*simd.SlabSize*p.width)
		for slot := range simd.SlabSize * p.width {
			slab, field, word := slot/simd.SlabSize, slot%simd.SlabSize/16, slot%16
			for digit := range 2 {
				at := &bits[2*(slab*simd.SlabSize+16*word+field)+digit]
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
			geno.TransposeTo(packedRows, bits)
			for j := range part {
				out := p.marker(job*run + j)
				for w, pair := range packedRows[j] {
					out[w/8][w%8*2], out[w/8][w%8*2+1] = uint32(pair), uint32(pair>>32)
				}
			}
		}
	})
	return p
}
