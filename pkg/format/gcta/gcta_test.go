package gcta_test

import (
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/gsim/gsim/pkg/format/gcta"
	ft "github.com/gsim/gsim/pkg/format/internal/formattest"
	"github.com/gsim/gsim/pkg/format/plink"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
)

// pair is the triangle 1, 0.5, 2.
const pair = "\x00\x00\x80\x3f\x00\x00\x00\x3f\x00\x00\x00\x40"

func ExampleRead() {
	ids, m, _ := gcta.Read(strings.NewReader(pair), strings.NewReader("f a\nf b\n"))
	fmt.Println(ids, m.Lower(0), m.Lower(1))
	// Output: [a b] [1] [0.5 2]
}

func read(bin, ids string) ([]string, *grm.Matrix, error) {
	return gcta.Read(strings.NewReader(bin), strings.NewReader(ids))
}

func TestIDs(t *testing.T) {
	for ids, want := range map[string]string{
		"a\nb": "a b", "#IID\na\nb\n": "a b", "\ufeff#FID\tIID\r\nf\ta\r\n\r\nf\tb\r\n": "a b",
		"#FID IID SID\nf a 1\nf b 1\n": "a b", "#IID SID\na 1\nb 1\n": "a b", "f a\ng a\n": "f_a g_a",
	} {
		got, _, err := read(pair, ids)
		ft.Must(t, err)
		ft.Equal(t, got, strings.Fields(want))
	}
}

func TestBadInput(t *testing.T) {
	for words, files := range map[string][2]string{
		"too short for the 2":   {pair[:11], "a\nb\n"},
		"too long for the 2":    {pair + "\x00", "a\nb\n"},
		`NaN for "b" and "b"`:   {pair[:8] + "\x00\x00\xc0\x7f", "a\nb\n"},
		"+Inf":                  {pair[:8] + "\x00\x00\x80\x7f", "a\nb\n"},
		"lists no individuals":  {pair, "#IID\n"},
		"line 2: has 3 columns": {pair, "f a\nf b c\n"},
		`"f_a" repeat line 1`:   {pair, "f a\nf a\n"},
	} {
		_, _, err := read(files[0], files[1])
		ft.Refused(t, err, words)
	}
}

func TestWrite(t *testing.T) {
	names, m, err := read(pair, "a\nb\n")
	ft.Must(t, err)
	m.Markers = 2
	var bin, counts, ids strings.Builder
	ft.Must(t, gcta.Write(&bin, &counts, &ids, names, m))
	ft.Equal(t, []string{bin.String(), counts.String(), ids.String()}, []string{pair, strings.Repeat(pair[8:], 3), "a\ta\nb\tb\n"})
	for words, names := range map[string][]string{"white space": {"a", "b c"}, "both called": {"a", "a"}, "1 IDs": {"a"}} {
		ft.Refused(t, gcta.Write(io.Discard, io.Discard, io.Discard, names, m), words)
	}
}

func TestAgainstPlink2(t *testing.T) {
	genotypes, dir := testkit.Genotypes(1, 131, 500, 0.01), ft.NewDir(t)
	var bed, bim, fam, bin, counts strings.Builder
	ft.Must(t, ft.WriteAll(plink.NewBedWriter(&bed, &bim, &fam), genotypes, 500))
	dir.Put("in.bed", bed.String())
	dir.Put("in.bim", bim.String())
	dir.Put("in.fam", fam.String())
	dir.Run("plink2", "--bfile", "in", "--make-grm-bin", "id-header", "--out", "out")
	ids, want, err := read(dir.Get("out.grm.bin"), dir.Get("out.grm.id"))
	ft.Must(t, err)
	ft.Equal(t, ids, genotypes.IDs())

	r, err := grm.Compute(genotypes.Markers(), []grm.Kind{grm.Additive}, grm.Options{Coding: grm.GCTA}, progress.Reporter{})
	ft.Must(t, err)
	got := r.Matrices[grm.Additive]
	for i := range ids {
		for k := range ids {
			if !(math.Abs(got.At(i, k)-want.At(i, k)) < 1e-5) {
				t.Fatalf("entry %d, %d is %g, want %g", i, k, got.At(i, k), want.At(i, k))
			}
		}
	}
	ft.Must(t, gcta.Write(&bin, &counts, io.Discard, ids, got))
	if counts.String() != dir.Get("out.grm.N.bin") {
		t.Error("the counts of markers differ")
	}
}
