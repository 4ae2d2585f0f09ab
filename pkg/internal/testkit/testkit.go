// Package testkit holds the fixtures that tests of several packages share.
package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/rng"
)

// Genotypes draws n unrelated individuals at independent, phased loci in Hardy-Weinberg
// proportions, with the given share of calls missing.
func Genotypes(seed uint64, n, loci int, missing float64) *geno.Matrix {
	random := rng.New(seed, "testkit").Rand()
	m := &geno.Matrix{Calls: geno.NewCalls(loci, n), Phased: true}
	for i := range n {
		m.Samples = append(m.Samples, geno.Sample{ID: fmt.Sprintf("s%d", i+1)})
	}
	for j := range loci {
		m.Loci = append(m.Loci, geno.Locus{
			ID: fmt.Sprintf("m%d", j+1), Chrom: fmt.Sprint(1 + 3*j/loci), Pos: int64(1000 * (j + 1)), Ref: "A", Alt: "C",
		})
		freq, calls := 0.05+0.9*random.Float64(), &m.Calls[j]
		for i := range n {
			if missing > 0 && random.Float64() < missing {
				calls.SetState(i, geno.Missing)
				continue
			}
			for _, hap := range []geno.Bits{calls.Hap1, calls.Hap2} {
				if random.Float64() < freq {
					hap.Set(i)
				}
			}
		}
	}
	return m
}

// States unpacks a matrix, a row per locus.
func States(m *geno.Matrix) [][]int {
	states := make([][]int, len(m.Calls))
	for j, calls := range m.Calls {
		for i := range m.Samples {
			states[j] = append(states[j], calls.State(i))
		}
	}
	return states
}

// Reference returns the path of a file of reference data, or skips the test without them.
func Reference(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("GSIM_REFERENCE_DIR")
	if dir == "" {
		t.Skip("GSIM_REFERENCE_DIR is not set")
	}
	return filepath.Join(dir, name)
}

// Program returns the path of another program, or skips the test without it.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("%s is not installed", name)
	}
	return path
}

// WithThreads returns what compute gives on that many threads.
func WithThreads[T any](threads int, compute func() T) T {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	return compute()
}
