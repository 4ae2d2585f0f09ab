package plink

import (
	"errors"
	"fmt"
	"io"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/lines"
	"github.com/gsim/gsim/pkg/format/internal/samplemajor"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

// ReadPed reads a .ped with its .map. Calls are two alleles, apart or joined (AG), and are missing if
// either is 0 or a dot. Of a marker's two alleles, the one that sorts last is counted; if only one occurs, the
// counted one is unknown. Markers with more alleles or a negative position are skipped and counted.
func ReadPed(ped, markerMap io.Reader, report progress.Reporter) (*geno.Matrix, error) {
	loci, err := ReadMap(markerMap)
	if err != nil {
		return nil, fmt.Errorf(".map %w", err)
	}
	seen := newAlleles(len(loci))
	m, err := readSamples(lines.NewReader(ped), report, samplemajor.Layout{Digits: seen.digits, Codes: pedCodes, Markers: len(loci), Source: "the .map"})
	if err != nil {
		return nil, err
	}
	var kept []int
	excluded := 0
	for j := range loci {
		switch l := &loci[j]; {
		case l.Pos < 0:
			excluded++
		case !seen.tooMany[j]:
			if l.Ref, l.Alt = seen.names(j); l.Alt != genofile.Unknown && l.Alt < l.Ref {
				l.Ref, l.Alt = l.Alt, l.Ref
				countOtherAllele(m.Calls[j], len(m.Samples))
			}
			if l.ID == genofile.Unknown {
				l.ID = l.PositionalID()
			}
			kept = append(kept, j)
		}
	}
	multiAllelic := len(loci) - len(kept) - excluded
	if len(kept) == 0 {
		return nil, fmt.Errorf("holds no usable genotypes: %d markers have more than two alleles (a missing one must be 0), and the .map excludes %d by a negative position", multiAllelic, excluded)
	}
	if excluded > 0 {
		report.Notef("skipped %d of %d markers, which the .map excludes by a negative position", excluded, len(loci))
	}
	if multiAllelic > 0 {
		report.Notef("skipped %d of %d markers for having more than two alleles; a missing allele must be 0", multiAllelic, len(loci))
	}
	m.Loci = loci
	return m.SelectLoci(kept), nil
}

// countOtherAllele leaves a heterozygote's bit in Hap1, so the bits do not depend on which allele was met first.
func countOtherAllele(calls geno.Calls, n int) {
	for w := range calls.Hap1 {
		called := ^uint64(0)
		if w == len(calls.Hap1)-1 {
			called = lastWordMask(n)
		}
		if calls.Missing != nil {
			called &^= calls.Missing[w]
		}
		calls.Hap1[w], calls.Hap2[w] = called&^calls.Hap2[w], called&^calls.Hap1[w]
	}
}

// ReadMap reads a .map file. Its loci have no alleles.
func ReadMap(r io.Reader) (loci []geno.Locus, _ error) {
	var locus geno.Locus
	err := genofile.EachRow(r, func(fields [][]byte) (err error) {
		if len(fields) != 3 && len(fields) != 4 {
			return fmt.Errorf("has %d columns, not chromosome, marker, cM (which may be left out) and position", len(fields))
		}
		row := columns{fields[0], fields[1], nil, fields[len(fields)-1]}
		if len(fields) == 4 {
			row[2] = fields[2]
		}
		locus, err = parseLocus(&row, locus.Chrom)
		if string(fields[1]) == genofile.Unknown {
			locus.ID = genofile.Unknown // until its alleles are known
		}
		loci = append(loci, locus)
		return err
	})
	if err == nil && len(loci) == 0 {
		err = errors.New("lists no markers")
	}
	return loci, err
}
