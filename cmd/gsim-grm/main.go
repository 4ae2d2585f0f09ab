// Command gsim-grm computes genomic relationship matrices.
package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/table"
)

func main() {
	stage.Main(stage.Command{
		Name:     "gsim-grm",
		Summary:  "compute genomic relationship matrices",
		Operands: "[GENOTYPES]",
		Details: `Computes VanRaden's additive matrix G and Vitezica's dominance matrix D from the
markers; QTL are never used. Given matrices and no genotypes, it converts them.`,
		Examples: []string{
			"gsim-pop --preset mini -o geno.arrow",
			"gsim-grm geno.arrow --kind additive,dominance -o grm.arrow",
			"gsim-grm geno.arrow --coding gcta -o herd.grm.bin",
			"gsim-grm geno.arrow --part 1/2 -o first.arrow",
		},
		Flags: []cli.Flag{
			stage.List("kind", "the `MATRICES` to compute: additive, dominance or additive,dominance (default: additive)"),
			stage.Choice("coding", "use the definition `NAME`", grm.VanRaden, grm.Codings...),
			stage.File("freq", "take allele frequencies from `FILE`, with the columns id, alt and freq, or from plink2 --freq"),
			stage.Text("part", "compute only part `I/N` of the work; any stage takes all N files as one"),
			stage.Float("memory", "hold at most `GB` of matrices, and write larger ones as they are computed (default: 2)", stage.NoDefault, 1e-6, 1e6),
		},
		Makes: table.Relationships,
		Run:   compute,
	})
}

func compute(s *stage.Stage) error {
	kinds, err := chooseKinds(s.StringSlice("kind"))
	if err != nil {
		return err
	}
	options, err := chooseOptions(s)
	if err != nil {
		return err
	}
	set, err := s.Inputs(table.Options{NeedGenotypes: true})
	if err != nil {
		return err
	}
	genotypes := set[table.Genotypes]
	if genotypes == nil {
		if given := set[table.Relationships]; given != nil && !slices.ContainsFunc([]string{"kind", "coding", "freq", "part"}, s.IsSet) {
			delete(set, table.Relationships)
			return s.Emit(set, given)
		}
		return s.Lacks(table.Genotypes, set.List())
	}
	markers := genotypes.Genotypes.Markers()
	if s.IsSet("freq") {
		if options.Frequencies, err = readFrequencies(s.String("freq"), markers.Loci()); err != nil {
			return err
		}
	}
	relationships, err := grm.Compute(markers, kinds, options, s.Report)
	if err != nil {
		return genotypes.Fault(err)
	}
	// The matrices belong to the genotypes alone, and serve any trait on them.
	meta := table.Set{table.Genotypes: genotypes}.Inherit(s.Step())
	return s.Emit(set, &table.Table{Kind: table.Relationships, Meta: meta, Relationships: relationships})
}

func chooseOptions(s *stage.Stage) (grm.Options, error) {
	o := grm.Options{Coding: grm.Coding(s.String("coding")), Memory: 1e9 * *cmp.Or(s.OptionalFloat("memory"), new(2.0))}
	if !s.IsSet("part") {
		return o, nil
	}
	index, of, _ := strings.Cut(s.String("part"), "/")
	o.Part, _ = strconv.Atoi(index)
	if o.Parts, _ = strconv.Atoi(of); o.Part < 1 || o.Part > o.Parts {
		return o, stage.Misusef("--part is %q; write I/N with I from 1 to N, such as 3/10", s.String("part"))
	}
	return o, nil
}

func chooseKinds(names []string) ([]grm.Kind, error) {
	if len(names) == 0 {
		return []grm.Kind{grm.Additive}, nil
	}
	for _, name := range names {
		if !slices.Contains(grm.Kinds, grm.Kind(name)) {
			return nil, stage.Misusef("--kind takes additive, dominance or additive,dominance, not %q; for other definitions see --coding", name)
		}
	}
	return slices.DeleteFunc(slices.Clone(grm.Kinds), func(kind grm.Kind) bool { return !slices.Contains(names, string(kind)) }), nil
}

func readFrequencies(path string, loci []geno.Locus) ([]float64, error) {
	given, err := table.ReadFrame(path)
	if err != nil {
		return nil, err
	}
	frequencies, err := grm.AlignFrequencies(given, loci)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return frequencies, nil
}
