package formattest

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

// SNPs draws genotypes of any small shape, whose samples and loci may both fill several words.
func SNPs(t *rapid.T) *geno.Matrix {
	return Lettered(testkit.Genotypes(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 140).Draw(t, "samples"),
		rapid.IntRange(1, 140).Draw(t, "loci"), rapid.SampledFrom([]float64{0, 0.01, 0.5, 1}).Draw(t, "missing")))
}

// Lettered gives every locus the alleles A and G, and no genetic position.
func Lettered(m *geno.Matrix) *geno.Matrix {
	for j := range m.Loci {
		m.Loci[j].Ref, m.Loci[j].Alt, m.Loci[j].CM = "A", "G", 0
	}
	return m
}

// Large is a matrix of the size that benchmarks read.
func Large() *geno.Matrix { return Lettered(testkit.Genotypes(1, 2000, 10000, 0.01)) }

// BySample writes a line for each sample: the start, in which @ is its ID, and the spelling of each state.
func BySample(m *geno.Matrix, start string, spellings [4]string) string {
	var text strings.Builder
	for i, s := range m.Samples {
		text.WriteString(strings.ReplaceAll(start, "@", s.ID))
		for _, calls := range m.Calls {
			text.WriteString(spellings[calls.State(i)])
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// SoundOrRefused fails unless a reader gave either a sound matrix or an error of one line.
func SoundOrRefused(t *testing.T, m *geno.Matrix, err error) {
	t.Helper()
	if err != nil {
		Refused(t, err, "")
		return
	}
	Sound(t, m)
	Must(t, geno.CheckIDs(m.IDs()))
}

// Time measures the reading of a text.
func Time(b *testing.B, text string, read func(text string) (*geno.Matrix, error)) {
	b.Helper()
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, err := read(text)
		Must(b, err)
	}
}
