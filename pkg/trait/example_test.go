package trait_test

import (
	"fmt"
	"log"

	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/trait"
)

func Example() {
	genotypes := testkit.Genotypes(1, 500, 1000, 0)
	options := trait.Options{Seed: 1, QTL: 50, H2: new(0.3), D2: new(0.15)}
	architecture, records, err := trait.Simulate(genotypes, nil, options, progress.Reporter{})
	if err != nil {
		log.Fatal(err)
	}
	records, architecture.Thresholds, err = trait.Threshold(records, trait.Cut{Shares: []float64{0.9, 0.1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d QTL, residual variance %.2f\n", len(architecture.QTL), architecture.ResidualVariance)
	fmt.Println(records.Names())
	// Output:
	// 50 QTL, residual variance 0.55
	// [id generation sex set y true_additive true_dominance true_total liability]
}
