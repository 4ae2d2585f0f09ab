package dosage_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gsim/gsim/pkg/format/dosage"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
)

func read(text string) (*geno.Matrix, error) {
	top, _, err := dosage.Peek(strings.NewReader(text))
	if top == nil {
		return nil, errors.Join(err, errors.New("not a dosage table"))
	}
	table, err := top.Read(dosage.Options{})
	if err != nil {
		return nil, err
	}
	return table.Matrix(func(f *frame.Frame) (loci []geno.Locus, _ error) {
		for _, id := range f.Texts("id") {
			loci = append(loci, geno.Locus{ID: id})
		}
		return loci, nil
	}, progress.Reporter{})
}

func write(t testing.TB, m *geno.Matrix) string {
	var out bytes.Buffer
	if err := dosage.Write(&out, m, frame.Map(m.Loci, dosage.NameWithAlleles), ','); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestSpellingsReadAlike(t *testing.T) {
	want := testkit.Genotypes(1, 70, 131, 0.05)
	want.Samples[0].ID, want.Samples[1].ID = "=1", "NA"
	text := write(t, want)
	header, rows, _ := strings.Cut(text, "\n")
	for name, spelled := range map[string]string{
		"as written":  text,
		"centred":     header + "\n" + strings.NewReplacer(",0", ",-1", ",1", ",0", ",2", ",1").Replace(rows),
		"halves":      header + "\n" + strings.NewReplacer(",1", ",0.5", ",2", ",1.0").Replace(rows),
		"spreadsheet": "\ufeffHerd;;\r\n" + strings.NewReplacer(",NA", ";", ",", ";", "\n", "\r\n").Replace(text),
		"trailing":    strings.ReplaceAll(text, "\n", ",\n"),
		"quoted":      regexp.MustCompile(`[^,\n]+`).ReplaceAllString(text, `"$0"`),
		"R":           strings.NewReplacer(",", "  ").Replace(strings.TrimPrefix(text, "id,")),
	} {
		got, err := read(spelled)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if !slices.Equal(got.IDs(), want.IDs()) || !reflect.DeepEqual(testkit.States(got), testkit.States(want)) || got.Loci[5].Alt != want.Loci[5].Alt {
			t.Errorf("%s: the genotypes differ", name)
		}
		for j, calls := range got.Calls {
			if calls.Tally(70) != want.Calls[j].Tally(70) {
				t.Fatalf("%s: marker %d has stray bits", name, j)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(write(f, testkit.Genotypes(1, 2, dosage.Wide, 0.1)))
	f.Add("snp;chr;a;\"b\"\nx;1;-1;NA\ny;1;0;1\n")
	f.Add("marker a  b\nx 0.5 0\n")
	f.Fuzz(func(t *testing.T, text string) {
		m, err := read(text)
		if err != nil {
			return
		}
		if len(m.Loci) != len(m.Calls) {
			t.Fatalf("%d loci have %d rows", len(m.Loci), len(m.Calls))
		}
		for _, calls := range m.Calls {
			if tally := calls.Tally(len(m.Samples)); tally[0] < 0 {
				t.Fatalf("more calls than samples: %v", tally)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := write(b, testkit.Genotypes(1, 500, 10_000, 0.01))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := read(text); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleWrite() {
	m := &geno.Matrix{Samples: []geno.Sample{{ID: "a"}, {ID: "b"}}, Loci: make([]geno.Locus, 2), Calls: geno.NewCalls(2, 2)}
	m.Calls[0].SetState(1, 2)
	m.Calls[1].SetState(0, geno.Missing)
	if err := dosage.Write(os.Stdout, m, []string{"snp1", "snp2"}, ','); err != nil {
		fmt.Println(err)
	}
	// Output:
	// id,snp1,snp2
	// a,0,NA
	// b,2,0
}
