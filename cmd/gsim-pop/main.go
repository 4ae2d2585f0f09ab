// Command gsim-pop simulates a breeding population, converts genotypes, and plans and breeds further generations.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/pop"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/table"
)

func main() {
	stage.Main(stage.Command{
		Name:    "gsim-pop",
		Summary: "simulate a breeding population",
		Details: `Runs a population forward through its history, with meiosis and mutation, and
emits phased genotypes at markers and QTL, with sexes and pedigree. The design
is a readable file: print a preset, edit it, and pass it to --design.`,
		Examples: []string{
			"gsim-pop --preset mini --seed 1 -o geno.arrow",
			"gsim-pop --preset mini --print-design > herd.toml",
			"gsim-pop --design herd.toml --markers 1000 --sample G0:300,G1:100 -o herd.vcf.gz",
		},
		Flags: []cli.Flag{
			stage.Choice("preset", "use the built-in design `NAME`", "", pop.Presets()...),
			stage.File("design", "read the design from `FILE`"),
			stage.Switch("print-design", "print the preset, for editing, and stop"),
			stage.Int("markers", "emit `N` markers (default: the design's)", 0, 1, geno.MaxLoci),
			stage.Int("qtl", "emit `N` QTL (default: the design's)", -1, 0, geno.MaxLoci),
			stage.Text("sample", "emit these `ANIMALS`: all, a total, or counts by generation such as G1-G4:1500,G5:500"),
			keepQTLFlag(),
		},
		Makes:       table.Genotypes,
		Run:         simulate,
		Subcommands: []stage.Command{convertCommand, breedCommand, mateCommand},
	})
}

func simulate(s *stage.Stage) error {
	if len(s.Operands) > 0 {
		return stage.Misusef("a simulation reads no input; to read %s, use gsim-pop convert", s.Operands[0])
	}
	if s.IsSet("preset") == s.IsSet("design") {
		return stage.Misusef("give either --preset (%s) or --design FILE", strings.Join(pop.Presets(), " or "))
	}
	if s.Bool("print-design") {
		return printDesign(s)
	}
	design, err := chooseDesign(s)
	if err != nil {
		return err
	}
	genotypes, err := pop.Simulate(design, s.Seed(), s.Report)
	if err != nil {
		return err
	}
	markers := genotypes.Markers()
	s.Report.Notef("%d animals, %d markers, %d QTL; mean adjacent r² %.3f",
		markers.N(), len(markers.Loci()), len(genotypes.Loci)-len(markers.Loci()), pop.AdjacentR2(markers))
	return emitGenotypes(s, table.Set{}, genotypes, table.Meta{Step: s.Step(), Population: design.Tag(s.Seed())})
}

func printDesign(s *stage.Stage) error {
	for _, flag := range []string{"design", "markers", "qtl", "sample", "output"} {
		if s.IsSet(flag) {
			return stage.Misusef("--print-design prints a preset as it is, to standard output; drop --%s", flag)
		}
	}
	text, err := pop.PresetText(s.String("preset"))
	if err != nil {
		return err
	}
	return stage.Print(func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// chooseDesign applies the flags to the preset or file.
func chooseDesign(s *stage.Stage) (design pop.Design, err error) {
	if s.IsSet("design") {
		design, err = readDesign(s.String("design"))
	} else {
		design, err = pop.Preset(s.String("preset"))
	}
	if err != nil {
		return design, err
	}
	if s.IsSet("markers") {
		design.Markers.Count = s.Int("markers")
	}
	if s.IsSet("qtl") {
		design.QTL.Count = s.Int("qtl")
	}
	if s.IsSet("sample") {
		if design.Sample, err = design.ParseSample(s.String("sample")); err != nil {
			return design, stage.Misusef("--sample: %w", err)
		}
	}
	return design, stage.Misuse(design.Validate())
}

func readDesign(path string) (pop.Design, error) {
	file, err := os.Open(path)
	if err != nil {
		return pop.Design{}, err
	}
	defer file.Close()
	design, err := pop.ReadDesign(file)
	if err != nil {
		return design, fmt.Errorf("%s: %w", path, err)
	}
	return design, nil
}

func keepQTLFlag() cli.Flag {
	return stage.Switch("keep-qtl", "write the QTL also to formats where other programs will take them for markers")
}

// withoutQTL leaves the QTL out of formats that would pass them off as markers.
func withoutQTL(s *stage.Stage, r geno.Reader, report progress.Reporter) geno.Reader {
	if s.Bool("keep-qtl") || !s.Bool("dosages") && (!s.ToFile() || table.KeepsRoles(s.String("output"))) {
		return r
	}
	qtl := 0
	return geno.ReaderFunc(func() (*geno.Matrix, error) {
		block, err := r.Read()
		if errors.Is(err, io.EOF) && qtl > 0 {
			report.Notef("left %d QTL out of %s; --keep-qtl writes them too", qtl, cmp.Or(s.String("output"), "the dosages"))
		}
		if err != nil || block.WithRole(geno.QTL) == nil {
			return block, err
		}
		markers := block.WithRole(geno.Marker)
		qtl += len(block.Loci) - len(markers)
		return block.SelectLoci(markers), nil
	})
}

func emitGenotypes(s *stage.Stage, set table.Set, genotypes *geno.Matrix, meta table.Meta) error {
	genotypes, err := geno.ReadAll(withoutQTL(s, genotypes.Blocks(), s.Report))
	if err != nil {
		return err
	}
	meta.Trait = ""
	form := table.DosageForm{Arrow: s.Bool("dosages"), Alleles: s.Bool("alleles")}
	return s.Emit(set, &table.Table{Kind: table.Genotypes, Meta: meta, Genotypes: genotypes, Dosages: form})
}
