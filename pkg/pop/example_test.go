package pop_test

import (
	"fmt"
	"log"

	"github.com/gsim/gsim/pkg/pop"
	"github.com/gsim/gsim/pkg/progress"
)

func Example() {
	design, err := pop.Preset("mini")
	if err != nil {
		log.Fatal(err)
	}
	design.QTL.Count = 30
	if design.Sample, err = design.ParseSample("500"); err != nil {
		log.Fatal(err)
	}
	genotypes, err := pop.Simulate(design, 1, progress.Reporter{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(design.Sample.Animals, len(genotypes.Samples), len(genotypes.Loci))
	// Output: G0:250,G1:250 500 3030
}
