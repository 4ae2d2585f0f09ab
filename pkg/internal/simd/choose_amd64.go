//go:build !purego

package simd

import "golang.org/x/sys/cpu"

func accelerated() []kernels {
	x86 := cpu.X86
	if !x86.HasAVX2 || !x86.HasFMA || !x86.HasBMI2 {
		return nil
	}
	avx2 := kernels{
		name:       "avx2",
		mismatches: mismatchesAVX2,
		tabulate:   [2]tabulator{tabulate3AVX2, tabulate4AVX2},
		lookup:     lookupAVX2,
		scatter:    scatterAVX2,
		mulTile:    mulTileAVX2,
		add:        addAVX2,
		dots:       dotsAVX2,
		follow:     followAVX2,
		zip:        zipAVX2,
		unzip:      unzipAVX2,
		packCells:  packCellsAVX2,
		prefetch:   prefetch,
	}
	if !x86.HasAVX512F || !x86.HasAVX512BW || !x86.HasAVX512DQ || !x86.HasAVX512VL || !x86.HasAVX512VPOPCNTDQ {
		return []kernels{avx2}
	}
	// A kernel that is not named here runs as AVX2.
	avx512 := avx2
	avx512.name = "avx512"
	avx512.mismatches = mismatchesAVX512
	avx512.tabulate = [2]tabulator{tabulate3AVX512, tabulate4AVX512}
	avx512.lookup = lookupAVX512
	avx512.scatter = scatterAVX512
	avx512.mulTile = mulTileAVX512
	avx512.add = addAVX512
	avx512.dots = dotsAVX512
	avx512.follow = followAVX512
	return []kernels{avx512, avx2}
}
