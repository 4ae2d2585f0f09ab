package table

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gsim/gsim/pkg/format/delimited"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/pheno"
)

// WriteText writes a table with the given separator. Genotypes get a row for each
// locus and a column of allele counts for each sample, and matrices are labelled squares.
func WriteText(w io.Writer, t *Table, separator rune) error {
	out := delimited.NewWriter(w, separator)
	if err := t.EachFrame(out.Write); err != nil {
		return err
	}
	return out.Flush()
}

// EachFrame calls use with the table's text form, some rows at a time.
func (t *Table) EachFrame(use func(*frame.Frame) error) error {
	switch {
	case t.Frame != nil:
		return use(t.Frame)
	case t.Kind == Genotypes:
		return geno.EachBlock(t.Blocks(), func(block *geno.Matrix) error {
			return inPieces(len(block.Loci), len(block.Samples), func(from, to int) error { return use(countsFrame(block, from, to)) })
		})
	}
	if t.Relationships.Part != nil {
		return errPartFormat
	}
	for _, kind := range t.Relationships.Kinds() {
		n := len(t.Relationships.IDs)
		if err := inPieces(n, n, func(from, to int) error { return use(matrixFrame(t.Relationships, kind, from, to)) }); err != nil {
			return err
		}
	}
	return nil
}

func inPieces(rows, columns int, use func(from, to int) error) error {
	size := max(16, batchBytes/(8*columns))
	for from := 0; from < rows; from += size {
		if err := use(from, min(from+size, rows)); err != nil {
			return err
		}
	}
	return nil
}

func countsFrame(block *geno.Matrix, from, to int) *frame.Frame {
	f, counts := lociFrame(block.Loci[from:to]), [4]float64{0, 1, 2, math.NaN()}
	for i, sample := range block.Samples {
		column := frame.Map(block.Calls[from:to], func(c geno.Calls) float64 { return counts[c.State(i)] })
		f.Columns = append(f.Columns, frame.Integers(sample.ID, column))
	}
	return f
}

// matrixColumn follows the IDs and names each row's matrix, unless the table is G alone.
const matrixColumn = "matrix"

func matrixFrame(r *grm.Relationships, kind grm.Kind, from, to int) *frame.Frame {
	f := frame.New(frame.Texts("id", r.IDs[from:to]))
	if r.Matrices[grm.Dominance] != nil {
		f = f.With(frame.Texts(matrixColumn, slices.Repeat([]string{string(kind)}, to-from)))
	}
	rows := make([]float32, (to-from)*len(r.IDs))
	r.Matrices[kind].RowsTo(rows, from)
	for j, id := range r.IDs {
		values := make([]float64, to-from)
		for i := range values {
			// The shortest digits of the float32, not of its float64.
			values[i], _ = strconv.ParseFloat(strconv.FormatFloat(float64(rows[i*len(r.IDs)+j]), 'g', -1, 32), 64)
		}
		f.Columns = append(f.Columns, frame.Reals(id, values))
	}
	return f
}

// matrixValues returns the columns after a labelled matrix's labels.
func matrixValues(f *frame.Frame) []frame.Column {
	if len(f.Columns) > 2 && f.Columns[1].Name == matrixColumn {
		return f.Columns[2:]
	}
	return f.Columns[min(1, len(f.Columns)):]
}

// isLabelledMatrix says whether the first column's values name most other columns. A near miss is
// better refused as a faulty matrix than taken for records.
func isLabelledMatrix(f *frame.Frame) bool {
	values := matrixValues(f)
	if len(values) < 2 {
		return false
	}
	labels, named := map[string]bool{}, 0
	for _, label := range f.Columns[0].AsTexts() {
		labels[strings.ToLower(label)] = true
	}
	for _, column := range values {
		if labels[strings.ToLower(column.Name)] {
			named++
		}
	}
	return 3*named > 2*max(len(values), len(labels))
}

func parseLabelledMatrix(f *frame.Frame) (*grm.Relationships, error) {
	values := matrixValues(f)
	r := &grm.Relationships{IDs: frame.New(values...).Names(), Matrices: map[grm.Kind]*grm.Matrix{}}
	columns := make([][]float64, len(values))
	for j, column := range values {
		var err error
		if columns[j], err = (&frame.Frame{Columns: values[j : j+1], Lines: f.Lines}).Numbers(column.Name); err != nil {
			return nil, err
		}
	}
	rows := map[grm.Kind]map[string]int{}
	for row, id := range f.Columns[0].AsTexts() {
		kind := grm.Additive
		if len(values) < len(f.Columns)-1 {
			kind = grm.Kind(f.Columns[1].Text(row))
		}
		if rows[kind] == nil {
			rows[kind] = map[string]int{}
		}
		if _, repeated := rows[kind][id]; repeated || !slices.Contains(grm.Kinds, kind) {
			return nil, fmt.Errorf("%s: expected one row for %q in each matrix, which is one of %s", f.Place(row), id, join(grm.Kinds))
		}
		rows[kind][id] = row
	}
	for kind, rowOf := range rows {
		if len(rowOf) > len(r.IDs) {
			return nil, fmt.Errorf("the %s matrix has %d rows and %d columns; it must be square", kind, len(rowOf), len(r.IDs))
		}
		var builder grm.Builder
		entries := make([]float32, len(columns))
		for _, id := range r.IDs {
			row, found := rowOf[id]
			if !found {
				return nil, fmt.Errorf("the %s matrix has no row for its column %q; label rows and columns alike", kind, id)
			}
			for j, column := range columns {
				entries[j] = float32(column[row])
			}
			if err := builder.Add(entries); err != nil {
				return nil, fmt.Errorf("%s: %w", f.Place(row), err)
			}
		}
		r.Matrices[kind], _ = builder.Matrix()
	}
	return r, nil
}

func (o Options) readText(r io.Reader) (*frame.Frame, error) {
	return delimited.Read(r, delimited.Options{IsText: func(name string) bool {
		return pheno.IsIDName(name) || strings.EqualFold(name, o.ID) || slices.Contains(nameColumns, strings.ToLower(name))
	}})
}
