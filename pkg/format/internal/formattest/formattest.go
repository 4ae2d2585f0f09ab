// Package formattest holds what the tests of the genotype formats share.
package formattest

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
)

// Matrix draws genotypes of any small shape, with varied loci.
func Matrix(t *rapid.T) *geno.Matrix {
	m := testkit.Genotypes(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 200).Draw(t, "samples"),
		rapid.IntRange(1, 12).Draw(t, "loci"), rapid.SampledFrom([]float64{0, 0.01, 0.5, 1}).Draw(t, "missing"))
	alleles := rapid.SampledFrom([]string{"A", "TTG", "<DEL>", "2"})
	for j := range m.Loci {
		l := &m.Loci[j]
		l.Chrom = rapid.SampledFrom([]string{"1", "01", "23", "Z", "chr1A", "scaffold_7.1"}).Draw(t, "chromosome")
		l.CM, l.Ref, l.Alt = rapid.Float64Range(0, 300).Draw(t, "cM"), alleles.Draw(t, "ref"), alleles.Draw(t, "alt")
	}
	return m
}

// WriteAll writes a matrix in blocks of the given number of loci, and closes the writer.
func WriteAll(w geno.Writer, m *geno.Matrix, size int) error {
	for from := 0; from < len(m.Loci); from += size {
		block, to := *m, min(from+size, len(m.Loci))
		block.Loci, block.Calls = m.Loci[from:to], m.Calls[from:to]
		if err := w.Write(&block); err != nil {
			return err
		}
	}
	return w.Close()
}

// Same fails unless two matrices have the same IDs, loci and allele counts.
func Same(t rapid.TB, got, want *geno.Matrix) {
	t.Helper()
	Sound(t, got)
	Equal(t, got.IDs(), want.IDs())
	Equal(t, got.Loci, want.Loci)
	Equal(t, testkit.States(got), testkit.States(want))
}

// Sound fails unless a matrix keeps the promises of geno.Calls.
func Sound(t rapid.TB, m *geno.Matrix) {
	t.Helper()
	Equal(t, len(m.Calls), len(m.Loci))
	for j, calls := range m.Calls {
		var tally geno.Tally
		for i := range m.Samples {
			tally[calls.State(i)]++
		}
		if tally != calls.Tally(len(m.Samples)) || (calls.Missing == nil) != (tally[geno.Missing] == 0) {
			t.Fatalf("locus %d has stray bits: %+v", j, calls)
		}
	}
}

// Equal fails unless two values are deeply equal.
func Equal[T any](t rapid.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

// Must fails on an error.
func Must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Refused fails unless err is one line that holds the given words.
func Refused(t rapid.TB, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.ContainsAny(err.Error(), "\r\n") {
		t.Errorf("got error %v, want one line with %q", err, words)
	}
}

// Notes returns a reporter and the text that it has received.
func Notes() (progress.Reporter, *strings.Builder) {
	notes := new(strings.Builder)
	return progress.Reporter{OnNote: func(line string) { notes.WriteString(line + "\n") }}, notes
}

// Dir is a scratch folder in which other programs run.
type Dir struct {
	t    *testing.T
	path string
}

// NewDir makes a folder that lasts as long as the test.
func NewDir(t *testing.T) Dir { return Dir{t, t.TempDir()} }

// Put writes a file.
func (d Dir) Put(name, text string) {
	d.t.Helper()
	Must(d.t, os.WriteFile(filepath.Join(d.path, name), []byte(text), 0o600))
}

// Get reads a file.
func (d Dir) Get(name string) string {
	d.t.Helper()
	return ReadFile(d.t, filepath.Join(d.path, name))
}

// Run returns a program's standard output, or skips the test without the program.
func (d Dir) Run(program string, args ...string) string {
	d.t.Helper()
	var complaints strings.Builder
	cmd := exec.Command(testkit.Program(d.t, program), args...)
	cmd.Dir, cmd.Stderr = d.path, &complaints
	out, err := cmd.Output()
	if err != nil {
		d.t.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	return string(out)
}

// ReadFile returns a file's text.
func ReadFile(t rapid.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	Must(t, err)
	return string(text)
}
