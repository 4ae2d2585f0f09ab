package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/mate"
	"github.com/gsim/gsim/pkg/pop"
	"github.com/gsim/gsim/pkg/table"
)

var breedCommand = stage.Command{
	Name:     "breed",
	Summary:  "make the next generation",
	Operands: "[GENOTYPES] [PHENOTYPES|PREDICTIONS|MATINGS]",
	Details: `Chooses parents, pairs them at random and emits their progeny, with pedigree, phase
and QTL. A table of matings (sire, dam and optionally litter) takes the place of both steps.`,
	Examples: []string{
		"gsim-pop --preset mini | gsim-pheno | gsim-fit gblup > herd.arrows",
		"gsim-pop breed herd.arrows --by additive --sires 10 --dams 100 --litter 5 -o progeny.arrow",
		"gsim-pop breed progeny.arrow --doubled-haploids --parents 20 --progeny 200 -o lines.vcf.gz",
	},
	Flags: slices.Concat(selectionFlags(), []cli.Flag{
		stage.Int("progeny", "make `N` progeny in all (default: a litter for each dam, or as many as there are candidates)", 0, 1, geno.MaxSamples),
		stage.Int("litter", "make `N` progeny of each mating (default: 1)", 0, 1, geno.MaxSamples),
		stage.Switch("self", "self each parent"),
		stage.Switch("doubled-haploids", "double one gamete of a parent for each progeny"),
		stage.File("map", "take the genetic map from `FILE`: PLINK's .map, or the column cm with id or with chrom and pos"),
		stage.Float("cm-per-mb", "make the genetic map from base pairs, at `RATE`", stage.NoDefault, 1e-6, 1e6),
		stage.Switch("random-phase", "give unphased heterozygotes a random phase"),
		stage.Switch("fill-missing", "draw the parents' missing calls at the genotype frequencies"),
		keepQTLFlag(),
	}),
	Makes: table.Genotypes,
	Run:   breed,
}

func breed(s *stage.Stage) error {
	selection, err := chooseSelection(s)
	switch {
	case err != nil:
		return err
	case s.IsSet("map") && s.IsSet("cm-per-mb"):
		return stage.Misusef("give either --map or --cm-per-mb")
	case s.Bool("self") && s.Bool("doubled-haploids"):
		return stage.Misusef("give either --self or --doubled-haploids")
	case s.Bool("lowest") && !s.IsSet("by"):
		return stage.Misusef("--lowest needs the column to select on; add --by")
	case isAlone(s) && (s.IsSet("sires") || s.IsSet("dams")):
		return stage.Misusef("selfed and doubled progeny have one parent; choose them with --parents")
	}
	set, err := s.Inputs(table.Options{NeedGenotypes: true}, table.Genotypes)
	if err != nil {
		return err
	}
	parents, crosses, err := chooseCrosses(s, set, selection)
	if err != nil {
		return err
	}
	if parents.Loci, err = chooseMap(s, parents.Loci); err != nil {
		return err
	}
	progeny, err := pop.Breed(&parents, crosses, pop.Breeding{
		Seed: s.Seed(), DoubledHaploids: s.Bool("doubled-haploids"), RandomPhase: s.Bool("random-phase"), FillMissing: s.Bool("fill-missing"),
	})
	if err != nil {
		return set[table.Genotypes].Fault(err)
	}
	s.Report.Notef("G%d: %d progeny of %d matings, on a map of %.0f cM", progeny.Samples[0].Generation, len(progeny.Samples), len(crosses), pop.MapLength(progeny.Loci))
	// Only what holds for any individual passes on to the progeny.
	meta := set.Inherit(s.Step())
	maps.DeleteFunc(set, func(kind table.Kind, _ *table.Table) bool { return kind != table.Architecture && kind != table.Model })
	return emitGenotypes(s, set, progeny, meta)
}

func isAlone(s *stage.Stage) bool { return s.Bool("self") || s.Bool("doubled-haploids") }

func chooseCrosses(s *stage.Stage, set table.Set, selection mate.Selection) (geno.Matrix, []pop.Cross, error) {
	brood := mate.Brood{Progeny: s.Int("progeny"), Litter: s.Int("litter")}
	if given := set[table.Matings]; given != nil {
		m := *set[table.Genotypes].Genotypes
		for _, flag := range []string{"sires", "dams", "parents", "among", "by", "self"} {
			if s.IsSet(flag) {
				return m, nil, stage.Misusef("the matings in %s name the parents; drop them, or --%s", given.Source, flag)
			}
		}
		crosses, err := mate.FromTable(given.Frame, m.Samples, brood)
		return m, crosses, given.Fault(err)
	}
	selection.Sexless = selection.Sexless || isAlone(s)
	m, parents, err := chooseParents(s, set, selection)
	if err != nil {
		return m, nil, err
	}
	crosses, err := parents.AtRandom(m.Samples, brood, isAlone(s), s.Seed())
	return m, crosses, err
}

func chooseMap(s *stage.Stage, loci []geno.Locus) ([]geno.Locus, error) {
	switch {
	case s.IsSet("cm-per-mb"):
		return pop.WithRate(loci, s.Float64("cm-per-mb")), nil
	case !s.IsSet("map"):
		return loci, nil
	}
	points, err := table.ReadMap(s.String("map"))
	if err != nil {
		return nil, err
	}
	if loci, err = pop.WithMap(loci, points); err != nil {
		return nil, fmt.Errorf("%s: %w", s.String("map"), err)
	}
	return loci, nil
}
