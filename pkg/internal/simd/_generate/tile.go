package main

import (
	. "github.com/mmcloughlin/avo/build"

	"github.com/gsim/gsim/pkg/internal/simd"
)

const (
	tileSize = simd.TileSize
	rowBytes = tileSize * 8
)

// mulTile covers the tile with patches three vectors wide, as high as the registers allow.
func (set isa) mulTile() {
	const width = 3
	height := set.bytes / 8
	set.function("mulTile", "func(c *Tile, a, b []TileRow, alpha float64)")
	c, a, b, depth := pointer("c"), slice("a"), slice("b"), length("a")
	repeat("down", times(tileSize/height), func() {
		patch, columns := cursor(c), cursor(b)
		repeat("across", times(rowBytes/(width*set.bytes)), func() {
			sums := set.zeros(height * width)
			left, right := cursor(a), cursor(columns)
			repeat("depth", depth, func() {
				row := set.load(right, width)
				for i := range height {
					factor := set.vec()
					VBROADCASTSD(left.Offset(8*i), factor)
					for v := range width {
						VFMADD231PD(row[v], factor, sums[i*width+v])
					}
				}
				advance(left, rowBytes)
				advance(right, rowBytes)
			})
			alpha := set.vec()
			VBROADCASTSD(address(Param("alpha")), alpha)
			for i := range height {
				for v := range width {
					VFMADD213PD(patch.Offset(i*rowBytes+v*set.bytes), alpha, sums[i*width+v])
				}
				set.store(sums[i*width:][:width], patch.Offset(i*rowBytes))
			}
			advance(patch, width*set.bytes)
			advance(columns, width*set.bytes)
		})
		advance(c, height*rowBytes)
		advance(a, height*8)
	})
	finish()
}
