package vcf_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	ft "github.com/gsim/gsim/pkg/format/internal/formattest"
	"github.com/gsim/gsim/pkg/format/vcf"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
)

func ExampleNewReader() {
	text := "##fileformat=VCFv4.3\n" +
		"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\n" +
		"Z\t100\t.\tA\tG\t.\t.\t.\tGT:DP\t0/1:9\t1:7\n"
	r, _ := vcf.NewReader(strings.NewReader(text), progress.Reporter{})
	m, _ := geno.ReadAll(r)
	fmt.Println(m.Loci[0].ID, m.Calls[0].State(0), m.Calls[0].State(1))
	// Output: Z:100:A:G 1 2
}

// Fixtures are written with spaces for tabs.
const (
	columns = "#CHROM POS ID REF ALT QUAL FILTER INFO"
	head    = "##fileformat=VCFv4.3\n" + columns + " FORMAT a b c\n"
	site    = "1 100 m A G . . . "
	none    = geno.Missing
)

func tabs(text string) string { return strings.ReplaceAll(text, " ", "\t") }

func read(text string, report progress.Reporter) (*geno.Matrix, error) {
	r, err := vcf.NewReader(strings.NewReader(text), report)
	if err != nil {
		return nil, err
	}
	return geno.ReadAll(r)
}

func mustRead(t rapid.TB, text string) *geno.Matrix {
	t.Helper()
	m, err := read(text, progress.Reporter{})
	ft.Must(t, err)
	return m
}

func write(t rapid.TB, m *geno.Matrix, size int) string {
	t.Helper()
	var chroms []string
	for _, locus := range m.Loci {
		chroms = append(chroms, locus.Chrom)
	}
	var text strings.Builder
	ft.Must(t, ft.WriteAll(vcf.NewWriter(&text, slices.Compact(chroms)), m, size))
	return text.String()
}

func TestCalls(t *testing.T) {
	for _, c := range []struct {
		text   string
		states []int
		phased bool
	}{
		{"GT 0|0 1|0 1|1\n", []int{0, 1, 2}, true},
		{"GT 0/0 0|1 1/1\r\n", []int{0, 1, 2}, true},
		{"GT 0|0 0/1 1|1 \x00\n\n", []int{0, 1, 2}, false},
		{"GT ./. 1/. .|1\n", []int{none, none, none}, true},
		{"GT 0 1 .\n", []int{0, 2, none}, true},
		{"GT 0|1 0|0 1\n", []int{1, 0, 2}, true},
		{"GT |0|1 /1 |0/1\n", []int{1, 2, 1}, false},
		{"GT:DP 1:9 0:3 .:.\n", []int{2, 0, none}, true},
		{"GT:AD:DP 0/1:3,4:7 ./. 1/1:0,120:120\n", []int{1, none, 2}, false},
		{"GT 0|0 0|1 1|1", []int{0, 1, 2}, true},
		{"GT 0 0 1", []int{0, 0, 2}, true},
	} {
		m := mustRead(t, tabs(head+site+c.text))
		ft.Sound(t, m)
		if got := testkit.States(m)[0]; !slices.Equal(got, c.states) || m.Phased != c.phased {
			t.Errorf("%q gives %v, phased %t", c.text, got, m.Phased)
		}
	}
}

func TestOnlyTrueCallsPassTheFastPath(t *testing.T) {
	const calls = "0|1\t.|.\t"
	for at, allowed := range []string{"01.", "|/:", "01.", "\t", "01.", "|/:", "01.", "\t"} {
		suspects := []byte("01.|/\t")
		for bit := range 8 {
			suspects = append(suspects, calls[at]^1<<bit)
		}
		for _, c := range suspects {
			spoilt := []byte(calls)
			spoilt[at] = c
			_, err := read(tabs(head+site+"GT ")+string(spoilt)+"0|0\n", progress.Reporter{})
			if want := strings.IndexByte(allowed, c) >= 0; (err == nil) != want {
				t.Errorf("%q gives %v", spoilt, err)
			}
		}
	}
}

func TestSkippedRecordsAreCounted(t *testing.T) {
	report, notes := ft.Notes()
	m, err := read(tabs(head+"1 1 x A G,T . . . GT 0/2 0/1/2 0/0\n"+site+"DS 0.1 1 2\n23 7 . A . . q10 . GT 0|0 0|0 0|0"), report)
	ft.Must(t, err)
	ft.Equal(t, m.Loci, []geno.Locus{{ID: "23:7:A:.", Chrom: "23", Pos: 7, Ref: "A", Alt: "."}})
	for _, words := range []string{"1 of 3 records as multi-allelic", "1 of 3 records for having no GT", "no line end"} {
		if !strings.Contains(notes.String(), words) {
			t.Errorf("%q is not among the notes:\n%s", words, notes)
		}
	}
}

func TestCMIsReadOnlyWhenDeclaredAsANumber(t *testing.T) {
	const declared, record = "##INFO=<ID=CM,Number=A,Type=Float>\n", "1 1 m A G . . ACM=9;CM=%s;QTL GT 0 0 0\n"
	want := geno.Locus{ID: "m", Chrom: "1", Pos: 1, Ref: "A", Alt: "G"}
	ft.Equal(t, mustRead(t, tabs(head+fmt.Sprintf(record, "text"))).Loci[0], want)
	ft.Equal(t, mustRead(t, tabs(declared+head+fmt.Sprintf(record, "."))).Loci[0], want)
	ft.Equal(t, mustRead(t, tabs(declared+head+fmt.Sprintf(record, "1.5"))).Loci[0].CM, 1.5)
	_, err := read(tabs(declared+head+fmt.Sprintf(record, "1,5")), progress.Reporter{})
	ft.Refused(t, err, `line 4: genetic position "CM=1,5"`)
}

func TestBadInput(t *testing.T) {
	for text, words := range map[string]string{
		"":                                  "ends before its #CHROM line",
		"id,y\n":                            "line 1: expected the tab-separated columns",
		"##a\r" + head:                      "lone carriage return",
		columns + "\n":                      "names no samples",
		columns + " FORMAT a b a\n":         `samples 1 and 3 are both called "a"`,
		head:                                "no records",
		head + site + "DS 0 1 2\n":          "no usable genotypes: of 1 records, 0 are multi-allelic",
		head + site + "GT 0 0/1/1 0\n":      `line 3: sample "b": genotype "0/1/1" has more than two alleles`,
		head + site + "GT 0|0 0|1 0|2\n":    `line 3: sample "c": genotype "0|2" is not a call`,
		head + site + "GT 0|0 0|1\n":        "line 3: has 2 sample columns where the header names 3",
		head + site + "GT 0 0 0 0\n":        "line 3: has 4 sample columns",
		head + site + "DP:GT 1:0 1:0 1:0\n": "does not start with GT",
		head + site + "GT 0|0 0|1 1":        "line 3: the file stops within this line",
		head + site + "GT 0|0 0|1 1|":       "line 3: the file stops within this line",
		head + site + "DS 0 1":              "line 3: the file stops within this line",
		head + "1 100 m\n":                  "line 3: has 3 tab-separated columns",
		head + "1 x m A G . . . GT 0 0 0\n": `position "x"`,
		head + "1 1  A G . . . GT 0 0 0\n":  "column 3 is empty",
		head + head:                         "line 3: a header line among the records",
	} {
		_, err := read(tabs(text), progress.Reporter{})
		ft.Refused(t, err, words)
	}
}

func TestWriterRefusesWhatItCannotHold(t *testing.T) {
	for words, spoil := range map[string]func(*geno.Matrix){
		`white space in the ID "a\tb"`: func(m *geno.Matrix) { m.Samples[0].ID = "a\tb" },
		`white space in "rs 1"`:        func(m *geno.Matrix) { m.Loci[1].ID = "rs 1" },
		"would be read as two":         func(m *geno.Matrix) { m.Loci[1].Alt = "C,T" },
		"would start a comment":        func(m *geno.Matrix) { m.Loci[1].Chrom = "#1" },
		"no genotypes":                 func(m *geno.Matrix) { m.Loci = nil },
	} {
		m := testkit.Genotypes(1, 2, 2, 0)
		spoil(m)
		ft.Refused(t, ft.WriteAll(vcf.NewWriter(io.Discard, nil), m, 1), words)
	}
}

// withDepths turns GT into GT:AD:DP.
var withDepths = strings.NewReplacer("\tGT\t", "\tGT:AD:DP\t",
	"|0", "|0:12,0:12", "|1", "|1:3,4:7", "/0", "/0:9,0:9", "/1", "/1:10,21:31", "/.", "/.:.:0")

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := ft.Matrix(t)
		m.Phased, m.Samples[0].ID = rapid.Bool().Draw(t, "phased"), "line 007"
		m = m.WithQTL([]int{rapid.IntRange(0, len(m.Loci)-1).Draw(t, "QTL")})
		text := write(t, m, rapid.IntRange(1, 12).Draw(t, "block"))
		got := mustRead(t, text)
		ft.Same(t, got, m)
		if m.Phased {
			ft.Equal(t, got, m)
		}
		ft.Equal(t, mustRead(t, withDepths.Replace(text)), got)
	})
}

func TestManyBlocks(t *testing.T) {
	m := testkit.Genotypes(1, 3, 20_000, 0.1)
	text := testkit.WithThreads(1, func() string { return write(t, m, 999) })
	ft.Equal(t, testkit.WithThreads(4, func() string { return write(t, m, len(m.Loci)) }), text)
	ft.Equal(t, testkit.WithThreads(4, func() *geno.Matrix { return mustRead(t, text) }), m)

	blockSizes := func() (sizes []int) {
		r, err := vcf.NewReader(strings.NewReader(text), progress.Reporter{})
		ft.Must(t, err)
		for block, err := r.Read(); !errors.Is(err, io.EOF); block, err = r.Read() {
			ft.Must(t, err)
			sizes = append(sizes, len(block.Loci))
		}
		return sizes
	}
	sizes := testkit.WithThreads(1, blockSizes)
	ft.Equal(t, len(sizes) > 1, true)
	ft.Equal(t, testkit.WithThreads(4, blockSizes), sizes)

	_, err := read(text+"oops\n"+text, progress.Reporter{})
	ft.Refused(t, err, fmt.Sprintf("line %d: has 1 tab", strings.Count(text, "\n")+1))
}

func TestLinesLongerThanAChunk(t *testing.T) {
	m := testkit.Genotypes(1, 70_000, 3, 0.01)
	ft.Equal(t, mustRead(t, write(t, m, 3)), m)
}

func FuzzReader(f *testing.F) {
	f.Add(tabs(head + site + "GT 0|0 0/1 .|.\n" + site + "GT:DP 1:9 |0|1:3 .\r\n"))
	f.Add(write(f, testkit.Genotypes(1, 18, 2, 0.2).WithQTL([]int{1}), 1))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := read(text, progress.Reporter{})
		if err != nil {
			ft.Refused(t, err, " ")
			return
		}
		ft.Sound(t, m)
		var again strings.Builder
		if ft.WriteAll(vcf.NewWriter(&again, nil), m, 2) == nil {
			got := mustRead(t, again.String())
			ft.Equal(t, got.IDs(), m.IDs())
			ft.Equal(t, testkit.States(got), testkit.States(m))
		}
	})
}

func BenchmarkRead(b *testing.B) {
	plain := write(b, testkit.Genotypes(1, 2000, 5000, 0.01), 5000)
	for name, text := range map[string]string{"GT": plain, "GT:AD:DP": withDepths.Replace(plain)} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				mustRead(b, text)
			}
		})
	}
}

func BenchmarkWrite(b *testing.B) {
	m := testkit.Genotypes(1, 2000, 5000, 0.01)
	b.SetBytes(4 * 2000 * 5000)
	for b.Loop() {
		ft.Must(b, ft.WriteAll(vcf.NewWriter(io.Discard, nil), m, len(m.Loci)))
	}
}
