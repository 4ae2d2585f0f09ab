// Package qmsim reads the marker files and the linkage map of the simulator QMSim.
//
// Allele 2 is counted. Genotypes are phased, with the paternal allele first.
package qmsim

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/lines"
	"github.com/gsim/gsim/pkg/format/internal/samplemajor"
	"github.com/gsim/gsim/pkg/geno"
)

var (
	header     = regexp.MustCompile(`^\x{feff}?\s*ID\s+Genotypes \(`)
	markerFile = regexp.MustCompile(`[^/\\]*_mrk_(\d+)\.txt(\.gz)?$`)
	codes      = samplemajor.Codes{0: samplemajor.Neither, 2: samplemajor.Both, 3: samplemajor.Second, 4: samplemajor.First, 5: samplemajor.Missing}
)

// Detect says whether a file's first bytes are those of a marker file.
func Detect(head []byte) bool { return header.Match(head) }

// MapPath is where QMSim puts the map of a marker file: lm_mrk_001.txt beside p1_mrk_001.txt.
func MapPath(path string) (_ string, ok bool) {
	return markerFile.ReplaceAllString(path, "lm_mrk_${1}.txt"), markerFile.MatchString(path)
}

// Read reads a marker file, with either two alleles or one digit per marker, as its header says.
// With nil for loci, the markers are M1, M2 and so on, as in QMSim, and of unknown place.
func Read(r io.Reader, loci []geno.Locus) (*geno.Matrix, error) {
	in := lines.NewReader(r)
	line, err := genofile.Header(in)
	if err != nil {
		return nil, err
	}
	if !Detect(line.Text) {
		return nil, line.Errorf("a QMSim marker file starts with the header ID Genotypes")
	}
	layout := samplemajor.Layout{Digits: joinAlleles, Codes: codes, Legend: "0, 2, 3, 4 or 5 (missing)", Markers: len(loci), Source: "the map"}
	if bytes.Contains(line.Text, []byte("a1,a1")) {
		layout.Digits = samplemajor.Unbroken
	}
	m, err := layout.ReadUnique(in)
	if err != nil {
		return nil, err
	}
	m.Loci, m.Phased = slices.Grow(loci, len(m.Calls)-len(loci)), true
	for j := len(loci); j < len(m.Calls); j++ {
		m.Loci = append(m.Loci, geno.Locus{ID: "M" + strconv.Itoa(j+1), Chrom: genofile.UnknownChrom, Ref: "1", Alt: "2"})
	}
	return m, nil
}

// joinAlleles turns pairs of alleles into the digits of the other form.
func joinAlleles(scratch *[]byte, text []byte) ([]byte, error) {
	alleles, err := samplemajor.Squeeze((*scratch)[:0], text, func(out, field []byte) ([]byte, error) {
		return nil, badAllele(len(out), field)
	})
	if err != nil {
		return nil, err
	}
	if *scratch = alleles; len(alleles)%2 != 0 {
		return nil, fmt.Errorf("has %d alleles, which is not two for each marker; it may be cut short", len(alleles))
	}
	const digitOfPair = "555" + "503" + "542"
	for k := 0; k+1 < len(alleles); k += 2 {
		paternal, maternal := alleles[k]-'0', alleles[k+1]-'0'
		if paternal > 2 || maternal > 2 {
			return nil, badAllele(k, []byte{'0' + max(paternal, maternal)})
		}
		alleles[k/2] = digitOfPair[3*paternal+maternal]
	}
	return alleles[:len(alleles)/2], nil
}

func badAllele(index int, allele []byte) error {
	return fmt.Errorf("marker %d has the allele %.40q, not 1, 2 or 0 (missing); gsim takes markers of two alleles", index/2+1, allele)
}

// ReadMap reads a linkage map: a header, then each marker's ID, chromosome and position in cM.
func ReadMap(r io.Reader) (loci []geno.Locus, _ error) {
	var locus geno.Locus
	started := false
	err := genofile.EachRow(r, func(fields [][]byte) error {
		if !started {
			if started = true; len(fields) != 3 || !bytes.EqualFold(fields[0], []byte("ID")) {
				return errors.New("the header must be ID, Chr and Position, with spaces between them")
			}
			return nil
		}
		locus = genofile.NewLocus(locus.Chrom, fields[1], fields[0], 0, "1", "2")
		var ok bool
		if locus.CM, ok = genofile.ParseCM(fields[2]); !ok {
			return fmt.Errorf("position %.40q is not a number; use a decimal point", fields[2])
		}
		loci = append(loci, locus)
		return nil
	})
	if err == nil && len(loci) == 0 {
		err = errors.New("lists no markers")
	}
	return loci, err
}
