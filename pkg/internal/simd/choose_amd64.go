//go:build !purego

package simd

import "golang.org/x/sys/cpu"

func accelerated() (sets []kernels) {
	x86 := cpu.X86
	if !x86.HasAVX2 || !x86.HasFMA || !x86.HasBMI2 {
		return nil
	}
	if x86.HasAVX512F && x86.HasAVX512BW && x86.HasAVX512DQ && x86.HasAVX512VL && x86.HasAVX512VPOPCNTDQ {
		sets = append(sets, kernels{
			name:       "avx512",
			mismatches: mismatchesAVX512,
			tabulate:   [2]tabulator{tabulate3AVX512, tabulate4AVX512},
			lookup:     lookupAVX512,
			scatter:    scatterAVX512,
			mulTile:    mulTileAVX512,
			add:        addAVX512,
			dots:       dotsAVX512,
			follow:     followAVX512,
			zip:        zipAVX2,
			unzip:      unzipAVX2,
			packCells:  packCellsAVX2,
			prefetch:   prefetch,
		})
	}
	return append(sets, kernels{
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
	})
}
