package linalg_test

import (
	"fmt"
	"testing"

	"github.com/gsim/gsim/pkg/internal/linalg"
)

func BenchmarkInverse(b *testing.B) {
	for _, n := range []int{1500, 6000} {
		a, inverse := linalg.NewSymmetric(n), linalg.NewSymmetric(n)
		fill := func() {
			a.Fill(func(j int, column []float64) {
				for i := range column {
					column[i] = 0.5
				}
				column[j] = 1
			})
		}
		fill()
		factor, _ := linalg.Factorize(a)
		whitener := factor.Whitener(nil)
		run := func(name string, step func()) {
			b.Run(fmt.Sprintf("n=%d/%s", n, name), func(b *testing.B) {
				for b.Loop() {
					step()
				}
			})
		}
		run("Fill", fill)
		run("Fill+Factorize", func() { fill(); factor, _ = linalg.Factorize(a) })
		run("Whitener", func() { factor.Whitener(whitener) })
		run("Gram", func() { inverse.AddProduct(1, whitener, whitener) })
		run("Columns", func() { inverse.Columns(func(int, []float64) {}) })
	}
}
