package fit

import (
	"fmt"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
)

// Importance ranks markers by what they told of a trait in some training records.
type Importance struct {
	Table *frame.Frame // id, chrom, pos and importance
	// Digest is the Training.Digest of those records.
	Digest string
}

func importanceOf(loci []geno.Locus, values []float64, t *Training) *Importance {
	columns := LociFrame(loci).Columns[:3]
	return &Importance{frame.New(columns...).With(frame.Reals("importance", values)), t.Digest}
}

// For returns a value for each locus, provided that the table, which may be nil, has them all and
// was learned from exactly these records. Any other table may have seen the test records.
func (im *Importance) For(loci []geno.Locus, t *Training) ([]float64, bool) {
	if im == nil || im.Digest != t.Digest {
		return nil, false
	}
	given, err := im.Table.Numbers("importance")
	if err != nil {
		return nil, false
	}
	ids, chroms, positions := im.Table.Texts("id"), im.Table.Texts("chrom"), im.Table.Texts("pos")
	byLocus := make(map[[3]string]float64, len(given))
	for row, value := range given {
		byLocus[[3]string{ids[row], chroms[row], positions[row]}] = value
	}
	values := make([]float64, len(loci))
	for j, locus := range loci {
		var found bool
		if values[j], found = byLocus[[3]string{locus.ID, locus.Chrom, fmt.Sprint(locus.Pos)}]; !found {
			return nil, false
		}
	}
	return values, true
}
