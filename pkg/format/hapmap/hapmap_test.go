package hapmap_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/format/hapmap"
	"github.com/gsim/gsim/pkg/format/internal/formattest"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
)

const (
	leading = "rs#\talleles\tchrom\tpos\tstrand\tassembly#\tcenter\tprotLSID\tassayLSID\tpanelLSID\tQCcode"
	filler  = "\t+\tNA\tNA\tNA\tNA\tNA\tNA"
)

// file has three samples, and a marker for each "alleles call call call".
func file(rows ...string) string {
	text := leading + "\ta\tb\tc\n"
	for j, row := range rows {
		alleles, calls, _ := strings.Cut(row, " ")
		text += fmt.Sprintf("m%d\t%s\t1\t%d%s\t%s\n", j, alleles, j, filler, strings.ReplaceAll(calls, " ", "\t"))
	}
	return text
}

func read(text string, report progress.Reporter) (*geno.Matrix, error) {
	r, err := hapmap.NewReader(strings.NewReader(text), report)
	if err != nil {
		return nil, err
	}
	return geno.ReadAll(r)
}

func quietly(text string) (*geno.Matrix, error) { return read(text, progress.Reporter{}) }

func ExampleNewReader() {
	r, _ := hapmap.NewReader(strings.NewReader(file("A/G AA AG GG")), progress.Reporter{})
	m, _ := geno.ReadAll(r)
	fmt.Println(m.Loci[0].Alt, m.Calls[0].State(0), m.Calls[0].State(2))
	// Output: G 0 2
}

func TestCalls(t *testing.T) {
	for row, want := range map[string]string{
		"G/A AA GA GG": "G A [2 1 0]",
		"C/T y N T":    "C T [1 3 2]",
		"C/G S NA C":   "C G [1 3 0]",
		"A/T W A T":    "A T [1 0 2]",
		"G/T K G T":    "G T [1 0 2]",
		"A/C M A C":    "A C [1 0 2]",
		"C/T CN -- TT": "C T [3 3 2]",
		"+/- + 0 -":    "+ - [0 1 2]",
		"A/- AA A- --": "A - [0 1 2]",
		"A AA AA NN":   "A . [0 0 3]",
		"NA TT CT CC":  "C T [2 1 0]",
		"A/G CC CG GG": "C G [0 1 2]",
		"A/G AA CC NN": "A C [0 2 3]",
	} {
		for _, text := range []string{file(row), strings.NewReplacer("\t", " ", "\n", "\r\n\r\n").Replace(file(row))} {
			m, err := quietly(text)
			formattest.Must(t, err)
			formattest.Equal(t, fmt.Sprintln(m.Loci[0].Ref, m.Loci[0].Alt, testkit.States(m)[0]), want+"\n")
		}
	}
}

func TestSkippedAndRelabelledAreCounted(t *testing.T) {
	report, notes := formattest.Notes()
	m, err := read(file("A/C/G AA CC GG", "A/G AA CC GG", "I/D II DD ID", "A/G AA CC AA", "A/G AA AA AA"), report)
	formattest.Must(t, err)
	formattest.Equal(t, len(m.Loci), 2)
	if text := notes.String(); !strings.Contains(text, "skipped 3 of 5") || !strings.Contains(text, "1 markers have calls") {
		t.Error(text)
	}
}

var forms = map[string][4]string{"pairs": {"AA", "GA", "GG", "NN"}, "letters": {"A", "R", "G", "N"}}

func write(m *geno.Matrix, spellings [4]string) string {
	var text strings.Builder
	text.WriteString(leading + "\t" + strings.Join(m.IDs(), "\t"))
	for j, l := range m.Loci {
		fmt.Fprintf(&text, "\n%s\tA/G\t%s\t%d%s", l.ID, l.Chrom, l.Pos, filler)
		for i := range m.Samples {
			text.WriteString("\t" + spellings[m.Calls[j].State(i)])
		}
	}
	return text.String()
}

func roundTrip(t rapid.TB, want *geno.Matrix) {
	for _, spellings := range forms {
		got, err := quietly(write(want, spellings))
		formattest.Must(t, err)
		formattest.Same(t, got, want)
	}
}

func TestAnyShape(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { roundTrip(t, formattest.SNPs(t)) })
}

func TestManyBlocks(t *testing.T) {
	roundTrip(t, formattest.Lettered(testkit.Genotypes(1, 5, 40000, 0.1)))
}

func TestMaize(t *testing.T) {
	m, err := quietly(formattest.ReadFile(t, testkit.Reference(t, "data/maize/genotypes.hmp.txt")))
	formattest.Must(t, err)
	formattest.Equal(t, [2]int{len(m.Samples), len(m.Loci)}, [2]int{281, 3092}) // one of the 3,093 has more alleles
}

func TestBadInput(t *testing.T) {
	for text, want := range map[string]string{
		"\n":                   "empty",
		"id\ty\n":              "line 1: a HapMap file starts",
		leading:                "line 1: names no samples",
		leading + "\ta\ta\n":   "both called",
		file():                 "no markers",
		file("A/C/G AA CC GG"): "no usable genotypes",
		file("A/G AA GG"):      "line 2: has 13 columns where the header has 14",
		file("A/G AA AX GG"):   `line 2: sample "b" has the call "AX"`,
		file("A/G AAG A GG"):   `line 2: sample "a" has the call "AAG"`,
		file("A/G 0 1 2"):      `line 2: sample "b" has the call "1"`,
		strings.TrimSuffix(file("A/G AA AA AG"), "G\n"):         "line 2: the last call",
		strings.Replace(file("A/G A A A"), "\t0\t", "\tx\t", 1): "line 2: position",
	} {
		_, err := quietly(text)
		formattest.Refused(t, err, want)
	}
}

func FuzzReader(f *testing.F) {
	f.Add(file("A/G AA AG NN", "C/T Y N T", "+/- + 0 -", "NA A C A"))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := quietly(text)
		formattest.SoundOrRefused(t, m, err)
	})
}

func BenchmarkRead(b *testing.B) {
	for name, spellings := range forms {
		b.Run(name, func(b *testing.B) { formattest.Time(b, write(formattest.Large(), spellings), quietly) })
	}
}
