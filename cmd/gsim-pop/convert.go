package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/format/dosage"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/table"
	"github.com/gsim/gsim/pkg/trait"
)

var convertCommand = stage.Command{
	Name:     "convert",
	Summary:  "convert genotypes from any format to any other, filter them and merge them",
	Operands: "[FILE...]",
	Details: `Reads genotypes and writes them in the format that -o names, or down the pipe.
Several inputs merge: the same samples at other markers, or other samples at the same markers.
Filters apply in the order listed, after merging, and never drop a QTL.`,
	Examples: []string{
		"gsim-pop --preset mini | gsim-pop convert -o herd.bed",
		"gsim-pop convert herd.bed --qtl 100 -o hidden.arrow",
		"gsim-pop convert herd.bed --maf 0.05 --call-rate 0.9 -o dosages.csv",
	},
	Flags: []cli.Flag{
		stage.File("keep", "keep only the samples listed in `FILE`: an ID, or FID and IID, on each line"),
		stage.File("remove", "drop the samples listed in `FILE`"),
		stage.List("chrom", "keep only the markers on the chromosomes `NAMES`"),
		stage.List("not-chrom", "drop the markers on the chromosomes `NAMES`"),
		stage.File("extract", "keep only the markers listed in `FILE`"),
		stage.File("exclude", "drop the markers listed in `FILE`"),
		stage.Float("sample-call-rate", "drop samples called at less than the `SHARE` of markers", stage.NoDefault, 0, 1),
		stage.Float("call-rate", "drop markers called in less than the `SHARE` of samples", stage.NoDefault, 0, 1),
		stage.Float("maf", "drop markers whose minor allele frequency is below `X`", stage.NoDefault, 0, 0.5),
		stage.Choice("coding", "read a dosage table's numbers as `CODING`", "", dosage.Counts, dosage.Centred, dosage.Halves, dosage.Inbred),
		stage.Choice("rows", "read a dosage table's rows as `WHAT`", "", dosage.Individuals, dosage.Markers),
		stage.Switch("round", "take a dosage table's fractions to the nearest genotype"),
		stage.Float("missing", "read the `NUMBER` in a dosage table as a missing call", stage.NoDefault, -1e9, 1e9),
		stage.IDFlag(),
		stage.Switch("dosages", "write Arrow as a plain table for data frames: a row per individual, a column per marker"),
		stage.Switch("alleles", "name a dosage table's columns ID_ALT(/REF), so that the alleles are read back"),
		stage.Int("qtl", "turn `N` polymorphic markers into QTL, which fitters do not see", 0, 1, geno.MaxLoci),
		keepQTLFlag(),
	},
	Makes: table.Genotypes,
	Run:   convert,
}

func convert(s *stage.Stage) error {
	filter, err := chooseFilter(s)
	if err != nil {
		return err
	}
	tables, written, err := readOrStream(s, filter)
	if err != nil || written {
		return err
	}
	if tables, err = table.MergeGenotypes(tables, s.Report); err != nil {
		return err
	}
	set, err := s.Gather(tables, table.Genotypes)
	if err != nil {
		return err
	}
	if records := set[table.Phenotypes]; records != nil && s.ToFile() && records.Source != table.StandardInput {
		s.Report.Notef("%s was read as phenotypes and left out; if it holds dosages, give --coding", records.Source)
	}
	genotypes, err := geno.ReadAll(filter.Apply(set[table.Genotypes].Blocks(), s.Report))
	if err != nil {
		return set[table.Genotypes].Fault(err)
	}
	if s.IsSet("qtl") {
		loci, err := trait.DrawQTL(genotypes, s.Int("qtl"), s.Seed())
		if err != nil {
			return set[table.Genotypes].Fault(err)
		}
		genotypes = genotypes.WithQTL(loci)
	}
	return emitGenotypes(s, set, genotypes, set.Inherit(s.Step()))
}

// readOrStream writes the output straight from the input where it can, and otherwise returns the input's tables.
func readOrStream(s *stage.Stage, filter geno.Filter) (tables []*table.Table, written bool, err error) {
	sources, err := s.Sources()
	if err != nil {
		return nil, false, err
	}
	o := table.Options{ID: s.String("id"), Report: s.Report, NeedGenotypes: true, Dosages: dosage.Options{
		Coding: dosage.Coding(s.String("coding")), Rows: dosage.Rows(s.String("rows")), Round: s.Bool("round"), Missing: s.OptionalFloat("missing"),
	}}
	c := table.Conversion{From: sources[0], To: s.String("output"), Options: o, Step: s.Step()}
	c.Edit = func(r geno.Reader, report progress.Reporter) geno.Reader {
		return withoutQTL(s, filter.Apply(r, report), report)
	}
	if len(sources) > 1 || s.IsSet("qtl") || s.Bool("dosages") || !c.Streams() {
		tables, err = s.Tables(o)
		return tables, false, err
	}
	switch tables, written, err = c.Run(s.Output); {
	case err != nil:
		return nil, false, err
	case written:
		return nil, true, s.Output.Commit()
	}
	return tables, false, table.SupplyGenotypes(tables)
}

func chooseFilter(s *stage.Stage) (f geno.Filter, err error) {
	f = geno.Filter{Chromosomes: nameSet(s.StringSlice("chrom")), NotChromosomes: nameSet(s.StringSlice("not-chrom"))}
	f.SampleCallRate, f.CallRate, f.MAF = s.Float64("sample-call-rate"), s.Float64("call-rate"), s.Float64("maf")
	for _, list := range []struct {
		flag    string
		names   *geno.Names
		samples bool
	}{{"keep", &f.Keep, true}, {"remove", &f.Remove, true}, {"extract", &f.Extract, false}, {"exclude", &f.Exclude, false}} {
		if s.IsSet(list.flag) {
			if *list.names, err = table.ReadNames(s.String(list.flag), list.samples); err != nil {
				return f, err
			}
		}
	}
	return f, nil
}

func nameSet(names []string) geno.Names {
	if len(names) == 0 {
		return nil
	}
	set := geno.Names{}
	for _, name := range names {
		set[strings.TrimSpace(name)] = true
	}
	return set
}
