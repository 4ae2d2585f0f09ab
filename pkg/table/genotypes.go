package table

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/bitutil"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/table/internal/arrowio"
)

const hap1Column = "hap1"

var (
	planeColumns = []string{hap1Column, "hap2", "missing"}
	roleNames    = []string{geno.Marker: "marker", geno.QTL: "qtl"}
)

func planes(c *geno.Calls) [3]*geno.Bits { return [3]*geno.Bits{&c.Hap1, &c.Hap2, &c.Missing} }

// lociFrame holds the columns that describe loci.
func lociFrame(loci []geno.Locus) *frame.Frame {
	columns := slices.Insert(fit.LociFrame(loci).Columns, 3, frame.Reals("cm", frame.Map(loci, func(l geno.Locus) float64 { return l.CM })))
	return frame.New(columns...).With(frame.Texts("role", frame.Map(loci, func(l geno.Locus) string { return roleNames[l.Role] })))
}

// parseLoci is the inverse of lociFrame; first is the number of loci before these.
func parseLoci(f *frame.Frame, first int) ([]geno.Locus, error) {
	pos, err := f.Numbers("pos")
	if err != nil {
		return nil, err
	}
	cm, err := f.Numbers("cm")
	if err != nil {
		return nil, err
	}
	ids, chroms, refs, alts, roles := f.Texts("id"), f.Texts("chrom"), f.Texts("ref"), f.Texts("alt"), f.Texts("role")
	loci := make([]geno.Locus, f.Len())
	for j := range loci {
		role := slices.Index(roleNames, cmp.Or(roles[j], roleNames[geno.Marker]))
		if role < 0 {
			return nil, fmt.Errorf("row %d: role is %q; it must be marker or qtl", first+j+1, roles[j])
		}
		loci[j] = geno.Locus{
			ID: ids[j], Chrom: cmp.Or(chroms[j], "0"), Pos: int64(frame.Or(pos[j], 0)), CM: frame.Or(cm[j], 0),
			Ref: cmp.Or(refs[j], "."), Alt: cmp.Or(alts[j], "."), Role: geno.Role(role),
		}
		if ids[j] == "" || ids[j] == "." {
			loci[j].ID = loci[j].PositionalID()
		}
	}
	return loci, nil
}

// ErrPhaseLost says that unphased calls came after the metadata had promised phased ones.
var ErrPhaseLost = errors.New("the first loci are phased and later ones are not")

func (e *encoder) genotypes(blocks geno.Reader) error {
	var buffers [3][]byte
	return geno.EachBlock(blocks, func(block *geno.Matrix) error {
		if e.writer == nil {
			samples, err := json.Marshal(columnsOfSamples(block.Samples))
			if err != nil {
				return err
			}
			e.entries[samplesKey], e.entries[phasedKey] = string(samples), strconv.FormatBool(block.Phased)
		}
		if e.entries[phasedKey] == "true" && !block.Phased {
			return ErrPhaseLost
		}
		var arrays [3]arrow.Array
		for p := range arrays {
			arrays[p], buffers[p] = bitmapArray(block, p, buffers[p])
		}
		return e.write(lociFrame(block.Loci), 0, len(block.Loci), planeColumns, arrays[:]...)
	})
}

// bitmapArray packs one plane of a block into the buffer, which it returns for reuse.
func bitmapArray(block *geno.Matrix, plane int, buffer []byte) (arrow.Array, []byte) {
	width, rows := (len(block.Samples)+7)/8, len(block.Calls)
	buffer = slices.Grow(buffer[:0], rows*width+8)[:rows*width+8]
	valid, nulls := make([]byte, (rows+7)/8), 0
	for j := range block.Calls {
		bits, out := *planes(&block.Calls[j])[plane], buffer[j*width:]
		if bits == nil {
			clear(out[:width])
			nulls++
			continue
		}
		bitutil.SetBit(valid, j)
		for w, word := range bits {
			binary.LittleEndian.PutUint64(out[8*w:], word)
		}
	}
	buffers := []*memory.Buffer{memory.NewBufferBytes(valid), memory.NewBufferBytes(buffer[:rows*width])}
	return array.MakeFromData(array.NewData(&arrow.FixedSizeBinaryType{ByteWidth: width}, rows, buffers, nil, nulls, 0)), buffer
}

// genotypeReader turns record batches into blocks.
type genotypeReader struct {
	batches *arrowio.Table
	samples []geno.Sample
	phased  bool
	rows    int
}

func newGenotypeReader(batches *arrowio.Table) (geno.Reader, error) {
	entries := batches.Schema.Metadata().ToMap()
	samples, err := parseSamples(entries[samplesKey])
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"id", planeColumns[1]} {
		if !batches.Schema.HasField(name) {
			return nil, fmt.Errorf("the genotypes have no column %s; keep it when you edit the table", name)
		}
	}
	return &genotypeReader{batches: batches, samples: samples, phased: entries[phasedKey] == "true"}, nil
}

func (r *genotypeReader) Read() (block *geno.Matrix, err error) {
	defer arrowio.Catch(&err)
	record, err := r.batches.Read()
	if err != nil {
		return nil, err
	}
	described, err := columnsOf(record, func(name string) bool { return lociFrame(nil).Has(name) })
	if err != nil {
		return nil, err
	}
	block = &geno.Matrix{Samples: r.samples, Phased: r.phased}
	if block.Loci, err = parseLoci(described, r.rows); err != nil {
		return nil, err
	}
	if block.Calls, err = r.calls(record); err != nil {
		return nil, err
	}
	r.rows += len(block.Loci)
	return block, nil
}

func (r *genotypeReader) calls(record arrow.Record) (calls []geno.Calls, err error) {
	n := len(r.samples)
	for p, name := range planeColumns {
		values := arrayOf(record, name)
		optional := p == len(planeColumns)-1
		if values == nil || optional && values.NullN() == values.Len() {
			continue
		}
		bitmap, err := arrowio.Binaries(values)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for j := range values.Len() {
			if bytes := bitmap(j); len(bytes) != (n+7)/8 && (bytes != nil || !optional) {
				return nil, fmt.Errorf("row %d: %s has %d bytes, and %d samples take %d; make the bitmaps and %s agree",
					r.rows+j+1, name, len(bytes), n, (n+7)/8, samplesKey)
			}
		}
		if calls == nil {
			calls = geno.NewCalls(values.Len(), n)
		}
		for j := range calls {
			if bytes := bitmap(j); optional && bytes != nil {
				calls[j].SetMissing(make(geno.Bits, geno.Words(n)).Load(bytes, n))
			} else if !optional {
				planes(&calls[j])[p].Load(bytes, n)
			}
		}
	}
	return calls, nil
}

// Blocks returns the genotypes in blocks of about one batch.
func (t *Table) Blocks() geno.Reader {
	if t.blocks != nil {
		return t.blocks
	}
	return t.Genotypes.Blocks()
}
