package main

import "github.com/gsim/gsim/pkg/internal/simd"

// mulTile covers the tile with patches of 24 vectors, which leaves seven registers for the operands.
func mulTile() {
	const height, width, rowBytes = 6, 4, simd.TileSize * 8
	function("mulTile", "(c *Tile, a []TileRow, b []TileRow, alpha float64)", func() {
		c, a, alpha, factors, row := argument("c"), slice("a"), vector(), vectors(height/2), vectors(width)
		emit("FMOVD", param("alpha"), alpha.f())
		repeat("down", imm(simd.TileSize/height), func() {
			patch, columns := hold(c), slice("b")
			repeat("across", imm(rowBytes/(width*vecBytes)), func() {
				sums, left, right := zeros(height*width), hold(a), hold(columns)
				repeat("depth", param("a_len"), func() {
					load(left, 0, factors...)
					load(right, 0, row...)
					for s, sum := range sums {
						i := s / width
						encode(fmlaLane(i%2), factors[i/2], row[s%width], sum)
					}
					advance(left, rowBytes)
					advance(right, rowBytes)
				})
				for i := range height {
					load(patch, i*rowBytes, row...)
					for v := range row {
						encode(fmlaLane(0), alpha, sums[i*width+v], row[v])
					}
					store(patch, i*rowBytes, row...)
				}
				advance(patch, width*vecBytes)
				advance(columns, width*vecBytes)
			})
			advance(c, height*rowBytes)
			advance(a, height*8)
		})
	})
}
