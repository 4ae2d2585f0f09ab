// Package simd holds gsim's inner loops. Each kernel has a plain Go twin, which is its
// definition, and assembly versions that are chosen at start-up by what the CPU can do.
//
// GODEBUG=cpu.avx512f=off forces AVX2, and the build tag purego forces plain Go.
package simd

//go:generate go run -C _generate -tags purego . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg simd
//go:generate go run -C _generate -tags purego ./neon -out ../kernels_arm64.s -stubs ../kernels_arm64.go

// kernels is one instruction set's version of every kernel. The exported wrappers
// check the lengths that the assembly relies on.
type kernels struct {
	name       string
	mismatches func(counts *MismatchTile, rows, cols []AlleleWord)
	tabulate   [2]tabulator // for 3 and 4 states
	lookup     func(sums []Strip, tables *Tables, index []uint8, stride int)
	scatter    func(tables *Tables, rows []Strip, index []uint8, stride int)
	mulTile    func(c *Tile, a, b []TileRow, alpha float64)
	add        func(x []Floats, marker []Slab, values *Values)
	dots       func(x []Floats, marker []Slab, values *[2]Values) (first, second float32)
	prefetch   func(marker []Slab, slabs []int)
	follow     func(x []Floats, markers []Slab, steps []Step)
	zip, unzip func(even, odd []uint64, zipped []byte)
	packCells  func(cells *Cells) (first, second, dots, slashes uint64, ok bool)
}

var plain = kernels{
	name:       "go",
	mismatches: mismatchesGo,
	tabulate:   [2]tabulator{tabulateGo(3), tabulateGo(4)},
	lookup:     lookupGo,
	scatter:    scatterGo,
	mulTile:    mulTileGo,
	add:        addGo,
	dots:       dotsGo,
	follow:     followGo,
	zip:        zipGo,
	unzip:      unzipGo,
	packCells:  packCellsGo,
	prefetch:   func([]Slab, []int) {},
}

// available lists what this CPU can run, fastest first.
var available = append(accelerated(), plain)

var active = available[0]
