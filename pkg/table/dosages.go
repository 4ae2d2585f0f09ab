package table

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/gsim/gsim/pkg/format/dosage"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/pheno"
	"github.com/gsim/gsim/pkg/table/internal/arrowio"
)

// This file tells dosage tables from the other tables that have no metadata, and reads them.

// likeness adds to the look of a table's cells what the user and its names say.
func (o Options) likeness(h dosage.Header, cells []float64) dosage.Likeness {
	named := func(name string) bool { return name == pheno.Y || o.Trait != "" && strings.EqualFold(name, o.Trait) }
	switch {
	case o.Dosages != dosage.Options{}:
		return dosage.Certain
	case slices.ContainsFunc(h.Names, named) && !h.IsShown():
		return dosage.Unlike
	}
	return h.Likeness(cells)
}

// setDosages makes genotypes of the table that read returns.
func (t *Table) setDosages(in *input, read func() (*dosage.Table, error)) error {
	if t.Kind, t.Frame = Genotypes, nil; in.skips(Genotypes) {
		return nil
	}
	d, err := read()
	if err != nil {
		return err
	}
	m, err := d.Matrix(func(f *frame.Frame) ([]geno.Locus, error) { return parseLoci(f, 0) }, in.Report)
	if err == nil {
		t.blocks = m.Blocks()
	}
	return err
}

// SupplyGenotypes takes tables that could be either phenotypes or dosages for dosages, if no other table holds genotypes or their matrix.
func SupplyGenotypes(tables []*Table) error {
	if slices.ContainsFunc(tables, func(t *Table) bool { return t.Kind == Genotypes || t.Kind == Relationships }) {
		return nil
	}
	for _, t := range tables {
		if t.toDosages != nil {
			if err := t.toDosages(); err != nil {
				return t.Fault(err)
			}
		}
	}
	return nil
}

func readTextTable(in *input) (*Table, error) {
	text, whole, err := dosage.Peek(in.Reader)
	if err != nil {
		return nil, plain(err)
	}
	t := &Table{}
	// A row that is named like a column may be a labelled matrix's, which only the whole table shows.
	if text != nil && !slices.Contains(text.Names, text.FirstID) && idColumnAt(text.Names, in.ID) < 0 && in.likeness(text.Header, text.Cells) == dosage.Certain {
		return t, t.setDosages(in, func() (*dosage.Table, error) { return text.Read(in.Dosages) })
	}
	if t.Frame, err = in.readText(whole); err != nil {
		return nil, err
	}
	return t, t.identifyForeign(in)
}

// identifyForeign is identify for a frame that may hold dosages.
func (t *Table) identifyForeign(in *input) error {
	f := t.Frame
	if t.Kind != "" || t.Meta.Command != "" || len(f.Columns) < 2 || isLabelledMatrix(f) {
		return t.identify(in)
	}
	c := newColumns(f.Names(), in.ID, f.Len(), func(j int) (*frame.Frame, error) {
		return &frame.Frame{Columns: f.Columns[j : j+1], Lines: f.Lines}, nil
	})
	read := func() (*dosage.Table, error) {
		d := dosage.NewTable(c.Header, in.Dosages)
		return d, d.AddColumns(c.rows, c.column)
	}
	likeness := in.likeness(c.Header, c.sample())
	if likeness == dosage.Certain {
		return t.setDosages(in, read)
	}
	err := t.identify(in)
	switch {
	case likeness == dosage.Unlike || t.Kind != Phenotypes:
	case err != nil && in.NeedGenotypes:
		return t.setDosages(in, read)
	default:
		t.toDosages = func() error { return cmp.Or(t.setDosages(in, read), t.Load(in.Report)) }
	}
	return err
}

// columns is a frame or a record batch, with its IDs first, whose columns are copied one at a time.
type columns struct {
	dosage.Header
	rows   int
	column func(j int) (*frame.Frame, error)
}

func idColumnAt(names []string, id string) int {
	return slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, cmp.Or(id, pheno.ID)) })
}

func newColumns(names []string, id string, rows int, column func(j int) (*frame.Frame, error)) columns {
	at := max(0, idColumnAt(names, id))
	from := func(j int) int {
		switch {
		case j == 0:
			return at
		case j <= at:
			return j - 1
		}
		return j
	}
	moved := make([]string, len(names))
	for j := range moved {
		moved[j] = names[from(j)]
	}
	if strings.EqualFold(moved[0], id) {
		moved[0] = pheno.ID
	}
	return columns{dosage.NewHeader(moved), rows, func(j int) (*frame.Frame, error) { return column(from(j)) }}
}

// sample returns the top left corner of the values.
func (c columns) sample() (cells []float64) {
	const side = 200
	for j := range min(side, len(c.Names)) {
		f, err := c.column(len(c.Labels) + j)
		if err != nil {
			return nil
		}
		for row := range min(side, c.rows) {
			cells = append(cells, dosage.Number(f.Columns[0].Text(row)))
		}
	}
	return cells
}

func recordColumns(record arrow.Record, id string) columns {
	names := frame.Map(record.Schema().Fields(), func(f arrow.Field) string { return f.Name })
	return newColumns(names, id, int(record.NumRows()), func(j int) (*frame.Frame, error) {
		column, err := arrowio.Column(names[j], record.Column(j))
		return frame.New(column), err
	})
}

// records yields record batches, each valid until the next.
type records interface{ Read() (arrow.Record, error) }

// unread puts a record back before the rest.
type unread struct {
	first arrow.Record
	rest  records
}

func (u *unread) Read() (record arrow.Record, err error) {
	if record, u.first = u.first, nil; record != nil {
		return record, nil
	}
	return u.rest.Read()
}

// decodeColumns reads an Arrow table of dosages, without a frame of all its cells, or any other frame.
func (t *Table) decodeColumns(batches *arrowio.Table, in *input) error {
	first, err := batches.Read()
	if errors.Is(err, io.EOF) {
		return errNoRows
	}
	if err != nil {
		return err
	}
	all, own := &unread{first, batches}, t.Kind == Genotypes && batches.Schema.Metadata().FindKey(samplesKey) < 0
	if read := dosageDecoder(first, own, in); read != nil && (own || t.Kind == "") {
		if err := t.setDosages(in, func() (*dosage.Table, error) { return read(all) }); err != nil || !in.skips(Genotypes) {
			return err
		}
		return eachBatch(all, func(arrow.Record) error { return nil })
	}
	if t.Frame, err = decodeFrame(all); err != nil {
		return err
	}
	return t.identifyForeign(in)
}

// dosageDecoder returns nil unless the first batch shows dosages for certain.
func dosageDecoder(first arrow.Record, own bool, in *input) func(records) (*dosage.Table, error) {
	if first.NumCols() < 2 {
		return nil
	}
	isList := func(a arrow.Array) bool { _, ok := a.DataType().(arrow.ListLikeType); return ok }
	if list := slices.IndexFunc(first.Columns(), isList); list >= 0 && first.NumCols() == 2 {
		return func(all records) (*dosage.Table, error) { return decodeDosageLists(all, list, in.Dosages) }
	}
	c, o := recordColumns(first, in.ID), in.Dosages
	if own {
		o.Coding = dosage.Counts
	} else if ids, err := c.column(0); err != nil || c.rows == 0 || slices.Contains(c.Names, ids.Columns[0].Text(0)) || in.likeness(c.Header, c.sample()) != dosage.Certain {
		return nil
	}
	return func(all records) (*dosage.Table, error) {
		d := dosage.NewTable(c.Header, o)
		return d, eachBatch(all, func(record arrow.Record) error {
			return d.AddColumns(int(record.NumRows()), recordColumns(record, in.ID).column)
		})
	}
}

// decodeDosageLists reads IDs beside lists of dosages. The markers are named by their places.
func decodeDosageLists(all records, list int, o dosage.Options) (d *dosage.Table, err error) {
	err = eachBatch(all, func(record arrow.Record) error {
		ids, err := arrowio.Column(record.ColumnName(1-list), record.Column(1-list))
		if err != nil {
			return err
		}
		values, err := arrowio.FloatLists(record.Column(list))
		for row := 0; err == nil && row < ids.Len(); row++ {
			if d == nil {
				names := []string{ids.Name}
				for j := range values(row) {
					names = append(names, "snp"+strconv.Itoa(j+1))
				}
				d = dosage.NewTable(dosage.NewHeader(names), o)
			}
			err = d.AddRow(ids.Text(row), values(row))
		}
		return err
	})
	if err == nil && d == nil {
		err = errNoRows
	}
	return d, err
}
