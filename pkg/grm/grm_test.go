package grm_test

import (
	"errors"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func both(m *geno.Matrix, o grm.Options) *grm.Relationships {
	return must(grm.Compute(m.Markers(), grm.Kinds, o, progress.Reporter{}))
}

func TestFormulas(t *testing.T) {
	for _, shape := range []struct {
		n, markers int
		missing    float64
	}{{67, 300, 0}, {67, 300, 0.05}, {5, 70_000, 0}} {
		m := testkit.Genotypes(1, shape.n, shape.markers, shape.missing)
		m.Calls[3] = geno.NewCalls(1, shape.n)[0] // monomorphic
		got, states := both(m, grm.Options{}), testkit.States(m)
		for i := range shape.n {
			k := i * 7 % shape.n
			var g, d, gDivisor, dDivisor float64
			for j, row := range states {
				p := m.Calls[j].Tally(shape.n).Freq()
				q := 1 - p
				z, w := [4]float64{-2 * p, q - p, 2 * q, 0}, [4]float64{-2 * p * p, 2 * p * q, -2 * q * q, 0}
				g, d = g+z[row[i]]*z[row[k]], d+w[row[i]]*w[row[k]]
				gDivisor, dDivisor = gDivisor+2*p*q, dDivisor+4*p*p*q*q
			}
			for kind, want := range map[grm.Kind]float64{grm.Additive: g / gDivisor, grm.Dominance: d / dDivisor} {
				if value := got.Matrices[kind].At(i, k); !(math.Abs(value-want) < 1e-5) {
					t.Fatalf("%+v: %s %d, %d is %g, want %g", shape, kind, i, k, value, want)
				}
			}
		}
	}
}

func TestMice(t *testing.T) {
	mice := must(table.Read(testkit.Reference(t, "data/mice/mice.bed"), table.Options{}))[0].Genotypes
	expected := must(table.ReadFrame(testkit.Reference(t, "expected/relationships.tsv")))
	got := both(mice, grm.Options{})
	for _, kind := range grm.Kinds {
		for row, want := range must(expected.Numbers(string(kind))) {
			i, k := slices.Index(got.IDs, expected.Texts("id1")[row]), slices.Index(got.IDs, expected.Texts("id2")[row])
			if value := got.Matrices[kind].At(i, k); !(math.Abs(value-want) < 1e-5) {
				t.Fatalf("%s, line %d: %g, want %g", kind, row+2, value, want)
			}
		}
	}
}

func TestStandardisedAgainstPlink(t *testing.T) {
	plink, prefix := testkit.Program(t, "plink2"), filepath.Join(t.TempDir(), "herd")
	m := testkit.Genotypes(2, 150, 400, 0.05)
	var out table.Output
	if err := errors.Join(out.Write(prefix+".bed", &table.Table{Kind: table.Genotypes, Genotypes: m}), out.Commit()); err != nil {
		t.Fatal(err)
	}
	if log, err := exec.Command(plink, "--bfile", prefix, "--make-grm-bin", "--out", prefix).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, log)
	}
	want := must(table.Read(prefix+".grm.bin", table.Options{}))[0].Relationships
	got := both(m, grm.Options{Coding: grm.GCTA})
	for i := range got.IDs {
		for k := range i + 1 {
			if a, b := got.Matrices[grm.Additive].At(i, k), want.Matrices[grm.Additive].At(i, k); got.IDs[i] != want.IDs[i] || !(math.Abs(a-b) < 1e-5) {
				t.Fatalf("entry %d, %d is %g, and plink2 has %g", i, k, a, b)
			}
		}
	}
}

func TestNOIAIsOrthogonalOutOfEquilibrium(t *testing.T) {
	tally := geno.Tally{50, 5, 20, 3}
	additive, _ := grm.NOIA.Codes(grm.Additive, tally, 0)
	dominance, _ := grm.NOIA.Codes(grm.Dominance, tally, 0)
	var a, d, ad float64
	for state, count := range tally {
		n := float64(count)
		a, d, ad = a+n*additive[state], d+n*dominance[state], ad+n*additive[state]*dominance[state]
	}
	if math.Abs(a)+math.Abs(d)+math.Abs(ad) > 1e-10 || math.Abs(dominance[1]-(dominance[0]+dominance[2])/2-1) > 1e-12 {
		t.Errorf("sums %g, %g and product %g of the codes %v and %v", a, d, ad, additive, dominance)
	}
	for kind, matrix := range both(testkit.Genotypes(3, 40, 200, 0.1), grm.Options{Coding: grm.NOIA}).Matrices {
		trace := 0.0
		for i := range 40 {
			trace += matrix.At(i, i)
		}
		if math.Abs(trace/40-1) > 1e-5 {
			t.Errorf("%s has the mean diagonal %g", kind, trace/40)
		}
	}
}

func TestOrderAndThreadsChangeNoBit(t *testing.T) {
	m, random := testkit.Genotypes(4, 130, 500, 0.003), rng.New(1).Rand()
	order := random.Perm(130)
	want := testkit.WithThreads(1, func() *grm.Relationships { return both(m, grm.Options{}) })
	got := testkit.WithThreads(3, func() *grm.Relationships {
		return both(m.SelectLoci(random.Perm(500)).SelectSamples(order), grm.Options{})
	})
	for _, kind := range grm.Kinds {
		for i := range order {
			if !slices.Equal(got.Matrices[kind].Lower(i), want.Matrices[kind].Select(order).Lower(i)) {
				t.Fatalf("%s differs in row %d", kind, i)
			}
		}
	}
}

func TestGivenFrequencies(t *testing.T) {
	m := testkit.Genotypes(5, 3, 2, 0)
	given := frame.New(frame.Texts("ID", []string{"m2", "m1"}), frame.Texts("ALT", []string{"A", "C"}), frame.Reals("ALT_FREQS", []float64{0.75, 0.5}))
	freqs := must(grm.AlignFrequencies(given, m.Loci))
	x, y := float64(m.Calls[0].State(0))-1, float64(m.Calls[1].State(0))-0.5
	got := must(grm.Compute(m.Markers(), grm.Kinds[:1], grm.Options{Frequencies: freqs}, progress.Reporter{})).Matrices[grm.Additive].At(0, 0)
	if want := (x*x + y*y) / (0.5 + 0.375); !slices.Equal(freqs, []float64{0.5, 0.25}) || math.Abs(got-want) > 1e-6 {
		t.Errorf("frequencies %v give %g, want %g", freqs, got, want)
	}
	if _, err := grm.AlignFrequencies(given.Take([]int{0}), m.Loci); err == nil || !strings.Contains(err.Error(), `"m1"`) {
		t.Errorf("an absent marker gives %v", err)
	}
}

func TestInbredLinesHaveNoDominance(t *testing.T) {
	m := testkit.Genotypes(6, 20, 30, 0)
	for j := range m.Calls {
		m.Calls[j].Hap2 = m.Calls[j].Hap1
	}
	if _, err := grm.Compute(m.Markers(), grm.Kinds, grm.Options{}, progress.Reporter{}); !errors.Is(err, grm.ErrNoHeterozygotes) {
		t.Errorf("got %v", err)
	}
}

func TestBuilderRefusesWhatIsNoCovariance(t *testing.T) {
	nan := float32(math.NaN())
	for want, rows := range map[string][][]float32{"symmetric": {{1, 0.5}, {0.2, 1}}, "missing": {{1, nan}, {0, 1}}, "square": {{1, 0}, {0}}} {
		var b grm.Builder
		if err := errors.Join(b.Add(rows[0]), b.Add(rows[1])); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v", rows, err)
		}
	}
}

func ExampleCompute() {
	m := &geno.Matrix{Samples: []geno.Sample{{ID: "a"}, {ID: "b"}}, Loci: []geno.Locus{{ID: "snp"}}, Calls: geno.NewCalls(1, 2)}
	m.Calls[0].SetState(1, 2)
	r, _ := grm.Compute(m.Markers(), []grm.Kind{grm.Additive}, grm.Options{}, progress.Reporter{})
	fmt.Println(r.Matrices[grm.Additive].Lower(1))
	// Output: [-2 2]
}
