package grm_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

// awkward has markers with and without missing calls, a monomorphic one and one without calls.
func awkward() *geno.Matrix {
	m := testkit.Genotypes(1, 77, 301, 0.01)
	copy(m.Calls, geno.NewCalls(2, 77))
	for i := range m.Samples {
		m.Calls[1].SetState(i, geno.Missing)
	}
	return m
}

// column returns a marker's codes and its share of the divisor; p is NaN for the data's frequency.
// NOIA's dominance code is derived afresh, as what regression on the allele count leaves of heterozygosity.
func column(states []int, kind grm.Kind, coding grm.Coding, p float64) (z []float64, v float64) {
	over := func(f func(x float64) float64) (values []float64, mean float64) {
		values, called := make([]float64, len(states)), 0.0
		for i, state := range states {
			if state != geno.Missing {
				values[i] = f(float64(state))
				mean, called = mean+values[i], called+1
			}
		}
		return values, mean / called
	}
	mean := func(f func(x float64) float64) float64 { _, m := over(f); return m }
	if math.IsNaN(p) {
		p = mean(func(x float64) float64 { return x / 2 })
	}
	code := func(x float64) float64 { return x - 2*p }
	v = 2 * p * (1 - p)
	if additive := code; kind == grm.Dominance && coding == grm.NOIA {
		h := mean(func(x float64) float64 { return x * (2 - x) })
		slope := mean(func(x float64) float64 { return x * (2 - x) * additive(x) }) / mean(func(x float64) float64 { return x * additive(x) })
		code = func(x float64) float64 { return x*(2-x) - h - slope*additive(x) }
	} else if kind == grm.Dominance {
		code, v = func(x float64) float64 { return -x*x + (1+2*p)*x - 2*p*p }, v*v
	}
	z, _ = over(code)
	if coding == grm.NOIA {
		v = 0
		for _, value := range z {
			v += value * value / float64(len(z))
		}
	}
	return z, v
}

func TestEveryCoding(t *testing.T) {
	m := awkward()
	states, given := testkit.States(m), make([]float64, len(m.Loci))
	for j := range given {
		given[j] = float64(j%11) / 10
	}
	for _, options := range []grm.Options{
		{}, {Coding: grm.GCTA}, {Coding: grm.NOIA}, {Frequencies: given}, {Coding: grm.GCTA, Frequencies: given},
	} {
		for kind, got := range both(m, options).Matrices {
			var sums, divisors [77][77]float64
			for j, s := range states {
				p := math.NaN()
				if options.Frequencies != nil {
					p = given[j]
				}
				z, v := column(s, kind, options.Coding, p)
				for i := 0; i < len(z) && v > 1e-20; i++ {
					for k := range z {
						if options.Coding != grm.GCTA {
							sums[i][k], divisors[i][k] = sums[i][k]+z[i]*z[k], divisors[i][k]+v
						} else if s[i] != geno.Missing && s[k] != geno.Missing {
							sums[i][k], divisors[i][k] = sums[i][k]+z[i]*z[k]/v, divisors[i][k]+1
						}
					}
				}
			}
			for i := range sums {
				for k, sum := range sums[i] {
					if want := sum / divisors[i][k]; !(math.Abs(got.At(i, k)-want) < 1e-5) {
						t.Fatalf("%q %s: entry %d, %d is %g, want %g", options.Coding, kind, i, k, got.At(i, k), want)
					}
				}
			}
		}
	}
}

func TestEveryCodingIgnoresTheOrderOfInput(t *testing.T) {
	m, random := awkward(), rng.New(1).Rand()
	order := random.Perm(len(m.Samples))
	shuffled := m.SelectLoci(random.Perm(len(m.Loci))).SelectSamples(order)
	for _, coding := range grm.Codings {
		got := both(shuffled, grm.Options{Coding: coding})
		for kind, want := range both(m, grm.Options{Coding: coding}).Matrices {
			want = want.Select(order)
			for i := range order {
				if !slices.Equal(got.Matrices[kind].Lower(i), want.Lower(i)) {
					t.Fatalf("%s %s: row %d differs", coding, kind, i)
				}
			}
		}
	}
}
