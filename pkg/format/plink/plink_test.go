package plink_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	ft "github.com/gsim/gsim/pkg/format/internal/formattest"
	"github.com/gsim/gsim/pkg/format/plink"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
)

func ExampleNewBedReader() {
	bed := strings.NewReader("\x6c\x1b\x01\x38")
	bim := strings.NewReader("1 rs1 0 100 G A\n")
	fam := strings.NewReader("f a 0 0 1 -9\nf b 0 0 2 -9\nf c a b 2 -9\n")
	r, _ := plink.NewBedReader(bed, bim, fam, progress.Reporter{})
	m, _ := geno.ReadAll(r)
	for i, id := range m.IDs() {
		fmt.Println(id, m.Calls[0].State(i), m.Loci[0].Alt)
	}
	// Output:
	// a 2 G
	// b 1 G
	// c 0 G
}

type files struct{ bed, bim, fam string }

var small = files{
	bed: "\x6c\x1b\x01\xe4\x02\xff\x01",
	bim: "23\trs1\t0.5\t100\tG\tA\nchr1A\trs2\t0\t200\t.\tTT\n",
	fam: "f\t007\t0\t0\t1\t-9\nf\tb\t0\t0\t2\t-9\nf\tc\t007\tb\t0\t-9\ng\td\t0\t0\t1\t-9\ng\te\t0\t0\t1\t-9\n",
}

func (f files) read(report progress.Reporter) (*geno.Matrix, error) {
	r, err := plink.NewBedReader(strings.NewReader(f.bed), strings.NewReader(f.bim), strings.NewReader(f.fam), report)
	if err != nil {
		return nil, err
	}
	return geno.ReadAll(r)
}

func (f files) mustRead(t rapid.TB) *geno.Matrix {
	t.Helper()
	m, err := f.read(progress.Reporter{})
	ft.Must(t, err)
	return m
}

func write(t rapid.TB, m *geno.Matrix, size int) files {
	t.Helper()
	var bed, bim, fam strings.Builder
	ft.Must(t, ft.WriteAll(plink.NewBedWriter(&bed, &bim, &fam), m, size))
	return files{bed.String(), bim.String(), fam.String()}
}

// edit replaces text in the small .bim and .fam.
func edit(pairs ...string) files {
	r := strings.NewReplacer(pairs...)
	return files{small.bed, r.Replace(small.bim), r.Replace(small.fam)}
}

func TestKnownFile(t *testing.T) {
	m := small.mustRead(t)
	ft.Equal(t, testkit.States(m), [][]int{{2, geno.Missing, 1, 0, 1}, {0, 0, 0, 0, geno.Missing}})
	ft.Equal(t, m.Loci[0], geno.Locus{ID: "rs1", Chrom: "23", Pos: 100, CM: 0.5, Ref: "A", Alt: "G"})
	ft.Equal(t, m.Samples[1:3], []geno.Sample{{ID: "b", Family: "f", Sex: geno.Female}, {ID: "c", Family: "f", Sire: "007", Dam: "b"}})
	ft.Equal(t, m.Phased, false)
	ft.Equal(t, write(t, m, 1), small)
}

func TestOtherSpellings(t *testing.T) {
	for _, f := range []files{
		edit("\n", "\r\n"), edit("\t", "  "), edit("\n", " \n\n"), edit("\t.\t", "\t0\t"), edit("\t100\t", "\t1e+02\t"),
		edit("-9", "-9 1.5"), edit("\t1\t", "\tM\t"), edit("TT\n", "TT"), edit("23\t", "\ufeff# map\n23\t"),
		{"\x6c\x1b\x01\xe4\x56\xff\x55", small.bim, small.fam}, // padded with missing calls
	} {
		ft.Equal(t, f.mustRead(t), small.mustRead(t))
	}
}

func TestUnnamedAndExcludedMarkers(t *testing.T) {
	report, notes := ft.Notes()
	m, err := edit("\t100\t", "\t-1\t", "rs2", ".").read(report)
	ft.Must(t, err)
	ft.Equal(t, m.Loci[0].ID, "chr1A:200:TT:.")
	ft.Equal(t, testkit.States(m), [][]int{{0, 0, 0, 0, geno.Missing}})
	ft.Equal(t, notes.String(), "skipped 1 of 2 markers, which the .bim excludes by a negative position\n")
}

func TestIDsRepeatedAcrossFamilies(t *testing.T) {
	f := edit("\td\t", "\tb\t")
	report, notes := ft.Notes()
	m, err := f.read(report)
	ft.Must(t, err)
	ft.Equal(t, m.IDs(), []string{"f_007", "f_b", "f_c", "g_b", "g_e"})
	ft.Equal(t, m.Samples[2].Dam, "f_b")
	ft.Equal(t, strings.Contains(notes.String(), "FID_IID"), true)
	ft.Equal(t, write(t, m, 2).mustRead(t), m)

	table, err := plink.FamPhenotypes(strings.NewReader(f.fam))
	ft.Must(t, err)
	ft.Equal(t, table.Texts("id"), m.IDs())
}

func TestFamPhenotypes(t *testing.T) {
	table, err := plink.FamPhenotypes(strings.NewReader("f a 0 0 1 -9\nf b 0 0 2 0\n\nf c 0 0 0 1.5\nf d 0 0 0 NA\nf e 0 0 0 -9.0\n"))
	ft.Must(t, err)
	ft.Equal(t, table.Texts("sex"), []string{"M", "F", "", "", ""})
	y, err := table.Numbers("y")
	ft.Must(t, err)
	ft.Equal(t, fmt.Sprint(y), "[NaN 0 1.5 NaN NaN]")
	ft.Equal(t, table.Lines, []int{1, 2, 4, 5, 6})

	_, err = plink.FamPhenotypes(strings.NewReader("f a 0 0 1 1,5\n"))
	ft.Refused(t, err, `.fam line 1: phenotype "1,5"`)
}

func TestBadInput(t *testing.T) {
	for words, f := range map[string]files{
		".bed does not start":                               {"ab", small.bim, small.fam},
		"sample-major":                                      {"\x6c\x1b\x00\xff", small.bim, small.fam},
		".bed ends at marker 2":                             {small.bed[:6], small.bim, small.fam},
		".bed is too long for the 2":                        {small.bed + "\x00", small.bim, small.fam},
		".bed marker 2 has calls":                           {"\x6c\x1b\x01\xe4\x0e\xff\x01", small.bim, small.fam},
		".bim lists no markers":                             {small.bed, "", small.fam},
		".fam lists no samples":                             {small.bed, small.bim, "\n"},
		".bim excludes every marker":                        edit("\t100\t", "\t-1\t", "\t200\t", "\t-1\t"),
		".bim line 1: genetic":                              edit("0.5", "0,5"),
		".bim line 2: position":                             edit("200", "2.000"),
		".bim line 2: has 5 of":                             edit("\tTT", ""),
		".fam line 4: has 7 columns":                        edit("\td\t", "\td 1\t"),
		".fam line 1: sex":                                  edit("f\t007", "FID IID PAT MAT SEX Y\nf\t007"),
		".fam line 1: lines end in":                         edit("\n", "\r"),
		`line 5: family and individual "g_d" repeat line 4`: edit("\te\t", "\td\t"),
	} {
		_, err := f.read(progress.Reporter{})
		ft.Refused(t, err, words)
	}
}

func TestWriterRefusesWhatItCannotHold(t *testing.T) {
	for words, spoil := range map[string]func(*geno.Matrix){
		`white space in the ID "a b"`:  func(m *geno.Matrix) { m.Samples[0].ID = "a b" },
		`white space in the ID "a\tb"`: func(m *geno.Matrix) { m.Samples[0].Dam = "a\tb" },
		"0 means unknown":              func(m *geno.Matrix) { m.Samples[0].ID = "0" },
		"both called":                  func(m *geno.Matrix) { m.Samples[0].ID = "s2" },
		`white space in "LG 1"`:        func(m *geno.Matrix) { m.Loci[1].Chrom = "LG 1" },
		"outside this format's range":  func(m *geno.Matrix) { m.Loci[1].Pos = 1 << 31 },
		"no genotypes":                 func(m *geno.Matrix) { m.Loci = nil },
	} {
		m := testkit.Genotypes(1, 2, 2, 0)
		spoil(m)
		ft.Refused(t, ft.WriteAll(plink.NewBedWriter(io.Discard, io.Discard, io.Discard), m, 1), words)
	}
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := ft.Matrix(t)
		got := write(t, m, rapid.IntRange(1, 12).Draw(t, "block")).mustRead(t)
		ft.Same(t, got, m)
		ft.Equal(t, got.Samples[0].Family, m.Samples[0].ID)
	})
}

func TestManyBlocks(t *testing.T) {
	m := testkit.Genotypes(1, 5, 40_000, 0.1)
	f := testkit.WithThreads(1, func() files { return write(t, m, 999) })
	ft.Equal(t, testkit.WithThreads(4, func() files { return write(t, m, len(m.Loci)) }), f)
	ft.Same(t, f.mustRead(t), m)

	f.bed = f.bed[:3+2*30_000]
	_, err := f.read(progress.Reporter{})
	ft.Refused(t, err, "ends at marker 30001")
}

func TestPlink2ReadsOurFilesUnchanged(t *testing.T) {
	m := testkit.Genotypes(1, 67, 30, 0.05)
	m.Samples[0].Sex, m.Samples[1].Sex, m.Samples[2].Sire, m.Samples[2].Dam = geno.Male, geno.Female, "s1", "s2"
	m.Loci[0].CM, m.Loci[1].Alt, m.Loci[2].Ref = 1.25, ".", "."
	ours, dir := write(t, m, 7), ft.NewDir(t)
	dir.Put("a.bed", ours.bed)
	dir.Put("a.bim", ours.bim)
	dir.Put("a.fam", ours.fam)
	dir.Run("plink2", "--bfile", "a", "--make-bed", "--out", "b")
	ft.Equal(t, files{dir.Get("b.bed"), dir.Get("b.bim"), dir.Get("b.fam")}, ours)
}

func TestMice(t *testing.T) {
	load := func(ext string) string { return ft.ReadFile(t, testkit.Reference(t, "data/mice/mice."+ext)) }
	f := files{load("bed"), load("bim"), load("fam")}
	again := write(t, f.mustRead(t), 1000)
	if again.bed != f.bed || again.bim != f.bim || again.fam != strings.ReplaceAll(f.fam, " ", "\t") {
		t.Error("the files changed")
	}
}

func FuzzBedReader(f *testing.F) {
	f.Add(small.bed, small.bim, small.fam)
	f.Fuzz(func(t *testing.T, bed, bim, fam string) {
		m, err := files{bed, bim, fam}.read(progress.Reporter{})
		if err != nil {
			ft.Refused(t, err, ".")
			return
		}
		ft.Sound(t, m)
		if table, err := plink.FamPhenotypes(strings.NewReader(fam)); err == nil {
			ft.Equal(t, table.Texts("id"), m.IDs())
		}
	})
}

func BenchmarkRead(b *testing.B) {
	f := write(b, testkit.Genotypes(1, 2000, 10_000, 0.01), 10_000)
	b.SetBytes(int64(len(f.bed)))
	for b.Loop() {
		f.mustRead(b)
	}
}

func BenchmarkWrite(b *testing.B) {
	m := testkit.Genotypes(1, 2000, 10_000, 0.01)
	b.SetBytes(2000 * 10_000 / 4)
	for b.Loop() {
		ft.Must(b, ft.WriteAll(plink.NewBedWriter(io.Discard, io.Discard, io.Discard), m, len(m.Loci)))
	}
}
