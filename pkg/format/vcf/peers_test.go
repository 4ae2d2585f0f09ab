package vcf_test

import (
	"cmp"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gsim/gsim/pkg/format/bgzf"
	ft "github.com/gsim/gsim/pkg/format/internal/formattest"
	"github.com/gsim/gsim/pkg/format/plink"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/progress"
)

// sameAsBcftools compares a matrix with the biallelic records with GT that bcftools finds in a file.
func sameAsBcftools(t *testing.T, dir ft.Dir, path string, m *geno.Matrix) {
	t.Helper()
	ft.Equal(t, m.IDs(), strings.Fields(dir.Run("bcftools", "query", "-l", path)))
	var loci []geno.Locus
	var states [][]int
	for line := range strings.Lines(dir.Run("bcftools", "view", "-H", "-M2", path)) {
		fields := strings.Fields(line)
		if !strings.HasPrefix(fields[8], "GT") {
			continue
		}
		pos, err := strconv.ParseInt(fields[1], 10, 64)
		ft.Must(t, err)
		locus := geno.Locus{Chrom: fields[0], Pos: pos, ID: fields[2], Ref: fields[3], Alt: fields[4]}
		if locus.ID == "." {
			locus.ID = locus.PositionalID()
		}
		var row []int
		for _, column := range fields[9:] {
			gt, _, _ := strings.Cut(column, ":")
			state := int(gt[0]-'0') + int(gt[len(gt)-1]-'0')
			if strings.Contains(gt, ".") {
				state = geno.Missing
			}
			row = append(row, state)
		}
		loci, states = append(loci, locus), append(states, row)
	}
	ft.Equal(t, m.Loci, loci)
	ft.Equal(t, testkit.States(m), states)
}

func TestPeersReadOurFilesUnchanged(t *testing.T) {
	for _, phased := range []bool{true, false} {
		m, dir := testkit.Genotypes(1, 67, 30, 0.05), ft.NewDir(t)
		m.Phased, m.Loci[1].Alt, m.Loci[29].Chrom = phased, ".", "scaffold_7"
		dir.Put("a.vcf", write(t, m, 7))
		sameAsBcftools(t, dir, "a.vcf", m)

		dir.Run("plink2", "--vcf", "a.vcf", "--allow-extra-chr", "--make-bed", "--out", "b")
		open := func(name string) io.Reader { return strings.NewReader(dir.Get(name)) }
		r, err := plink.NewBedReader(open("b.bed"), open("b.bim"), open("b.fam"), progress.Reporter{})
		ft.Must(t, err)
		got, err := geno.ReadAll(r)
		ft.Must(t, err)
		ft.Same(t, got, m)
	}
}

func TestMapRoleAndPhaseSurviveBcftools(t *testing.T) {
	m, dir := testkit.Genotypes(1, 5, 4, 0.05).WithQTL([]int{0, 1}), ft.NewDir(t)
	m.Loci[1].CM, m.Loci[2].CM, m.Loci[3].Ref = 0.125, 80.5, "."
	dir.Put("a.vcf", write(t, m, 4))
	dir.Run("bcftools", "view", "-Ob", "-o", "a.bcf", "a.vcf") // BCF needs everything declared
	m.Loci[3].Ref = "N"
	ft.Equal(t, mustRead(t, dir.Run("bcftools", "view", "a.bcf")), m)
}

func TestSpecificationFiles(t *testing.T) {
	paths, err := filepath.Glob(testkit.Reference(t, "data/vcf/*.vcf"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d files: %v", len(paths), err)
	}
	refusals := map[string]string{"passed_ploidy_000.vcf": "more than two alleles", "passed_fileformat_header_001.vcf": "no records"}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			path, err := filepath.Abs(path)
			ft.Must(t, err)
			dir, words := ft.NewDir(t), refusals[filepath.Base(path)]
			m, err := read(ft.ReadFile(t, path), progress.Reporter{})
			if words != "" || dir.Run("bcftools", "query", "-l", path) == "" {
				ft.Refused(t, err, cmp.Or(words, "names no samples"))
				return
			}
			ft.Must(t, err)
			sameAsBcftools(t, dir, path, m)
		})
	}
}

func TestMaize(t *testing.T) {
	file, dir := ft.ReadFile(t, testkit.Reference(t, "data/maize/chr9.vcf.gz")), ft.NewDir(t)
	dir.Put("a.vcf.gz", file)
	r, err := bgzf.NewReader(strings.NewReader(file))
	ft.Must(t, err)
	text, err := io.ReadAll(r)
	ft.Must(t, err)
	sameAsBcftools(t, dir, "a.vcf.gz", mustRead(t, string(text)))
}
