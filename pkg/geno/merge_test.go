package geno_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
)

func TestMergeAlignsMarkersAndAlleles(t *testing.T) {
	const n = 150
	whole := testkit.Genotypes(1, n, 3, 0.1)
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	for _, cut := range []int{1, 63, 64, 100} {
		a, b := whole.SelectSamples(all[:cut]), whole.SelectSamples(all[cut:]).SelectLoci([]int{2, 0, 1})
		swapped := geno.NewCalls(1, n-cut)[0]
		for i := range n - cut {
			swapped.SetState(i, []int{2, 1, 0, geno.Missing}[b.Calls[0].State(i)])
		}
		b.Calls[0], b.Loci[0].Ref, b.Loci[0].Alt = swapped, b.Loci[0].Alt, b.Loci[0].Ref
		got, err := geno.Merge(a, b, progress.Reporter{})
		if err != nil || !slices.Equal(got.Loci, whole.Loci) || !reflect.DeepEqual(testkit.States(got), testkit.States(whole)) {
			t.Fatalf("cut at %d: the parts do not give the whole (%v)", cut, err)
		}
		b.Loci[1].Alt = "TT"
		if _, err := geno.Merge(a, b, progress.Reporter{}); err == nil || !strings.Contains(err.Error(), "alleles") {
			t.Errorf("other alleles gave %v", err)
		}
	}
}
