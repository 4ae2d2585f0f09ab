package grm

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/memory"
)

// deferred computes a matrix a band of rows at a time.
type deferred struct {
	n, end  int // rows of the matrix, and the last that is wanted
	entries int // that a band may have
	fill    func(from, to, width int)
}

// deferredRow returns row i, with at least the given width.
func (m *Matrix) deferredRow(i, width int) []float32 {
	if d, band := m.deferred, &m.lower; i < band.From || i >= band.To || width > band.Width {
		to := i + d.entries/max(1, width)
		if width == 0 {
			to = int(math.Sqrt(float64(i)*float64(i) + 2*float64(d.entries)))
		}
		d.fill(i, min(max(to, i+1), d.end), width)
	}
	return m.lower.Row(i)
}

// Part is one of several bands of rows, which share the work of a lower triangle equally.
type Part struct {
	Index int `json:"index"` // from 1
	Of    int `json:"of"`
	N     int `json:"n"` // individuals in the whole
	// Digest names the genotypes and the definition, so that only parts of one whole are joined.
	Digest string `json:"digest"`
}

// Rows returns the part's first row and the one after its last.
func (p Part) Rows() (from, to int) {
	edge := func(index int) int { return int(float64(p.N) * math.Sqrt(float64(index)/float64(p.Of))) }
	return edge(p.Index - 1), edge(p.Index)
}

// PartBuilder makes a part's band of a matrix from its rows.
type PartBuilder struct {
	band *Matrix
	next int
}

// Add takes the next row, up to its diagonal entry.
func (b *PartBuilder) Add(row []float32) error {
	if b.next >= b.band.lower.To || len(row) != b.next+1 || slices.ContainsFunc(row, func(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }) {
		return fmt.Errorf("row %d of the part is damaged; compute the part again", b.next-b.band.lower.From+1)
	}
	copy(b.band.Lower(b.next), row)
	b.next++
	return nil
}

// Matrix returns the finished band.
func (b *PartBuilder) Matrix() (*Matrix, error) {
	if b.next != b.band.lower.To {
		return nil, errors.New("the part has lost rows; compute it again")
	}
	return b.band, nil
}

// NewBuilder starts the part's band of one matrix.
func (p Part) NewBuilder() (*PartBuilder, error) {
	if p.Index < 1 || p.Index > p.Of || p.Of > p.N || p.N > geno.MaxSamples {
		return nil, fmt.Errorf("there is no part %d of %d of %d individuals; write the table again", p.Index, p.Of, p.N)
	}
	// A part is of no use without the others.
	if err := memory.Check(4*float64(p.N)*float64(p.N), fmt.Sprintf("joining relationships of %d individuals", p.N)); err != nil {
		return nil, err
	}
	from, to := p.Rows()
	return &PartBuilder{&Matrix{lower: coded.NewTriangle(from, to)}, from}, nil
}

func digest(markers *geno.Markers, kinds []Kind, options Options) string {
	sum := crc32.NewIEEE()
	fmt.Fprint(sum, markers.IDs(), kinds, options.Coding, options.Frequencies)
	var row []byte
	for _, calls := range markers.Calls() {
		row = row[:0]
		for w := range calls.Hap1 {
			low, high := calls.StateBits(w)
			row = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(row, low), high)
		}
		sum.Write(row)
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

// JoinParts returns the whole of which these are all the parts, in any order.
func JoinParts(parts []*Relationships) (*Relationships, error) {
	parts = slices.SortedFunc(slices.Values(parts), func(a, b *Relationships) int { return a.Part.Index - b.Part.Index })
	first := *parts[0].Part
	for k := range max(len(parts), first.Of) {
		switch {
		case k < len(parts) && (parts[k].Part.Of != first.Of || parts[k].Part.N != first.N || !slices.Equal(parts[k].Kinds(), parts[0].Kinds())):
			return nil, errors.New("the parts were cut in different ways; compute all with one N in --part i/N")
		case k < len(parts) && parts[k].Part.Index == k:
			return nil, fmt.Errorf("part %d of %d is there twice; give each once", k, first.Of)
		case k >= len(parts) || parts[k].Part.Index != k+1:
			return nil, fmt.Errorf("part %d of %d is missing; give all parts, computed from the same genotypes with the same flags", k+1, first.Of)
		}
	}
	whole := &Relationships{Matrices: map[Kind]*Matrix{}}
	for _, kind := range parts[0].Kinds() {
		whole.Matrices[kind] = NewMatrix(first.N)
	}
	for _, part := range parts {
		whole.IDs = append(whole.IDs, part.IDs...)
		for kind, matrix := range whole.Matrices {
			for i, to := part.Part.Rows(); i < to; i++ {
				copy(matrix.Lower(i), part.Matrices[kind].Lower(i))
			}
		}
	}
	return whole, geno.CheckIDs(whole.IDs)
}
