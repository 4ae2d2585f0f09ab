// Command gsim-pheno simulates a trait on genotypes.
package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/table"
	"github.com/gsim/gsim/pkg/trait"
)

func main() {
	stage.Main(stage.Command{
		Name:     "gsim-pheno",
		Summary:  "simulate a trait with additive and dominance effects",
		Operands: "[GENOTYPES] [ARCHITECTURE]",
		Details: `Draws effects for the QTL, scales them to h² and d² of a phenotypic variance of
1, and emits a record for each individual with its true values. An architecture
table among the operands supplies the effects, which are rescaled only if --h2
is given.`,
		Examples: []string{
			"gsim-pop --preset mini -o geno.arrow",
			"gsim-pheno geno.arrow --h2 0.3 --d2 0.1 --architecture qtl.arrow -o pheno.arrow",
			"gsim-pheno geno.arrow qtl.arrow --test none --seed 2 -o again.tsv",
		},
		Flags: []cli.Flag{
			stage.Float("h2", "additive `SHARE` of the phenotypic variance (default: 0.3)", stage.NoDefault, 0, 1),
			stage.Float("d2", "dominance `SHARE` of the phenotypic variance (default: 0)", stage.NoDefault, 0, 1),
			stage.Int("qtl", "use `N` of the QTL, or draw them from the markers if there is none (default: all QTL)", 0, 1, geno.MaxLoci),
			stage.Choice("distribution", "draw effects from the distribution `NAME` (default: gamma)", "", trait.Gamma, trait.Normal),
			stage.Float("shape", "`SHAPE` of the gamma distribution (default: 0.42)", stage.NoDefault, 1e-3, 1e6),
			stage.Float("dominance-mean", "`MEAN` degree of dominance, for directional dominance (default: 0)", stage.NoDefault, -1e3, 1e3),
			stage.Float("dominance-sd", "`SD` of the degree of dominance (default: 1)", stage.NoDefault, 0, 1e3),
			stage.Choice("scale", "scale to this `VARIANCE` (default: expected if the genotypes are simulated, else realised)", "", trait.Expected, trait.Realised),
			stage.Text("test", "the test `SET`: none, a share, a count, or generations such as G5 (default: the last generation, else a fifth)"),
			stage.Int("train-size", "train on `N` individuals; larger sets contain smaller ones", 0, 1, geno.MaxSamples),
		},
		Makes:       table.Phenotypes,
		Sides:       []table.Kind{table.Architecture},
		Run:         simulate,
		Subcommands: []stage.Command{thresholdCommand, mergeCommand},
	})
}

func options(s *stage.Stage) (trait.Options, error) {
	test, err := trait.ParseTest(s.String("test"))
	if err != nil {
		return trait.Options{}, err
	}
	o := trait.Options{
		Seed: s.Seed(), H2: s.OptionalFloat("h2"), D2: s.OptionalFloat("d2"), QTL: s.Int("qtl"),
		Distribution: trait.Distribution(s.String("distribution")), Shape: s.OptionalFloat("shape"),
		DominanceMean: s.OptionalFloat("dominance-mean"), DominanceSD: s.OptionalFloat("dominance-sd"),
		Scale: trait.Scale(s.String("scale")), Test: test, TrainSize: s.Int("train-size"),
	}
	return o, o.Validate()
}

func simulate(s *stage.Stage) error {
	o, err := options(s)
	if err != nil {
		return stage.Misuse(err)
	}
	tables, err := s.Tables(table.Options{NeedGenotypes: true})
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(tables, isRecordsFile); i >= 0 {
		return stage.Misusef("%s holds phenotypes, which this stage would replace; an architecture needs the columns id and a", tables[i].Source)
	}
	// The old trait's tables are about to be replaced, so they need not agree with a given architecture.
	for _, t := range tables {
		t.Meta.Trait = ""
	}
	set, err := s.Gather(tables, table.Genotypes)
	if err != nil {
		return err
	}
	given, err := givenArchitecture(s, set)
	if err != nil {
		return err
	}
	if given == nil || s.IsSet("h2") {
		delete(set, table.Model) // it is of another trait
	}
	o.Population = set[table.Genotypes].Meta.Population
	architecture, records, err := trait.Simulate(set[table.Genotypes].Genotypes, given, o, s.Report)
	if err != nil {
		return err
	}
	meta := set.Inherit(s.Step())
	meta.Trait = architecture.Tag()
	return s.Emit(set, &table.Table{Kind: table.Phenotypes, Meta: meta, Frame: records}, table.FromArchitecture(architecture, meta))
}

func isRecordsFile(t *table.Table) bool {
	return t.Kind == table.Phenotypes && t.Source != table.StandardInput && t.Meta.Command == ""
}

// givenArchitecture returns the effects among the inputs. Those of an earlier stage in the pipe give way to a request for new ones.
func givenArchitecture(s *stage.Stage, set table.Set) (*trait.Architecture, error) {
	t := set[table.Architecture]
	drawing := []string{"qtl", "distribution", "shape", "dominance-mean", "dominance-sd"}
	if t == nil || t.Source == table.StandardInput && slices.ContainsFunc(drawing, s.IsSet) {
		return nil, nil
	}
	return t.Architecture()
}
