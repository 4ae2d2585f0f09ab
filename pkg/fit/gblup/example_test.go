package gblup_test

import (
	"fmt"
	"log"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/fit/gblup"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/grm"
)

// Three unrelated cows have two records each. The calf, a daughter of the third, has none.
func Example() {
	g := grm.NewMatrix(4)
	for i, row := range [][]float32{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0.5, 1}} {
		copy(g.Lower(i), row)
	}
	in := fit.Inputs{Relationships: &grm.Relationships{
		IDs:      []string{"a", "b", "c", "calf"},
		Matrices: map[grm.Kind]*grm.Matrix{grm.Additive: g},
	}}
	records := frame.New(
		frame.Texts("id", []string{"a", "a", "b", "b", "c", "c"}),
		frame.Reals("y", []float64{20, 22, 24, 26, 28, 30}),
	)
	result, err := fit.Run(gblup.Method{}, in, records, fit.Settings{Name: "gblup"}, true)
	if err != nil {
		log.Fatal(err)
	}
	values, _ := result.Predictions.Numbers(fit.Additive)
	fmt.Println(result.Predictions.Texts("set"))
	fmt.Printf("the calf gets %.1f of her dam's breeding value\n", values[3]/values[2])
	// Output:
	// [train train train candidate]
	// the calf gets 0.5 of her dam's breeding value
}
