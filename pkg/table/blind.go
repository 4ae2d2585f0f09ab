package table

import (
	"fmt"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/pheno"
)

// Blind returns the table as a fitter may see it: without QTL, true values or records other than the training ones.
func (t *Table) Blind() (*Table, error) {
	blind := *t
	switch t.Kind {
	case Architecture, Scores:
		return nil, fmt.Errorf("the table of %s tells the truth, so it cannot be made blind; drop --blind", t.Kind)
	case Genotypes:
		blind.Genotypes = t.Genotypes.SelectLoci(t.Genotypes.WithRole(geno.Marker))
	case Phenotypes:
		sets, err := pheno.Sets(t.Frame)
		if err != nil {
			return nil, t.Fault(err)
		}
		blind.Frame = t.Frame.Without(pheno.IsTruth).Where(func(row int) bool { return sets[row] == pheno.Train })
	case Predictions:
		blind.Frame = t.Frame.Without(func(name string) bool { return name == pheno.Y || name == fit.YAdjusted || pheno.IsTruth(name) })
	}
	return &blind, nil
}
