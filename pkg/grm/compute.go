package grm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/coded"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/progress"
)

// Options chooses among the definitions. The zero value is VanRaden's, with the data's frequencies.
type Options struct {
	Coding Coding
	// Frequencies holds each marker's frequency of the alt allele; see AlignFrequencies.
	Frequencies []float64
}

// Compute returns the matrices of the given kinds. Markers that do not vary are left out.
func Compute(markers *geno.Markers, kinds []Kind, options Options, report progress.Reporter) (*Relationships, error) {
	if options.Coding == NOIA && options.Frequencies != nil {
		return nil, errors.New("the noia coding takes genotype frequencies from the data; drop the allele frequencies or choose another coding")
	}
	n := float64(markers.N())
	if err := memory.Check(2*n*n*float64(len(kinds)), fmt.Sprintf("relationships of %d individuals", markers.N())); err != nil {
		return nil, err
	}
	r := &Relationships{IDs: markers.IDs(), Matrices: map[Kind]*Matrix{}}
	for _, kind := range kinds {
		columns, divisor, err := code(markers, kind, options)
		if err != nil {
			return nil, err
		}
		task := report.Start(string(kind)+" relationships", len(columns))
		matrix := NewMatrix(markers.N())
		matrix.Markers = len(columns)
		matrix.lower.AddGram(1/divisor, columns, markers.N(), task)
		task.Done()
		if options.Coding == GCTA {
			matrix.averageOverShared(columns)
		}
		r.Matrices[kind] = matrix
	}
	return r, nil
}

// code returns the columns of Z and the divisor of ZZ'.
func code(markers *geno.Markers, kind Kind, options Options) (columns []coded.Column, divisor float64, err error) {
	heterozygotes := 0
	for j, calls := range markers.Calls() {
		tally := calls.Tally(markers.N())
		p := tally.Freq()
		if options.Frequencies != nil {
			p = options.Frequencies[j]
		}
		if codes, v := options.Coding.Codes(kind, tally, p); v > 0 {
			columns, divisor = append(columns, coded.Column{Calls: calls, Values: codes}), divisor+v
		}
		heterozygotes += tally[1]
	}
	if kind == Dominance && heterozygotes == 0 {
		return nil, 0, ErrNoHeterozygotes
	}
	if len(columns) == 0 {
		return nil, 0, fmt.Errorf("none of the %d markers varies enough to give %s relationships", len(markers.Loci()), kind)
	}
	return columns, divisor, nil
}

// ErrNoHeterozygotes is the answer to a request for dominance in inbred lines.
var ErrNoHeterozygotes = errors.New("dominance cannot be estimated: it compares heterozygotes with homozygotes, " +
	"and these genotypes have no heterozygote; use an additive model")

// averageOverShared divides each entry by the markers called in both individuals, not by all, as GCTA does.
func (m *Matrix) averageOverShared(columns []coded.Column) {
	gapped := slices.DeleteFunc(slices.Clone(columns), func(c coded.Column) bool { return c.Calls.Missing == nil })
	if len(gapped) == 0 {
		return
	}
	for j := range gapped {
		gapped[j].Values = [4]float64{1, 1, 1, 0}
	}
	m.Shared = NewMatrix(m.N())
	m.Shared.lower.AddGram(1, gapped, m.N(), progress.Reporter{}.Start("", 0))
	for e := range m.lower.Values {
		shared := &m.Shared.lower.Values[e]
		*shared += float32(len(columns) - len(gapped))
		m.lower.Values[e] *= float32(len(columns)) / max(1, *shared)
	}
}
