package simd

// TileSize is the side of the squares in which dense matrices are multiplied.
const TileSize = 24

// TileRow is one row of a tile.
type TileRow [TileSize]float64

// Tile is a square of a dense matrix.
type Tile [TileSize]TileRow

// MulTile sets c += alpha * a'b.
func MulTile(c *Tile, a, b []TileRow, alpha float64) {
	const run = 72 // rows of a and b that stay in the first-level cache together
	for k := 0; k < len(a); k += run {
		end := min(k+run, len(a))
		active.mulTile(c, a[k:end], b[k:end], alpha)
	}
}

func mulTileGo(c *Tile, a, b []TileRow, alpha float64) {
	b = b[:len(a)]
	for i := 0; i < TileSize-1; i += 2 {
		for j := 0; j < TileSize-3; j += 4 {
			var s00, s01, s02, s03, s10, s11, s12, s13 float64
			for k := range a {
				x, y, row := a[k][i], a[k][i+1], &b[k]
				s00, s10 = s00+x*row[j], s10+y*row[j]
				s01, s11 = s01+x*row[j+1], s11+y*row[j+1]
				s02, s12 = s02+x*row[j+2], s12+y*row[j+2]
				s03, s13 = s03+x*row[j+3], s13+y*row[j+3]
			}
			for r, sums := range [2][4]float64{{s00, s01, s02, s03}, {s10, s11, s12, s13}} {
				for col, sum := range sums {
					c[i+r][j+col] += alpha * sum
				}
			}
		}
	}
}
