package plink_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/format/internal/formattest"
	"github.com/gsim/gsim/pkg/format/plink"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
)

const rawStart = "FID IID PAT MAT SEX PHENOTYPE"

func readPed(ped, markerMap string) (*geno.Matrix, error) {
	return plink.ReadPed(strings.NewReader(ped), strings.NewReader(markerMap), progress.Reporter{})
}

func readRaw(text string) (*geno.Matrix, error) {
	return plink.ReadRaw(strings.NewReader(text), progress.Reporter{})
}

// summary has the name, alleles and states of each locus.
func summary(m *geno.Matrix) (lines []string) {
	for j, states := range testkit.States(m) {
		lines = append(lines, fmt.Sprintf("%s %s %s %v", m.Loci[j].ID, m.Loci[j].Ref, m.Loci[j].Alt, states))
	}
	return lines
}

func TestPed(t *testing.T) {
	report, notes := formattest.Notes()
	m, err := plink.ReadPed(strings.NewReader(`f a 0 0 1 -9 G G TTG TTG C C A C 1 1 0 0 AA CC
f b a 0 2 -9  A G  T TTG  C 0  G G  1 2  0 0  GG GG
`), strings.NewReader("1 snp 10\n1 . 20\n1 mono 30\n1 three 40\n1 out -1\n1 none 60\n1 long 70\n"), report)
	formattest.Must(t, err)
	formattest.Equal(t, summary(m), []string{"snp A G [2 1]", "1:20:T:TTG T TTG [2 1]", "mono C . [0 3]", "none . . [3 3]"})
	formattest.Equal(t, m.Samples[1], geno.Sample{Family: "f", ID: "b", Sire: "a", Sex: geno.Female})
	if text := notes.String(); !strings.Contains(text, "skipped 1 of 7") || !strings.Contains(text, "skipped 2 of 7") {
		t.Error(text)
	}
}

var pedForms = map[string][4]string{"apart": {" A A", " G A", " G G", " 0 0"}, "joined": {"\tAA", "\tAG", "\tGG", "\t00"}}

func pedFiles(m *geno.Matrix, spellings [4]string) (ped, markerMap string) {
	var text strings.Builder
	for _, l := range m.Loci {
		fmt.Fprintln(&text, l.Chrom, l.ID, 0, l.Pos)
	}
	return formattest.BySample(m, "f @ 0 0 0 -9", spellings), text.String()
}

func checkPed(t rapid.TB, want *geno.Matrix) {
	for _, spellings := range pedForms {
		got, err := readPed(pedFiles(want, spellings))
		formattest.Must(t, err)
		formattest.Sound(t, got)
		states, wanted := testkit.States(got), testkit.States(want)
		for j := range wanted {
			if got.Loci[j].Ref == "G" { // alone, so not counted
				for i, state := range wanted[j] {
					wanted[j][i] = [4]int{-1, -1, 0, geno.Missing}[state]
				}
			}
		}
		formattest.Equal(t, states, wanted)
	}
}

func TestPedCountsTheSameAlleleWhicheverComesFirst(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkPed(t, formattest.SNPs(t)) })
	checkPed(t, testkit.Genotypes(1, 600, 500, 0.02)) // in several chunks
}

func TestRaw(t *testing.T) {
	m, err := readRaw(rawStart + " rs_1_A rs_1_HET b_TG(/T) c_0\nf a 0 0 1 NA 2 0 NA 0\ng a 0 0 NA 1.5 1 1 2.000 0\n")
	formattest.Must(t, err)
	formattest.Equal(t, summary(m), []string{"rs_1 . A [2 1]", "b T TG [3 2]", "c . . [0 0]"})
	formattest.Equal(t, m.IDs(), []string{"f_a", "g_a"})
}

func rawFile(m *geno.Matrix) string {
	header := []string{rawStart}
	for _, l := range m.Loci {
		header = append(header, l.ID+"_G")
	}
	return strings.Join(header, " ") + "\n" + formattest.BySample(m, "f @ 0 0 0 -9", [4]string{" 0", " 1", " 2", " NA"})
}

func TestRawOfAnyShape(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := formattest.SNPs(t)
		got, err := readRaw(rawFile(want))
		formattest.Must(t, err)
		formattest.Sound(t, got)
		formattest.Equal(t, testkit.States(got), testkit.States(want))
	})
}

func TestBadText(t *testing.T) {
	const two = "1 m 0 1\n1 n 0 2\n"
	for _, c := range []struct{ ped, markerMap, want string }{
		{"", two, "lists no individuals"},
		{"f a 0 0", two, "line 1: has 4 of the 6 columns"},
		{"f a 0 0 1 0 A A G", two, "line 1: has 3 columns of calls where the 2 markers of the .map need 4"},
		{"f a 0 0 1 0 A A", two, "line 1: has 2 columns of calls"},
		{"f a 0 0 1 0 AA GG\nf b 0 0 1 0 AA G", two, "line 2: has 2 columns of calls"},
		{"f a 0 0 A A G G", two, `line 1: sex "A"`},
		{"f a 0 0 1 0 AA GG\nf a 0 0 1 0 AA GG\n", two, "repeat line 1"},
		{"f a 0 0 1 0 A A\n", "1 m 0 -1\n", "no usable genotypes"},
		{"", "", ".map lists no markers"},
		{"", two + "1 o 0", ".map line 3: has 3 columns"},
		{"", "chr id cm pos\n", ".map line 1: genetic position"},
	} {
		_, err := readPed(c.ped, c.markerMap)
		formattest.Refused(t, err, c.want)
	}
	for text, want := range map[string]string{
		"":                                   "counts an allele",
		" m":                                 `line 1: column "m"`,
		" m_A\n":                             "lists no individuals",
		" m_A n_A\nf a 0 0 1 0 1 0.5\n":      `line 2: call 2 is "0.5"`,
		" m_A n_A\nf a 0 0 1 0 1 3\n":        `line 2: call 2 is "3"`,
		" m_A n_A\nf a 0 0 1 0 NA 5\n":       "line 2: a call is 5",
		" m_A n_A\nf a 0 0 1 0 1 N":          `line 2: call 2 is "N"`,
		" m_A n_A o_A\nf a 0 0 1 0 1 NA\n\n": "line 2: has calls for 2 markers where the header has 3",
	} {
		_, err := readRaw(rawStart + text)
		formattest.Refused(t, err, want)
	}
}

func FuzzPed(f *testing.F) {
	f.Add("f a 0 0 1 0 A A TG T\nf b 0 0 2 0 AG 00\n", "1 m 0 1\n1 . 0 2\n")
	f.Fuzz(func(t *testing.T, ped, markerMap string) {
		m, err := readPed(ped, markerMap)
		formattest.SoundOrRefused(t, m, err)
	})
}

func FuzzRaw(f *testing.F) {
	f.Add(rawStart + " m_A(/G) m_HET n_0 o_A p_C q_T\nf a 0 0 1 0 1 1 0 2 1.0 NA\n")
	f.Fuzz(func(t *testing.T, text string) {
		m, err := readRaw(text)
		formattest.SoundOrRefused(t, m, err)
	})
}

func BenchmarkPed(b *testing.B) {
	for name, spellings := range pedForms {
		b.Run(name, func(b *testing.B) {
			ped, markerMap := pedFiles(formattest.Large(), spellings)
			formattest.Time(b, ped, func(ped string) (*geno.Matrix, error) { return readPed(ped, markerMap) })
		})
	}
}

func BenchmarkRaw(b *testing.B) { formattest.Time(b, rawFile(formattest.Large()), readRaw) }
