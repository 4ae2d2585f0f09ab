package dosage

import (
	"math"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/pheno"
)

const idLabel, familyLabel = "id", "fid"

var (
	markerHeadings = []string{"snp", "snps", "snp_id", "snpid", "marker", "markers", "marker_id", "rs", "rs#", "rsid", "locus", "variant"}
	// Headings that R and pandas supply, or that suit markers as well as individuals.
	silentHeadings = []string{"row.names", "name"}
	shownLabels    = []string{idLabel, "chrom", "pos", "cm", "ref", "alt", "role"}
	locusHeadings  = map[string]string{
		"chrom": "chrom", "chr": "chrom", "chromosome": "chrom", "pos": "pos", "position": "pos", "bp": "pos",
		"cm": "cm", "ref": "ref", "alt": "alt", "role": "role",
	}
)

// Header is the names of a table's columns.
type Header struct {
	// Labels are the leading columns, which describe the rows, by their standard names. One is id.
	Labels []string
	// Names are those of the columns of dosages.
	Names   []string
	corner  string // the first column's own name
	rowsAre Rows
}

// NewHeader sorts the names of a table's columns, of which there is at least one.
func NewHeader(columns []string) Header {
	h, first := Header{Labels: []string{idLabel}, corner: columns[0]}, strings.ToLower(strings.TrimPrefix(columns[0], "#"))
	switch {
	case first == familyLabel && len(columns) > 1 && strings.EqualFold(columns[1], "iid"):
		return Header{Labels: []string{familyLabel, idLabel}, Names: columns[2:], rowsAre: Individuals}
	case slices.Contains(markerHeadings, first):
		h.rowsAre = Markers
	case pheno.IsIDName(first) && !slices.Contains(silentHeadings, first):
		h.rowsAre = Individuals
	}
	for _, name := range columns[1:] {
		label := locusHeadings[strings.ToLower(name)]
		if label == "" || slices.Contains(h.Labels, label) {
			break
		}
		h.Labels, h.rowsAre = append(h.Labels, label), Markers
	}
	h.Names = columns[len(h.Labels):]
	return h
}

// IsShown says whether the header is the one with which gsim prints genotypes, a marker to a row.
func (h Header) IsShown() bool { return len(h.Names) > 0 && slices.Equal(h.Labels, shownLabels) }

// Likeness is how much a table looks like dosages.
type Likeness int

// A table that is only Possible could as well hold a few traits that are scored 0, 1 and 2.
const (
	Unlike Likeness = iota
	Possible
	Certain
)

// Wide is the number of columns from which a table of 0, 1 and 2 is taken for dosages, and not for traits.
const Wide = 50

// Likeness judges a table by some of its cells, in which NaN is missing and an infinity is text.
func (h Header) Likeness(cells []float64) Likeness {
	if h.IsShown() {
		return Certain
	}
	var filled, inRange, exact int
	for _, x := range cells {
		// Other programs write 5, 9 or -9 for a missing call.
		if math.IsNaN(x) || x == 5 || math.Abs(x) == 9 {
			continue
		}
		if filled++; -1 <= x && x <= 2 {
			inRange++
		}
		if exactCode(x) != invalid {
			exact++
		}
	}
	switch {
	case filled == 0 || 10*inRange < 9*filled:
		return Unlike
	case len(h.Names) >= Wide && 10*exact >= 9*filled:
		return Certain
	}
	return Possible
}
