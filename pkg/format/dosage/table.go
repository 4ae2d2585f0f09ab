package dosage

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

// Table gathers the rows of a dosage table.
type Table struct {
	Header
	options Options
	labels  [][]string // a list for each of the header's Labels
	rows    []geno.Calls
	seen    code
}

// NewTable starts a table without rows.
func NewTable(h Header, o Options) *Table {
	if o.Round {
		o.Coding = cmp.Or(o.Coding, Counts)
	}
	return &Table{Header: h, options: o, labels: make([][]string, len(h.Labels))}
}

// AddColumns adds n rows, which come a column at a time, the labels first.
func (t *Table) AddColumns(n int, column func(j int) (*frame.Frame, error)) error {
	codes, columns := newCodes(n), make([]geno.Calls, 0, len(t.Names))
	usual := [3]code{t.options.code(0), t.options.code(1), t.options.code(2)}
	for j := range len(t.Labels) + len(t.Names) {
		f, err := column(j)
		if err != nil {
			return err
		}
		if j < len(t.Labels) {
			t.labels[j] = append(t.labels[j], f.Columns[0].AsTexts()...)
			continue
		}
		numbers, err := f.Numbers(f.Columns[0].Name)
		if err != nil {
			return err
		}
		for i, x := range numbers {
			// Looking up the usual values spares a branch that their random order would defeat.
			if whole := uint(int(x)); whole < uint(len(usual)) && float64(int(x)) == x {
				codes[i] = usual[whole]
			} else {
				codes[i] = t.options.code(x)
			}
			if codes[i] == invalid {
				place := fmt.Sprintf("row %d", len(t.rows)+i+1)
				if f.Lines != nil {
					place = f.Place(i)
				}
				return fmt.Errorf("%s, column %.40q: %w", place, f.Columns[0].Name, t.options.refuse(x))
			}
		}
		columns = append(columns, t.pack(codes))
	}
	t.rows = append(t.rows, geno.TransposeCalls(columns, n)...)
	return nil
}

// AddRow adds a row of a table whose only label is the ID.
func (t *Table) AddRow(id string, values []float32) error {
	if len(values) != len(t.Names) {
		return fmt.Errorf("row %d has %d dosages, and the first has %d; give each row one for every marker", len(t.rows)+1, len(values), len(t.Names))
	}
	codes := newCodes(len(values))
	for j, x := range values {
		if codes[j] = t.options.code(float64(x)); codes[j] == invalid {
			return fmt.Errorf("row %d, entry %d: %w", len(t.rows)+1, j+1, t.options.refuse(float64(x)))
		}
	}
	t.labels[0], t.rows = append(t.labels[0], id), append(t.rows, t.pack(codes))
	return nil
}

func (t *Table) pack(codes []code) geno.Calls {
	row, seen := pack(codes)
	t.seen |= seen
	return row
}

// Matrix ends the table. parseLoci reads the markers from a frame with some of the columns id chrom pos cm ref alt role.
func (t *Table) Matrix(parseLoci func(*frame.Frame) ([]geno.Locus, error), report progress.Reporter) (*geno.Matrix, error) {
	if len(t.rows) == 0 || len(t.Names) == 0 {
		return nil, errors.New("the table holds no dosages")
	}
	rows, err := t.orientation()
	if err != nil {
		return nil, err
	}
	// A table that names its alleles counts them, even if no call has two.
	namesAlleles := slices.Contains(t.Labels, "alt") || withAlleles.MatchString(t.Names[0])
	coding, err := t.options.coding(t.seen, namesAlleles)
	if err != nil {
		return nil, err
	}
	for _, row := range t.rows {
		coding.recode(row, len(t.Names))
	}
	labels := frame.New()
	for j, name := range t.Labels {
		labels.Columns = append(labels.Columns, frame.Texts(name, t.labels[j]))
	}
	m, ids, families := &geno.Matrix{Calls: t.rows}, t.Names, make([]string, len(t.Names))
	if rows == Individuals {
		ids, families = labels.Texts(idLabel), labels.Texts(familyLabel)
		m.Calls, labels = geno.TransposeCalls(t.rows, len(t.Names)), frame.New(frame.Texts(idLabel, t.Names))
	}
	if err := geno.CheckIDs(ids); err != nil {
		return nil, err
	}
	for i, id := range ids {
		m.Samples = append(m.Samples, geno.Sample{ID: id, Family: families[i]})
	}
	if m.Loci, err = parseLoci(labels); err != nil {
		return nil, err
	}
	for j := range m.Loci {
		if l := &m.Loci[j]; strings.HasSuffix(l.ID, ")") {
			if parts := withAlleles.FindStringSubmatch(l.ID); parts != nil {
				l.ID, l.Alt, l.Ref = parts[1], parts[2], parts[3]
			}
		}
	}
	report.Notef("read the rows as %s: %d individuals at %d markers, coded %s", rows, len(ids), len(m.Loci), coding)
	return m, nil
}

// withAlleles matches ID_ALT(/REF), which is how PLINK names both alleles of a column.
var withAlleles = regexp.MustCompile(`^(.+)_([^_]+)\(/(.+)\)$`)

// NameWithAlleles names a marker's column so that its alleles are read back.
func NameWithAlleles(l geno.Locus) string { return l.ID + "_" + l.Alt + "(/" + l.Ref + ")" }

var markerLike = regexp.MustCompile(`(?i)^((rs|ss|snp|marker|mrk|locus|ax-|bovinehd|hapmap)[_.-]?\d|ars-bfgl|\w+:\d+)`)

// orientation trusts the header unless the names speak against it. A header that is silent is trusted for a wide table.
func (t *Table) orientation() (Rows, error) {
	ids := t.labels[slices.Index(t.Labels, idLabel)]
	down, across := markerLike.MatchString(ids[0]), markerLike.MatchString(t.Names[0])
	switch {
	case t.options.Rows != "":
		return t.options.Rows, nil
	case t.rowsAre == Markers:
		return Markers, nil
	case across, !down && (t.rowsAre == Individuals || len(ids) < len(t.Names)):
		return Individuals, nil
	}
	return "", fmt.Errorf("the rows, such as %.40q, could be individuals or markers; say which with gsim-pop convert --rows individuals or --rows markers", ids[0])
}
