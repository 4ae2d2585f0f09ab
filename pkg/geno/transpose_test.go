package geno_test

import (
	"slices"
	"testing"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

func TestTranspose(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {63, 65}, {64, 128}, {601, 530}} {
		var rows []geno.Bits
		for _, calls := range testkit.Genotypes(1, size[0], size[1], 0).Calls {
			rows = append(rows, calls.Hap1)
		}
		want := geno.NewBits(size[0], size[1])
		for r, row := range rows {
			for i := range want {
				if row.Get(i) == 1 {
					want[i].Set(r)
				}
			}
		}
		if !slices.EqualFunc(geno.Transpose(rows, size[0]), want, slices.Equal) {
			t.Errorf("%v: wrong bits", size)
		}
	}
}
