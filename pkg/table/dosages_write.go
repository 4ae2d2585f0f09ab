package table

import (
	"fmt"
	"io"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/gsim/gsim/pkg/format/dosage"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/pheno"
)

// DosageForm says how genotypes are written with a row for each individual, as .tsv and .csv files always are.
type DosageForm struct {
	// Arrow writes Arrow in that form too, with a column of int8 for each marker.
	Arrow bool
	// Alleles adds a marker's alleles to the name of its column.
	Alleles bool
}

// textFile writes genotypes as a dosage table, and other tables as WriteText does.
func textFile(separator byte) func(target, *Table) error {
	return single(func(w io.Writer, t *Table) error {
		if t.Kind != Genotypes {
			return WriteText(w, t, rune(separator))
		}
		m, names, err := t.dosageColumns()
		if err != nil {
			return err
		}
		return dosage.Write(w, m, names, separator)
	})
}

func (t *Table) dosageColumns() (m *geno.Matrix, names []string, err error) {
	if m, err = geno.ReadAll(t.Blocks()); err != nil {
		return nil, nil, err
	}
	if count, example := m.RepeatedLoci(); count > 0 {
		return nil, nil, fmt.Errorf("two columns would be named %.40q; rename that marker, or drop it with gsim-pop convert --exclude", example)
	}
	if t.Dosages.Alleles {
		return m, frame.Map(m.Loci, dosage.NameWithAlleles), nil
	}
	return m, frame.Map(m.Loci, func(l geno.Locus) string { return l.ID }), nil
}

func (e *encoder) dosages(t *Table) error {
	m, names, err := t.dosageColumns()
	if err != nil {
		return err
	}
	// Each batch describes every column again, so these batches are large.
	ids, size := frame.New(frame.Texts(pheno.ID, m.IDs())), max(256, 32*batchBytes/len(names))
	for from := 0; from < ids.Len(); from += size {
		to, arrays := min(from+size, ids.Len()), make([]arrow.Array, len(names))
		for j := range arrays {
			arrays[j] = countsArray(m.Calls[j], from, to)
		}
		if err := e.write(ids, from, to, names, arrays...); err != nil {
			return err
		}
	}
	return nil
}

func countsArray(c geno.Calls, from, to int) arrow.Array {
	counts, valid, nulls := make([]byte, to-from), make([]byte, (to-from+7)/8), 0
	for i := range counts {
		if state := c.State(from + i); state == geno.Missing {
			nulls++
		} else {
			counts[i] = byte(state)
			valid[i/8] |= 1 << (i % 8)
		}
	}
	buffers := []*memory.Buffer{memory.NewBufferBytes(valid), memory.NewBufferBytes(counts)}
	return array.MakeFromData(array.NewData(arrow.PrimitiveTypes.Int8, len(counts), buffers, nil, nulls, 0))
}
