package main

import (
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/table"
	"github.com/gsim/gsim/pkg/trait"
)

var thresholdCommand = stage.Command{
	Name:     "threshold",
	Summary:  "cut a continuous trait into ordered classes",
	Operands: "[PHENOTYPES] [ARCHITECTURE]",
	Details:  "y becomes the class, counted from 1, and the old y becomes the column liability.",
	Examples: []string{
		"gsim-pop --preset mini | gsim-pheno --h2 0.3 -o liability.arrow",
		"gsim-pheno threshold liability.arrow --thresholds 2 -o classes.arrow",
		"gsim-pheno threshold liability.arrow --shares 0.9,0.1 -o disease.tsv",
	},
	Flags: []cli.Flag{
		stage.Int("thresholds", "cut at `T` points, into classes of equal probability", 0, 1, trait.MaxThresholds),
		stage.List("shares", "cut into classes with these `SHARES`, from the lowest"),
		stage.IDFlag(),
	},
	Makes: table.Phenotypes,
	Sides: []table.Kind{table.Architecture},
	Run:   threshold,
}

func threshold(s *stage.Stage) error {
	cut := trait.Cut{Thresholds: s.Int("thresholds")}
	for _, text := range s.StringSlice("shares") {
		share, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return stage.Misusef("--shares takes numbers such as 0.9,0.1, not %q", text)
		}
		cut.Shares = append(cut.Shares, share)
	}
	if err := cut.Validate(); err != nil {
		return stage.Misuse(err)
	}
	set, err := s.Inputs(table.Options{}, table.Phenotypes)
	if err != nil {
		return err
	}
	records, points, err := trait.Threshold(set[table.Phenotypes].Frame, cut)
	if err != nil {
		return set[table.Phenotypes].Fault(err)
	}
	meta := set.Inherit(s.Step())
	made := []*table.Table{{Kind: table.Phenotypes, Meta: meta, Frame: records}}
	if t := set[table.Architecture]; t != nil && t.Meta.Scale != nil {
		architecture, err := t.Architecture()
		if err != nil {
			return err
		}
		architecture.Thresholds = points
		made = append(made, table.FromArchitecture(architecture, meta))
	}
	return s.Emit(set, made...)
}
