package blupf90_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/format/blupf90"
	"github.com/gsim/gsim/pkg/format/internal/formattest"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

func ExampleWrite() {
	m, _ := blupf90.Read(strings.NewReader("7 012\ncalf 520\n"), nil)
	_ = blupf90.Write(os.Stdout, os.Stdout, m)
	// Output:
	// SNP_ID CHR POS CM REF ALT
	// snp1 0 0 0 . .
	// snp2 0 0 0 . .
	// snp3 0 0 0 . .
	// 7    012
	// calf 520
}

func read(snp, markerMap string) (_ *geno.Matrix, err error) {
	var loci []geno.Locus
	if markerMap != "" {
		if loci, err = blupf90.ReadMap(strings.NewReader(markerMap)); err != nil {
			return nil, err
		}
	}
	return blupf90.Read(strings.NewReader(snp), loci)
}

func TestKnownFile(t *testing.T) {
	m, err := read("\ufeff 01  05 \r\n\r\n2\t21", "pos chip snp_id chr\n1e+05 x a Z\n7 x b Z\n")
	formattest.Must(t, err)
	formattest.Equal(t, m.IDs(), []string{"01", "2"})
	formattest.Equal(t, testkit.States(m), [][]int{{0, 2}, {geno.Missing, 1}})
	formattest.Equal(t, m.Loci[0], geno.Locus{ID: "a", Chrom: "Z", Pos: 100000, Ref: ".", Alt: "."})
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.OneOf(rapid.Custom(formattest.Matrix), rapid.Custom(formattest.SNPs)).Draw(t, "matrix")
		var snp, markerMap strings.Builder
		formattest.Must(t, blupf90.Write(&snp, &markerMap, want))
		got, err := read(snp.String(), markerMap.String())
		formattest.Must(t, err)
		formattest.Same(t, got, want)
	})
}

func TestFirstFaultIsReportedAmongManyChunks(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintln(&text, i, strings.Repeat("0", 500-i/1500))
	}
	_, err := read(text.String(), "")
	formattest.Refused(t, err, "line 1501: has calls for 499 markers where line 1 has 500")
}

func TestBadInput(t *testing.T) {
	for _, c := range []struct{ snp, markerMap, want string }{
		{"\n", "", "lists no individuals"},
		{"a 012\nb", "", "line 2: has no calls"},
		{"a 012\nb 032\n", "", `line 2: call 2 is "3"`},
		{"a 0.120.98\n", "", `line 1: call 2 is "."`},
		{"a 0 1 2\n", "", `line 1: call 2 is " "`},
		{"a " + strings.Repeat("0", 70) + "8\n", "", `call 71 is "8"`},
		{"a 012\rb 012\r", "", "lone carriage return"},
		{"a 012\n\na 012\n", "", `line 3: ID "a" repeats line 1`},
		{"a 012\n", "SNP_ID CHR POS\nm 1 1\n", "line 1: has calls for 3 markers where the map has 1"},
		{"a 0\n", "1 1 1\n", "line 1: the header must name"},
		{"a 0\n", "SNP_ID CHR POS\n", "lists no markers"},
		{"a 0\n", "SNP_ID CHR POS\nm 1\n", "line 2: has 2 columns"},
		{"a 0\n", "SNP_ID CHR POS\nm 1 1.5\n", "line 2: position"},
	} {
		_, err := read(c.snp, c.markerMap)
		formattest.Refused(t, err, c.want)
	}
}

func TestWriterRefusesSpaces(t *testing.T) {
	m := testkit.Genotypes(1, 2, 2, 0)
	m.Samples[0].ID = "a b"
	formattest.Refused(t, blupf90.Write(io.Discard, io.Discard, m), "white space")
}

func TestDetect(t *testing.T) {
	for head, want := range map[string]bool{
		"a 01201201":                   true,
		"a 01201201 \r\nb 01201201 \r": true,
		"a 01201201\rb 01201201\r":     true,
		"a 01201201\nb 012":            true,
		"Trial 20240101\nid y\na 1\n":  false,
		"id y\n1 01201201\n":           false,
		"1 0.123456789\n":              false,
	} {
		if blupf90.Detect([]byte(head)) != want {
			t.Errorf("%q: want %v", head, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("a 012\nb 550\n", "")
	f.Add("a 01\n", "SNP_ID CHR POS CM REF ALT\nm 1 2 0.5 A G\n. 1 3 0 . .\n")
	f.Fuzz(func(t *testing.T, snp, markerMap string) {
		m, err := read(snp, markerMap)
		formattest.SoundOrRefused(t, m, err)
	})
}

func BenchmarkRead(b *testing.B) {
	text := formattest.BySample(formattest.Large(), "@ ", [4]string{"0", "1", "2", "5"})
	formattest.Time(b, text, func(text string) (*geno.Matrix, error) { return read(text, "") })
}

func BenchmarkWrite(b *testing.B) {
	m := formattest.Large()
	for b.Loop() {
		formattest.Must(b, blupf90.Write(io.Discard, io.Discard, m))
	}
}
