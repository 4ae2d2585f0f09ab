package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/table"
)

var predictCommand = stage.Command{
	Name:     "predict",
	Summary:  "score individuals with a saved model",
	Operands: "MODEL [GENOTYPES]",
	Details:  "Aligns the genotypes to the model by marker and allele, and fills missing calls\nfrom the training frequencies, so no candidate's score depends on another's.",
	Examples: []string{
		"gsim-pop --preset mini -o geno.arrow",
		"gsim-pheno geno.arrow | gsim-fit gblup --model model.arrow -o pred.tsv",
		"gsim-fit predict model.arrow geno.arrow -o candidates.tsv",
	},
	Flags: []cli.Flag{stage.Text("name", "call this run `NAME` (default: the model's)"), stage.IDFlag()},
	Makes: table.Predictions,
	Run:   predict,
}

func predict(s *stage.Stage) error {
	set, err := s.Inputs(table.Options{}, table.Model, table.Genotypes)
	if err != nil {
		return err
	}
	saved, candidates := set[table.Model], set[table.Genotypes]
	model := saved.Model()
	model.About.Name = cmp.Or(s.String("name"), model.About.Name)
	load, known := families[model.About.Family]
	if !known {
		return saved.Fault(fmt.Errorf("this gsim knows no model of the family %q; upgrade it", model.About.Family))
	}
	genotypes := candidates.Genotypes
	if markers := genotypes.WithRole(geno.Marker); len(markers) > 0 && len(markers) < len(genotypes.Loci) {
		genotypes = genotypes.SelectLoci(markers)
	}
	predictions, err := fit.Predict(model, load, genotypes, s.Report)
	if errors.Is(err, fit.ErrDamagedModel) {
		return saved.Fault(err)
	}
	if err != nil {
		return candidates.Fault(err)
	}
	meta := set.Inherit(s.Step())
	meta.Analysis = saved.Meta.Analysis
	meta.Runs = map[string]table.Run{model.About.Name: {Step: meta.Step, From: []table.Kind{table.Genotypes}}}
	return s.Emit(set, &table.Table{Kind: table.Predictions, Meta: meta, Frame: predictions})
}
