package grm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
)

// AlignFrequencies returns the frequency of each locus's alt allele from a table with the
// columns id, freq and, optionally, alt: the allele that freq is of. PLINK's names for them serve too.
func AlignFrequencies(table *frame.Frame, loci []geno.Locus) ([]float64, error) {
	anyOf := func(names ...string) string {
		return names[max(0, slices.IndexFunc(names, func(name string) bool { return table.Has(name) }))]
	}
	idColumn, freqColumn := anyOf("id", "snp"), anyOf("freq", "alt_freqs", "maf")
	if !table.Has(idColumn, freqColumn) {
		return nil, errors.New("allele frequencies need the columns id and freq, or those of plink2 --freq")
	}
	alleles := table.Texts(anyOf("alt", "a1"))
	if freqColumn == "maf" && !table.Has("a1") {
		return nil, errors.New("maf does not say which allele is the minor one; add a column a1 that names it")
	}
	given, err := table.Numbers(freqColumn)
	if err != nil {
		return nil, err
	}
	rows := make(map[string]int, table.Len())
	for row, id := range table.Texts(idColumn) {
		if earlier, repeated := rows[id]; repeated {
			return nil, fmt.Errorf("%s: marker %q is also on %s; keep one", table.Place(row), id, table.Place(earlier))
		}
		rows[id] = row
	}
	freqs := make([]float64, len(loci))
	for j, locus := range loci {
		row, found := rows[locus.ID]
		switch {
		case !found:
			return nil, fmt.Errorf("no frequency for marker %q; add it, or drop the marker from the genotypes", locus.ID)
		case !(given[row] >= 0 && given[row] <= 1):
			return nil, fmt.Errorf("%s: the frequency of %q must be between 0 and 1", table.Place(row), locus.ID)
		case alleles[row] == "" || alleles[row] == locus.Alt:
			freqs[j] = given[row]
		case alleles[row] == locus.Ref:
			freqs[j] = 1 - given[row]
		default:
			return nil, fmt.Errorf("%s: marker %q has the alleles %s and %s, not %s; use frequencies from the same strand and coding",
				table.Place(row), locus.ID, locus.Ref, locus.Alt, alleles[row])
		}
	}
	return freqs, nil
}
