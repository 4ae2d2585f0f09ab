package svr

import (
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/fastmath"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/progress"
)

// codes holds, for each kind of input and each marker, its value in each state.
// Inputs are centred on the training set, where a missing call is 0.
type codes [][][4]float64

func (c codes) inputs() int { return len(c) * len(c[0]) }

// code gives the dominance codes, if they are wanted, the same total variance as the additive ones.
func (m Method) code(tallies []geno.Tally) (codes, error) {
	kinds := grm.Kinds[:1]
	if m.Dominance {
		kinds = grm.Kinds
	}
	c, totals := make(codes, len(kinds)), make([]float64, len(kinds))
	for k, kind := range kinds {
		c[k] = make([][4]float64, len(tallies))
		for j, tally := range tallies {
			values, variance := grm.NOIA.Codes(kind, tally, 0)
			if n := float64(tally.Called() + tally[geno.Missing]); m.Standardize && variance > 0 {
				values, variance = scaled(values, math.Sqrt((n-1)/n/variance)), 1
			}
			if variance > 0 {
				c[k][j], totals[k] = values, totals[k]+variance
			}
		}
	}
	switch {
	case totals[0] == 0:
		return nil, fit.ErrNoVariation
	case m.Dominance && totals[1] == 0:
		return nil, grm.ErrNoHeterozygotes
	case m.Dominance:
		for j, values := range c[1] {
			c[1][j] = scaled(values, math.Sqrt(totals[0]/totals[1]))
		}
	}
	return c, nil
}

func scaled(values [4]float64, by float64) [4]float64 {
	return [4]float64{by * values[0], by * values[1], by * values[2]}
}

// batchesOf cuts individuals into at least one batch. A batch's products with itself are wasted, so it is no larger than need be.
func batchesOf(individuals []int, records int) [][]int {
	if len(individuals) == 0 {
		return [][]int{nil}
	}
	return slices.Collect(slices.Chunk(individuals, max(records, 1024)))
}

// distances holds squared distances, as ‖x‖² + ‖x'‖² - 2x·x', among training individuals followed by others.
type distances struct {
	products coded.Triangle
	own      []float64
}

// distances leaves out those among the training individuals, unless they are asked for.
func (c codes) distances(calls []geno.Calls, n int, training, others []int, among bool, report progress.Reporter) distances {
	chosen := slices.Concat(training, others)
	calls = geno.SelectCalls(calls, n, chosen)
	columns := make([]coded.Column, 0, c.inputs())
	for _, kind := range c {
		for j, v := range kind {
			if v != [4]float64{} {
				columns = append(columns, coded.Column{Calls: calls[j], Values: v})
			}
		}
	}
	from := len(training)
	if among {
		from = 0
	}
	d := distances{coded.NewTriangle(from, len(chosen)), coded.Sum(len(columns), func(j int) coded.Column { return columns[j].Squared() }, len(chosen))}
	task := report.Start("distances", len(columns))
	defer task.Done()
	d.products.AddGram(1, columns, len(chosen), task)
	return d
}

func (d *distances) at(i, j int) float64 {
	return d.given(i, j, d.products.Row(max(i, j))[min(i, j)])
}

// given is at for a caller that has the product.
func (d *distances) given(i, j int, product float32) float64 {
	return math.Abs(d.own[i] + d.own[j] - 2*float64(product))
}

// kernel is a square matrix, by rows.
type kernel [][]float32

// kernel returns that of the first n individuals, in the memory of an earlier one unless that is nil.
func (d distances) kernel(n int, gamma float64, k kernel) kernel {
	if k == nil {
		k = slices.Collect(slices.Chunk(memory.Large[float32](n*n), n))
	}
	const band = 16
	parallel.Ranges(n, band, func(from, to int) {
		var products [band][]float32
		for i := from; i < to; i++ {
			products[i-from], k[i][i] = d.products.Row(i), 1
		}
		for j := range to {
			for i := max(from, j+1); i < to; i++ {
				value := float32(fastmath.Exp(-gamma * d.given(i, j, products[i-from][j])))
				k[i][j], k[j][i] = value, value
			}
		}
	})
	return k
}
