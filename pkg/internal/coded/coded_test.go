package coded_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
)

// draw mixes shifted counts, other codes and missing calls, and also returns Z by rows.
func draw(n, loci int) (columns []coded.Column, z [][]float64) {
	random := rng.New(1).Rand()
	z = make([][]float64, n)
	for j, calls := range testkit.Genotypes(1, n, loci, 0.3/float64(n)).Calls {
		shift := random.Float64()
		values := [4]float64{shift - 1, shift, shift + 1, random.Float64()}
		if j%2 == 0 {
			values[2] = -random.Float64()
		}
		columns = append(columns, coded.Column{Calls: calls, Values: values})
		for i := range z {
			z[i] = append(z[i], values[calls.State(i)])
		}
	}
	return columns, z
}

func TestAddGram(t *testing.T) {
	for _, c := range []struct{ n, loci, from, to int }{
		{1, 1, 0, 1}, {17, 5, 0, 17}, {231, 333, 0, 231}, {231, 333, 37, 131}, {231, 333, 192, 231}, {70, 9, 70, 70},
		{5, 190_000, 0, 5}, // several chunks of each kind of column
		{4201, 7, 0, 4201}, // several bands of rows
	} {
		columns, z := draw(c.n, c.loci)
		compute := func() coded.Triangle {
			triangle := coded.NewTriangle(c.from, c.to)
			triangle.AddGram(1/float64(c.loci), columns, c.n, progress.Reporter{}.Start("", 0))
			return triangle
		}
		got := testkit.WithThreads(1, compute)
		if !slices.Equal(got.Values, testkit.WithThreads(3, compute).Values) {
			t.Errorf("%+v: the result depends on the number of threads", c)
		}
		for i := c.to - 1; i >= c.from; i -= 1 + c.n/1000 {
			for k, entry := range got.Row(i) {
				want := 0.0
				for j, value := range z[i] {
					want += value * z[k][j] / float64(c.loci)
				}
				if !(math.Abs(float64(entry)-want) < 1e-6) {
					t.Fatalf("%+v: entry %d, %d is %g, want %g", c, i, k, entry, want)
				}
			}
		}
	}
}

func TestWholeRowsHaveTheBitsOfTheTriangle(t *testing.T) {
	const n, from, to = 2300, 2001, 2090 // across the edge of a tile
	columns, _ := draw(n, 40)
	triangle, rows := coded.NewTriangle(0, n), coded.Triangle{}.Moved(from, to, n)
	for _, band := range []coded.Triangle{triangle, rows} {
		band.AddGram(0.3, columns, n, progress.Reporter{}.Start("", 0))
	}
	for i := from; i < to; i++ {
		for k, got := range rows.Row(i) {
			if want := triangle.Row(max(i, k))[min(i, k)]; got != want {
				t.Fatalf("entry %d, %d is %g, want %g", i, k, got, want)
			}
		}
	}
}

func TestSum(t *testing.T) {
	for _, loci := range []int{0, 1, 333} {
		columns, z := draw(131, loci)
		got := coded.Sum(len(columns), func(j int) coded.Column { return columns[j] }, len(z))
		for i, row := range z {
			want := 0.0
			for _, value := range row {
				want += value
			}
			if !(math.Abs(got[i]-want) < 1e-10) {
				t.Fatalf("%d loci: sum %d is %g, want %g", loci, i, got[i], want)
			}
		}
	}
}
