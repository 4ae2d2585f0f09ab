package plink

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/pheno"
	"github.com/gsim/gsim/pkg/progress"
)

const (
	unknownParent    = "0"
	missingPhenotype = -9
)

// famFile holds a .fam file, by row.
type famFile struct {
	samples    []geno.Sample
	phenotypes []string
	lines      []int
}

// FamPhenotypes reads the columns id, sex and y from a .fam file, with the IDs that a
// BedReader gives. A phenotype of -9 is missing; 0 is a value.
func FamPhenotypes(fam io.Reader) (*frame.Frame, error) {
	file, err := readFam(fam, progress.Reporter{})
	if err != nil {
		return nil, fmt.Errorf(".fam %w", err)
	}
	sexes, y := make([]string, len(file.samples)), make([]float64, len(file.samples))
	for i, text := range file.phenotypes {
		value, ok := frame.ParseNumber(text)
		if !ok {
			return nil, fmt.Errorf(".fam line %d: phenotype %.40q is not a number; use a decimal point, and -9 for a missing value", file.lines[i], text)
		}
		if value == missingPhenotype {
			value = math.NaN()
		}
		sexes[i], y[i] = string(file.samples[i].Sex), value
	}
	table := frame.New(frame.Texts(pheno.ID, file.ids()), frame.Texts(pheno.Sex, sexes), frame.Reals(pheno.Y, y))
	table.Lines = file.lines
	return table, nil
}

func readFam(r io.Reader, report progress.Reporter) (*famFile, error) {
	in, file := newColumnReader(r, "family, individual, sire, dam, sex, phenotype"), &famFile{}
	for row := new(columns); ; {
		line, err := in.next(row)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if len(file.samples) == geno.MaxSamples {
			return nil, line.Errorf("%w", genofile.ErrTooManySamples)
		}
		sex, ok := parseSex(string(row[4]))
		if !ok {
			return nil, line.Errorf("sex %.40q is not 1 (male), 2 (female) or 0 (unknown); the file takes no header, and no white space in names", row[4])
		}
		file.samples = append(file.samples, geno.Sample{
			Family: string(row[0]), ID: string(row[1]), Sire: parseParent(row[2]), Dam: parseParent(row[3]), Sex: sex,
		})
		file.phenotypes, file.lines = append(file.phenotypes, string(row[5])), append(file.lines, line.Number)
	}
	if len(file.samples) == 0 {
		return nil, errors.New("lists no samples")
	}
	return file, genofile.MakeIDsUnique(file.samples, file.lines, report)
}

func (f *famFile) ids() []string { return (&geno.Matrix{Samples: f.samples}).IDs() }

func parseParent(text []byte) string {
	if string(text) == unknownParent {
		return ""
	}
	return string(text)
}

func parseSex(text string) (sex geno.Sex, ok bool) {
	switch strings.ToUpper(text) {
	case "1", "M":
		return geno.Male, true
	case "2", "F":
		return geno.Female, true
	case "0", "-9", "U":
		return "", true
	}
	return "", frame.IsMissing(text)
}

var sexCodes = map[geno.Sex]int{geno.Male: 1, geno.Female: 2}

func formatFam(block *geno.Matrix) ([]byte, error) {
	if err := genofile.CheckSamples(block.IDs()); err != nil {
		return nil, err
	}
	var out []byte
	for _, s := range block.Samples {
		family := cmp.Or(s.Family, s.ID)
		for _, name := range []string{s.ID, family, s.Sire, s.Dam} {
			if genofile.HasSpace(name) {
				return nil, fmt.Errorf("cannot hold the white space in the ID %.40q; rename it, or write VCF or Arrow", name)
			}
		}
		if s.ID == unknownParent || family[0] == '#' {
			return nil, fmt.Errorf("cannot hold sample %.40q, as 0 means unknown and # starts a comment; rename it, or write VCF or Arrow", s.ID)
		}
		out = fmt.Appendf(out, "%s\t%s\t%s\t%s\t%d\t%d\n",
			family, s.ID, cmp.Or(s.Sire, unknownParent), cmp.Or(s.Dam, unknownParent), sexCodes[s.Sex], missingPhenotype)
	}
	return out, nil
}
