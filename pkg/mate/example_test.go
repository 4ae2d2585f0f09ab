package mate_test

import (
	"fmt"
	"log"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/mate"
	"github.com/gsim/gsim/pkg/progress"
)

func ExampleSelection_Choose() {
	samples := []geno.Sample{{ID: "a", Sex: geno.Male}, {ID: "b", Sex: geno.Male}, {ID: "c", Sex: geno.Female}, {ID: "d", Sex: geno.Female}}
	parents, err := mate.Selection{Sires: 1, Dams: 1, Values: []float64{0.2, 0.9, -0.1, -0.4}}.Choose(samples, progress.Reporter{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(samples[parents.Sires[0]].ID, "x", samples[parents.Dams[0]].ID)
	// Output: b x c
}
