package trait_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/trait"
)

func upTo(n int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// population has n unrelated individuals, and no loci but QTL.
func population(n, qtl int) *geno.Matrix { return testkit.Genotypes(1, n, qtl, 0).WithQTL(upTo(qtl)) }

// inbred doubles each individual's first haplotype.
func inbred(m *geno.Matrix) *geno.Matrix {
	lines := m.SelectLoci(upTo(len(m.Loci)))
	for j := range lines.Calls {
		lines.Calls[j].Hap2 = lines.Calls[j].Hap1
	}
	return lines
}

func simulate(t testing.TB, m *geno.Matrix, given *trait.Architecture, o trait.Options) (*trait.Architecture, *frame.Frame) {
	t.Helper()
	a, records, err := trait.Simulate(m, given, o, progress.Reporter{})
	if err != nil {
		t.Fatal(err)
	}
	return a, records
}

func notes(t *testing.T, m *geno.Matrix, o trait.Options) (all string) {
	t.Helper()
	if _, _, err := trait.Simulate(m, nil, o, progress.Reporter{OnNote: func(line string) { all += line }}); err != nil {
		t.Fatal(err)
	}
	return all
}

func column(f *frame.Frame, name string) []float64 { return f.Columns[f.Index(name)].Numbers }

func residuals(f *frame.Frame) []float64 {
	e := slices.Clone(column(f, "y"))
	for i, total := range column(f, "true_total") {
		e[i] -= total
	}
	return e
}

func sums(a *trait.Architecture) (additive, dominance float64) {
	for _, q := range a.QTL {
		het := 2 * q.Freq * (1 - q.Freq)
		additive, dominance = additive+het*q.Alpha*q.Alpha, dominance+het*het*q.D*q.D
	}
	return additive, dominance
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, want %g within %g", what, got, want, tolerance)
	}
}

// same compares all digits, and takes NaN to equal NaN.
func same(a, b *frame.Frame) bool { return fmt.Sprint(a.Columns) == fmt.Sprint(b.Columns) }

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}
