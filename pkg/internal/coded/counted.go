package coded

import (
	"math/bits"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// addCounted is AddGram for columns z = x + c, with x in {-1, 0, 1} and c the heterozygote's value:
//
//	z_i·z_k = x_i·x_k + x_i·c + x_k·c + c·c
//	x_i·x_k = (homozygous markers of i) - (alleles of k that differ from i's there)
//
// The only work that grows with n² is counting bits.
func (t Triangle) addCounted(scale float64, columns []Column, n int) {
	blocks, words := make([][]simd.AlleleWord, (t.columns()+simd.Block-1)/simd.Block), geno.Words(len(columns))
	all := memory.Large[simd.AlleleWord](len(blocks) * words)
	for b := range blocks {
		blocks[b] = all[b*words:][:words]
	}
	packAlleles(blocks, columns)
	t.addMismatches(scale, blocks, offsets(columns, n), len(columns))
}

// offsets returns each individual's x·c + c·c/2.
func offsets(columns []Column, n int) []float64 {
	return Sum(len(columns), func(j int) Column {
		c := columns[j].Values[1]
		return Column{columns[j].Calls, [4]float64{c*c/2 - c, c * c / 2, c*c/2 + c}}
	}, n)
}

// packAlleles turns the columns into words of 64 markers for each block of individuals.
func packAlleles(blocks [][]simd.AlleleWord, columns []Column) {
	parallel.Ranges(geno.Words(len(columns)), 4, func(from, to int) {
		var square [64]uint64
		for w := from; w < to; w++ {
			markers := columns[64*w : min(64*w+64, len(columns))]
			for b := 0; b < len(blocks); b += 2 {
				for plane := range 2 {
					clear(square[len(markers):])
					for j := range markers {
						square[j] = markers[j].Calls.Hap(plane)[b/2]
					}
					geno.Transpose64(&square)
					for half, block := range blocks[b:min(b+2, len(blocks))] {
						copy(block[w][plane][:], square[half*simd.Block:])
					}
				}
			}
		}
	})
}

// addMismatches works through squares of blocks, a run of words at a time, so that operands stay in cache.
func (t Triangle) addMismatches(scale float64, blocks [][]simd.AlleleWord, offset []float64, markers int) {
	const side, run = 6, 32
	type square struct{ row, col int }
	var squares []square
	endRow := (t.To + simd.Block - 1) / simd.Block
	for row := t.From / simd.Block; row < endRow; row += side {
		for col := 0; col < len(blocks) && t.firstRow(col*simd.Block) < (row+side)*simd.Block; col += side {
			squares = append(squares, square{row, col})
		}
	}
	homozygous := countHomozygous(blocks, markers)
	parallel.Workers(len(squares), func() func(int) {
		counts := new([side][side]simd.MismatchTile)
		return func(s int) {
			first := squares[s]
			eachPair := func(do func(row, col int, counts *simd.MismatchTile)) {
				for col := first.col; col < min(first.col+side, len(blocks)); col++ {
					for row := max(first.row, t.firstRow(col*simd.Block)/simd.Block); row < min(first.row+side, endRow); row++ {
						do(row, col, &counts[row-first.row][col-first.col])
					}
				}
			}
			clear(counts[:])
			for w := 0; w < len(blocks[0]); w += run {
				eachPair(func(row, col int, counts *simd.MismatchTile) {
					simd.Mismatches(counts, blocks[row][w:min(w+run, len(blocks[0]))], blocks[col][w:])
				})
			}
			eachPair(func(row, col int, counts *simd.MismatchTile) {
				for i := max(row*simd.Block, t.From); i < min((row+1)*simd.Block, t.To); i++ {
					out := t.Row(i)[col*simd.Block:]
					out = out[:min(simd.Block, len(out))]
					mismatches, others := counts[i%simd.Block][:len(out)], offset[col*simd.Block:][:len(out)]
					most, own := homozygous[i], offset[i]
					for k := range out {
						out[k] += float32(scale * (float64(most-int(mismatches[k])) + (own + others[k])))
					}
				}
			})
		}
	})
}

func countHomozygous(blocks [][]simd.AlleleWord, markers int) []int {
	counts := make([]int, len(blocks)*simd.Block)
	parallel.For(len(blocks), func(b int) {
		var heterozygous [simd.Block]int
		for w := range blocks[b] {
			word := &blocks[b][w]
			for i := range heterozygous {
				heterozygous[i] += bits.OnesCount64(word[0][i] ^ word[1][i])
			}
		}
		for i, count := range heterozygous {
			counts[b*simd.Block+i] = markers - count
		}
	})
	return counts
}
