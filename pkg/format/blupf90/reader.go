// Package blupf90 reads and writes the SNP files of the BLUPF90 programs: on each line an ID, then
// one digit per marker, which is an allele count or 5 for a missing call. A map may name the markers.
package blupf90

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/lines"
	"github.com/gsim/gsim/pkg/format/internal/samplemajor"
	"github.com/gsim/gsim/pkg/geno"
)

var start = regexp.MustCompile(`^\s*\S+[ \t]+\d{8,}\s*([\r\n]\s*(\S+([ \t]+\d{8}|[ \t]*\d*\z)|\z)|\z)`)

// Detect says whether a file's first bytes look like a SNP file of at least eight markers.
func Detect(head []byte) bool { return start.Match(head) }

// Read reads a SNP file. With nil for loci, the markers are snp1, snp2 and so on, of unknown place and alleles.
func Read(r io.Reader, loci []geno.Locus) (*geno.Matrix, error) {
	layout := samplemajor.Layout{
		Digits: samplemajor.Unbroken, Codes: samplemajor.Counts, Markers: len(loci), Source: "the map",
		Legend: "0, 1, 2 or 5 (missing); gsim takes whole counts, with no spaces between them",
	}
	m, err := layout.ReadUnique(lines.NewReader(r))
	if err != nil {
		return nil, err
	}
	m.Loci = slices.Grow(loci, len(m.Calls)-len(loci))
	for j := len(loci); j < len(m.Calls); j++ {
		m.Loci = append(m.Loci, genofile.Unplaced("snp"+strconv.Itoa(j+1)))
	}
	return m, nil
}

// The columns of a map. BLUPF90 defines the first three, and the others are optional.
var mapColumns = [...]string{"SNP_ID", "CHR", "POS", "CM", "REF", "ALT"}

// ReadMap reads a map whose header names SNP_ID, CHR and POS, and may name CM, REF and ALT, the counted allele.
func ReadMap(r io.Reader) (loci []geno.Locus, _ error) {
	var places []int
	var locus geno.Locus
	err := genofile.EachRow(r, func(fields [][]byte) (err error) {
		if places == nil {
			places, err = findColumns(fields)
		} else if locus, err = parseLocus(fields, places, locus.Chrom); err == nil {
			loci = append(loci, locus)
		}
		return err
	})
	if err == nil && len(loci) == 0 {
		err = errors.New("lists no markers")
	}
	return loci, err
}

func findColumns(header [][]byte) (places []int, _ error) {
	for _, name := range mapColumns {
		places = append(places, slices.IndexFunc(header, func(field []byte) bool { return strings.EqualFold(string(field), name) }))
	}
	if slices.Contains(places[:3], -1) {
		return nil, errors.New("the header must name the columns SNP_ID, CHR and POS, with spaces or tabs between them")
	}
	return places, nil
}

func parseLocus(fields [][]byte, places []int, previousChrom string) (geno.Locus, error) {
	column := func(k int) []byte {
		if places[k] < 0 {
			return []byte(genofile.Unknown)
		}
		return fields[places[k]]
	}
	pos, err := genofile.ParsePosition(column(2))
	if err != nil {
		return geno.Locus{}, err
	}
	locus := genofile.NewLocus(previousChrom, column(1), column(0), pos, string(column(4)), string(column(5)))
	var ok bool
	if locus.CM, ok = genofile.ParseCM(column(3)); !ok {
		return locus, fmt.Errorf("genetic position %.40q is not a number; use a decimal point", column(3))
	}
	return locus, nil
}
