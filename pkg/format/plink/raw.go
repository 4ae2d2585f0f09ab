package plink

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/lines"
	"github.com/gsim/gsim/pkg/format/internal/samplemajor"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

var (
	rawHeader = regexp.MustCompile(`^\x{feff}?\s*#?FID\s+IID\s+PAT\s+MAT\s+SEX\s+PHENOTYPE`)
	rawMarker = regexp.MustCompile(`^[ \t]+\S+_`)
)

// DetectRaw says whether a file's first bytes are those of a .raw file, with at least one marker.
func DetectRaw(head []byte) bool {
	found := rawHeader.Find(head)
	return found != nil && rawMarker.Match(head[len(found):])
}

// ReadRaw reads the allele counts of PLINK's --recode A or --export A, and passes over the
// _HET columns of AD. The file has no positions, and the other allele only if it was asked for.
func ReadRaw(r io.Reader, report progress.Reporter) (*geno.Matrix, error) {
	in := lines.NewReader(r)
	line, err := genofile.Header(in)
	if err != nil {
		return nil, err
	}
	found := rawHeader.Find(line.Text)
	if found == nil {
		return nil, line.Errorf("a .raw file starts with the header FID IID PAT MAT SEX PHENOTYPE, with spaces or tabs between the columns")
	}
	loci, counts, err := parseRawColumns(line.Text[len(found):])
	if err != nil {
		return nil, line.Errorf("%w", err)
	}
	m, err := readSamples(in, report, samplemajor.Layout{
		Digits: rawDigits, Codes: samplemajor.Counts, Legend: "0, 1, 2 or NA", Markers: len(loci), Source: "the header",
	})
	if err != nil {
		return nil, err
	}
	m.Loci = loci
	return m.SelectLoci(counts), nil
}

// parseRawColumns returns a locus for each column, and which of them hold allele counts.
func parseRawColumns(header []byte) (loci []geno.Locus, counts []int, _ error) {
	for field, rest := genofile.CutField(header); len(field) > 0; field, rest = genofile.CutField(rest) {
		name, other, _ := strings.Cut(string(field), "(/")
		cut := strings.LastIndexByte(name, '_')
		if cut < 1 || cut == len(name)-1 {
			return nil, nil, fmt.Errorf("column %.40q is not a marker and its counted allele, such as rs1_A", field)
		}
		locus := genofile.Unplaced(name[:cut])
		locus.Alt = parseAllele([]byte(name[cut+1:]))
		if other = strings.TrimSuffix(other, ")"); other != "" {
			locus.Ref = parseAllele([]byte(other))
		}
		if locus.Alt != "HET" {
			counts = append(counts, len(loci))
		}
		loci = append(loci, locus)
	}
	if len(counts) == 0 {
		return nil, nil, fmt.Errorf("none of the %d columns after PHENOTYPE counts an allele", len(loci))
	}
	return loci, counts, nil
}

// rawDigits turns NA into 5, and so has to refuse a 5 that was there already.
func rawDigits(scratch *[]byte, text []byte) (_ []byte, err error) {
	missing := 0
	*scratch, err = samplemajor.Squeeze((*scratch)[:0], text, func(out, field []byte) ([]byte, error) {
		if string(field) == "NA" {
			missing++
			return append(out, '5'), nil
		}
		if count, ok := frame.ParseNumber(string(field)); ok && (count == 0 || count == 1 || count == 2) {
			return append(out, '0'+byte(count)), nil
		}
		return nil, fmt.Errorf("call %d is %.40q, not 0, 1, 2 or NA; gsim does not round dosages, but plink2 --make-bed does", len(out)+1, field)
	})
	if err == nil && bytes.Count(*scratch, []byte("5")) != missing {
		err = errors.New("a call is 5, not 0, 1, 2 or NA")
	}
	return *scratch, err
}

// readSamples reads lines that start with the six columns of a .fam.
func readSamples(in *lines.Reader, report progress.Reporter, layout samplemajor.Layout) (*geno.Matrix, error) {
	layout.Sample = cutSample
	m, numbers, err := layout.Read(in)
	if err != nil {
		return nil, err
	}
	return m, genofile.MakeIDsUnique(m.Samples, numbers, report)
}

func cutSample(text []byte) (_ geno.Sample, rest []byte, _ error) {
	var row columns
	for k := range row {
		if row[k], text = genofile.CutField(text); len(row[k]) == 0 {
			return geno.Sample{}, nil, fmt.Errorf("has %d of the 6 columns before the calls (family, individual, sire, dam, sex, phenotype), which spaces or tabs must separate", k)
		}
	}
	sex, ok := parseSex(string(row[4]))
	if !ok {
		return geno.Sample{}, nil, fmt.Errorf("sex %.40q is not 1 (male), 2 (female) or 0 (unknown); calls follow six columns, with no white space in names", row[4])
	}
	return geno.Sample{Family: string(row[0]), ID: string(row[1]), Sire: parseParent(row[2]), Dam: parseParent(row[3]), Sex: sex}, text, nil
}
