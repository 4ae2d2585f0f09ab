package qmsim_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/format/internal/formattest"
	"github.com/gsim/gsim/pkg/format/qmsim"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

const (
	pairs     = "ID Genotypes (paternal allele, maternal allele) ...\n"
	digits    = "ID Genotypes (0 = a1,a1; 2 = a2,a2; 3 = a1,a2; 4 = a2,a1; 5 = missing) ...\n"
	mapHeader = "ID Chr Position\n"
)

func ExampleRead() {
	m, _ := qmsim.Read(strings.NewReader(pairs+"1  2 2 1 2\n"), nil)
	fmt.Println(m.Loci[1].ID, m.Calls[1].Hap1.Get(0), m.Calls[1].Hap2.Get(0))
	// Output: M2 0 1
}

func read(markers, markerMap string) (_ *geno.Matrix, err error) {
	var loci []geno.Locus
	if markerMap != "" {
		if loci, err = qmsim.ReadMap(strings.NewReader(markerMap)); err != nil {
			return nil, err
		}
	}
	return qmsim.Read(strings.NewReader(markers), loci)
}

func TestBothFormsKeepPhase(t *testing.T) {
	one, none := geno.Bits{1}, geno.Bits{0}
	want := []geno.Calls{{Hap1: none, Hap2: none}, {Hap1: one, Hap2: one}, {Hap1: none, Hap2: one}, {Hap1: one, Hap2: none}, {Hap1: none, Hap2: none, Missing: one}}
	for _, text := range []string{pairs + "9   1 1 2 2 1 2 2 1 0 2\n", digits + "9   02345\n"} {
		m, err := read(text, "")
		formattest.Must(t, err)
		formattest.Equal(t, m.Calls, want)
		formattest.Equal(t, m.Phased, true)
	}
}

var forms = map[string]func(*geno.Matrix) string{
	"pairs": func(m *geno.Matrix) string {
		return pairs + formattest.BySample(m, "@  ", [4]string{" 1 1", " 1 2", " 2 2", " 0 0"})
	},
	"digits": func(m *geno.Matrix) string {
		return digits + formattest.BySample(m, "@  ", [4]string{"0", "4", "2", "5"})
	},
}

func TestAnyShape(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := formattest.SNPs(t)
		for _, write := range forms {
			got, err := read(write(want), "")
			formattest.Must(t, err)
			formattest.Sound(t, got)
			formattest.Equal(t, testkit.States(got), testkit.States(want))
		}
	})
}

func TestRealFilesHoldTheSameAnimals(t *testing.T) {
	file := func(name string) string { return formattest.ReadFile(t, testkit.Reference(t, "data/qmsim/"+name)) }
	first, err := read(file("p1_mrk_001.txt"), file("lm_mrk_001.txt"))
	formattest.Must(t, err)
	second, err := read(file("p1_mrk_002.txt"), file("lm_mrk_001.txt"))
	formattest.Must(t, err)
	formattest.Equal(t, first, second)
	formattest.Equal(t, [2]int{len(first.Samples), len(first.Loci)}, [2]int{4, 11})
}

func TestMap(t *testing.T) {
	m, err := read(digits+"1 0\n", mapHeader+"M7  3  5.25\n")
	formattest.Must(t, err)
	formattest.Equal(t, m.Loci, []geno.Locus{{ID: "M7", Chrom: "3", CM: 5.25, Ref: "1", Alt: "2"}})
	path, _ := qmsim.MapPath("r_mrk_1/Line 1_mrk_012.txt.gz")
	formattest.Equal(t, path, "r_mrk_1/lm_mrk_012.txt")
}

func TestBadInput(t *testing.T) {
	for _, c := range []struct{ markers, markerMap, want string }{
		{"1 0202\n", "", "line 1: a QMSim marker file starts"},
		{pairs, "", "lists no individuals"},
		{pairs + "1 1 1 2\n", "", "line 2: has 3 alleles"},
		{pairs + "1 1 1 2 3\n", "", `line 2: marker 2 has the allele "3"`},
		{pairs + "1 1 1 12 1\n", "", `line 2: marker 2 has the allele "12"`},
		{digits + "1 021\n", "", `line 2: call 3 is "1"`},
		{digits + "1 020\n2 02", "", "line 3: has calls for 2 markers where line 2 has 3"},
		{digits + "1 02\n", mapHeader + "M1 1 2\n", "where the map has 1"},
		{digits + "1 0\n", mapHeader + "M1 1 2,5\n", "line 2: position"},
		{digits + "1 0\n", "M1 1 2\n", "line 1: the header"},
	} {
		_, err := read(c.markers, c.markerMap)
		formattest.Refused(t, err, c.want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(pairs+"1 1 1 2 2 1 2 2 1 0 0\n", "")
	f.Add(digits+"1 03\n2 54\n", mapHeader+"M1 1 2\nM2 1 3.5\n")
	f.Fuzz(func(t *testing.T, markers, markerMap string) {
		m, err := read(markers, markerMap)
		formattest.SoundOrRefused(t, m, err)
	})
}

func BenchmarkRead(b *testing.B) {
	for name, write := range forms {
		b.Run(name, func(b *testing.B) {
			formattest.Time(b, write(formattest.Large()), func(text string) (*geno.Matrix, error) { return read(text, "") })
		})
	}
}
