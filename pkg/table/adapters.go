package table

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/format/bgzf"
	"github.com/gsim/gsim/pkg/format/gcta"
	"github.com/gsim/gsim/pkg/format/plink"
	"github.com/gsim/gsim/pkg/format/vcf"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/table/internal/arrowio"
)

// This file connects the packages under pkg/format, which know only readers and writers, to files and tables.

func genotypes(open func(*input) (geno.Reader, error)) func(*input, func(*Table) error) error {
	return one(func(in *input) (t *Table, err error) {
		t = &Table{Kind: Genotypes}
		if !in.skips(Genotypes) {
			t.blocks, err = open(in)
		}
		return t, err
	})
}

func copyBlocks(w geno.Writer, t *Table) error {
	return cmp.Or(geno.EachBlock(t.Blocks(), w.Write), w.Close())
}

func compressed(write func(io.Writer, *Table) error) func(io.Writer, *Table) error {
	return func(w io.Writer, t *Table) error {
		deflated := bgzf.NewWriter(w)
		return cmp.Or(write(deflated, t), deflated.Close())
	}
}

func openVCF(in *input) (geno.Reader, error) { return vcf.NewReader(in.Reader, in.Report) }

func writeVCF(w io.Writer, t *Table) error {
	contigs := t.contigs
	if t.Genotypes != nil {
		contigs = t.Genotypes.Chromosomes()
	}
	return copyBlocks(vcf.NewWriter(w, contigs), t)
}

func openBed(in *input) (geno.Reader, error) {
	bim, err := in.sibling(".bed", ".bim")
	if err != nil {
		return nil, err
	}
	fam, err := in.sibling(".bed", ".fam")
	if err != nil {
		return nil, err
	}
	return plink.NewBedReader(in.Reader, bim, fam, in.Report)
}

func writeBed(to target, t *Table) error {
	files, err := to.create(".bim", ".fam")
	if err != nil {
		return err
	}
	return copyBlocks(plink.NewBedWriter(files[0], files[1], files[2]), t)
}

func readFam(in *input) (*Table, error) {
	records, err := plink.FamPhenotypes(in.Reader)
	return &Table{Kind: Phenotypes, Frame: records}, err
}

// GCTA's files do not say which matrix they hold, except by the name PREFIX.d.grm.bin
// for dominance. So that no name can pass D off as G, gsim adds a file that says it.
const gctaKindEnding = ".grm.kind"

var gctaSiblings = []string{".grm.N.bin", ".grm.id", gctaKindEnding}

func readGCTA(in *input) (*Table, error) {
	idFile, err := in.sibling(".grm.bin", ".grm.id")
	if err != nil {
		return nil, err
	}
	ids, matrix, err := gcta.Read(in.Reader, idFile)
	if err != nil {
		return nil, err
	}
	stem, kind := strings.TrimSuffix(in.name, ".grm.bin"), grm.Additive
	if stated, err := os.ReadFile(stem + gctaKindEnding); err == nil {
		kind = grm.Kind(strings.TrimSpace(string(stated)))
	} else if strings.HasSuffix(stem, ".d") {
		kind = grm.Dominance
	}
	if !slices.Contains(grm.Kinds, kind) {
		return nil, errors.New(stem + gctaKindEnding + " must say additive or dominance")
	}
	return &Table{Kind: Relationships, Relationships: &grm.Relationships{IDs: ids, Matrices: map[grm.Kind]*grm.Matrix{kind: matrix}}}, nil
}

// writeGCTA writes a second matrix under GCTA's name for dominance.
func writeGCTA(to target, t *Table) error {
	if t.Relationships.Part != nil {
		return errPartFormat
	}
	for _, kind := range t.Relationships.Kinds() {
		files, err := to.create(gctaSiblings...)
		if err != nil {
			return err
		}
		if err := gcta.Write(files[0], files[1], files[2], t.Relationships.IDs, t.Relationships.Matrices[kind]); err != nil {
			return err
		}
		if _, err := io.WriteString(files[3], string(kind)+"\n"); err != nil {
			return err
		}
		to.stem += ".d"
	}
	return nil
}

func readAnyFrame(in *input) (f *frame.Frame, err error) {
	if !isArrow(in) {
		return in.readText(in.Reader)
	}
	defer arrowio.Catch(&err)
	batches, err := arrowio.NewSource(in.Reader, in.file).Next()
	if err != nil {
		return nil, err
	}
	return decodeFrame(batches)
}
