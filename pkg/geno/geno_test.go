package geno_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

func TestSelectSamples(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 600).Draw(t, "n")
		m := testkit.Genotypes(1, n, rapid.IntRange(1, 70).Draw(t, "loci"), 0.01)
		samples := rapid.SliceOfN(rapid.IntRange(0, n-1), 1, 200).Draw(t, "samples")
		picked := m.SelectSamples(samples)
		for j, calls := range picked.Calls {
			var want geno.Tally
			for to, from := range samples {
				want[m.Calls[j].State(from)]++
				if calls.State(to) != m.Calls[j].State(from) || calls.Hap1.Get(to) != m.Calls[j].Hap1.Get(from) {
					t.Fatalf("locus %d, sample %d changed", j, from)
				}
			}
			if calls.Tally(len(samples)) != want || (calls.Missing == nil) != (want[geno.Missing] == 0) {
				t.Fatalf("locus %d has the tally %v, want %v", j, calls.Tally(len(samples)), want)
			}
		}
	})
}

func TestNamesHaveATotalOrder(t *testing.T) {
	name := rapid.StringMatching(`[01a.9]{0,4}`)
	rapid.Check(t, func(t *rapid.T) {
		names := slices.SortedFunc(slices.Values(rapid.SliceOf(name).Draw(t, "names")), geno.CompareNames)
		for i, a := range names {
			for _, b := range names[i:] {
				if order := geno.CompareNames(a, b); order > 0 || (order == 0) != (a == b) || order != -geno.CompareNames(b, a) {
					t.Fatalf("%q and %q compare as %d", a, b, order)
				}
			}
		}
	})
}

func ExampleMatrix_Markers() {
	m := &geno.Matrix{
		Samples: []geno.Sample{{ID: "cow"}, {ID: "bull"}},
		Loci:    []geno.Locus{{ID: "b", Chrom: "10"}, {ID: "gene", Chrom: "2", Role: geno.QTL}, {ID: "a", Chrom: "2"}},
		Calls:   geno.NewCalls(3, 2),
	}
	m.Calls[2].SetState(0, 1)
	markers := m.Markers()
	for j, locus := range markers.Loci() {
		fmt.Println(locus.ID, markers.Calls()[j].Tally(markers.N()).Freq())
	}
	// Output:
	// a 0.25
	// b 0
}
