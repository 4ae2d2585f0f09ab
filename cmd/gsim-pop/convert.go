package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/table"
	"github.com/gsim/gsim/pkg/trait"
)

var convertCommand = stage.Command{
	Name:     "convert",
	Summary:  "convert genotypes from any format to any other",
	Operands: "[FILE...]",
	Details:  "Reads genotypes and writes them as .arrow, .bed, .vcf or .vcf.gz, or down the pipe.",
	Examples: []string{
		"gsim-pop --preset mini | gsim-pop convert -o herd.bed",
		"gsim-pop convert herd.bed --qtl 100 -o hidden.arrow",
	},
	Flags: []cli.Flag{
		stage.Int("qtl", "turn `N` polymorphic markers into QTL, which fitters do not see", 0, 1, geno.MaxLoci),
		keepQTLFlag(),
	},
	Makes: table.Genotypes,
	Run:   convert,
}

func convert(s *stage.Stage) error {
	set, err := s.Inputs(table.Options{}, table.Genotypes)
	if err != nil {
		return err
	}
	genotypes := set[table.Genotypes].Genotypes
	if s.IsSet("qtl") {
		loci, err := trait.DrawQTL(genotypes, s.Int("qtl"), s.Seed())
		if err != nil {
			return set[table.Genotypes].Fault(err)
		}
		genotypes = genotypes.WithQTL(loci)
	}
	return emitGenotypes(s, set, genotypes, set.Inherit(s.Step()))
}
