package grm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/progress"
)

// Options chooses among the definitions. The zero value is VanRaden's, with the data's frequencies.
type Options struct {
	Coding Coding
	// Frequencies holds each marker's frequency of the alt allele; see AlignFrequencies.
	Frequencies []float64
	// Memory, unless it is 0, is the most bytes of matrices to hold. Larger ones are deferred: they compute a band
	// of rows when Lower or RowsTo asks for one, which suits writing them out in order, and nothing else.
	Memory float64
	// Parts, unless it is 0, cuts the matrices into so many, of which Part, from 1, is wanted. It is deferred too.
	Part, Parts int
}

// Compute returns the matrices of the given kinds. Markers that do not vary are left out.
func Compute(markers *geno.Markers, kinds []Kind, options Options, report progress.Reporter) (*Relationships, error) {
	if options.Coding == NOIA && options.Frequencies != nil {
		return nil, errors.New("the noia coding takes genotype frequencies from the data; drop the allele frequencies or choose another coding")
	}
	n := markers.N()
	r, end := &Relationships{IDs: markers.IDs(), Matrices: map[Kind]*Matrix{}}, n
	whole := 2 * float64(n) * float64(n) * float64(len(kinds))
	banded := options.Parts > 0 || options.Memory > 0 && whole > min(options.Memory, memory.Limit()/2)
	if err := memory.Check(whole, fmt.Sprintf("relationships of %d individuals", n)); err != nil && !banded {
		return nil, err
	}
	if options.Parts > 0 {
		if options.Parts > max(1, n/2) {
			return nil, fmt.Errorf("%d individuals are too few for %d parts; ask for at most %d", n, options.Parts, max(1, n/2))
		}
		r.Part = &Part{Index: options.Part, Of: options.Parts, N: n, Digest: digest(markers, kinds, options)}
		var first int
		first, end = r.Part.Rows()
		r.IDs = r.IDs[first:end]
	}
	for _, kind := range kinds {
		columns, divisor, err := Code(markers, kind, options)
		if err != nil {
			return nil, err
		}
		columns = slices.DeleteFunc(columns, func(c coded.Column) bool { return c.Values == [4]float64{} })
		matrix := &Matrix{Markers: len(columns)}
		fill := func(from, to, width int) {
			name := string(kind) + " relationships"
			if banded {
				name += fmt.Sprintf(", rows %d-%d of %d", from+1, to, end)
			}
			task := report.Start(name, len(columns))
			defer task.Done()
			matrix.lower = matrix.lower.Moved(from, to, width)
			if matrix.lower.AddGram(1/divisor, columns, n, task); options.Coding == GCTA {
				matrix.averageOverShared(columns, n)
			}
		}
		if r.Matrices[kind] = matrix; banded {
			entries := int(min(cmp.Or(options.Memory, whole), whole, memory.Limit()/2) / float64(4*len(kinds)))
			matrix.deferred, matrix.lower.Values = &deferred{n: n, end: end, entries: entries, fill: fill}, memory.Large[float32](entries+n)
		} else {
			fill(0, n, 0)
		}
	}
	return r, nil
}

// Code returns the columns of Z, one for each marker, and the divisor of ZZ'. A marker that says nothing has zeros.
func Code(markers *geno.Markers, kind Kind, options Options) (columns []coded.Column, divisor float64, err error) {
	columns = make([]coded.Column, len(markers.Calls()))
	variances := make([]float64, len(columns))
	var anyHet atomic.Bool
	parallel.Ranges(len(columns), 4096, func(from, to int) {
		for j := from; j < to; j++ {
			calls := markers.Calls()[j]
			tally := calls.Tally(markers.N())
			p := tally.Freq()
			if options.Frequencies != nil {
				p = options.Frequencies[j]
			}
			if codes, v := options.Coding.Codes(kind, tally, p); v > 0 {
				columns[j], variances[j] = coded.Column{Calls: calls, Values: codes}, v
			}
			if tally[1] > 0 && !anyHet.Load() {
				anyHet.Store(true)
			}
		}
	})
	for _, v := range variances {
		divisor += v
	}
	if kind == Dominance && !anyHet.Load() {
		return nil, 0, ErrNoHeterozygotes
	}
	if divisor == 0 {
		return nil, 0, fmt.Errorf("none of the %d markers varies enough to give %s relationships", len(markers.Loci()), kind)
	}
	return columns, divisor, nil
}

// ErrNoHeterozygotes is the answer to a request for dominance in inbred lines.
var ErrNoHeterozygotes = errors.New("dominance cannot be estimated: it compares heterozygotes with homozygotes, " +
	"and these genotypes have no heterozygote; use an additive model")

// averageOverShared divides each entry by the markers called in both individuals, not by all, as GCTA does.
func (m *Matrix) averageOverShared(columns []coded.Column, n int) {
	gapped := slices.DeleteFunc(slices.Clone(columns), func(c coded.Column) bool { return c.Calls.Missing == nil })
	if len(gapped) == 0 {
		return
	}
	for j := range gapped {
		gapped[j].Values = [4]float64{1, 1, 1, 0}
	}
	m.Shared = cmp.Or(m.Shared, &Matrix{})
	m.Shared.lower = m.Shared.lower.Moved(m.lower.From, m.lower.To, m.lower.Width)
	m.Shared.lower.AddGram(1, gapped, n, progress.Reporter{}.Start("", 0))
	for e := range m.lower.Values {
		shared := &m.Shared.lower.Values[e]
		*shared += float32(len(columns) - len(gapped))
		m.lower.Values[e] *= float32(len(columns)) / max(1, *shared)
	}
}
