//go:build !purego

package simd

// Every arm64 CPU has NEON. A kernel that is not named here runs as plain Go.
func accelerated() []kernels {
	neon := plain
	neon.name = "neon"
	neon.mismatches = mismatchesNEON
	neon.tabulate = [2]tabulator{tabulate3NEON, tabulate4NEON}
	neon.lookup = lookupNEON
	neon.scatter = scatterNEON
	neon.mulTile = mulTileNEON
	neon.add = addNEON
	neon.dots = dotsNEON
	neon.follow = followNEON
	neon.prefetch = prefetchNEON
	return []kernels{neon}
}
