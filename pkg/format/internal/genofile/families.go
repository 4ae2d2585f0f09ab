package genofile

import (
	"fmt"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

// MakeIDsUnique puts the family before every ID, parents' too, if an individual ID repeats.
// The samples came from the given lines.
func MakeIDsUnique(samples []geno.Sample, lines []int, report progress.Reporter) error {
	all := &geno.Matrix{Samples: samples}
	ids := all.IDs()
	repeat, _, found := Repeated(ids)
	if !found {
		return nil
	}
	for i := range samples {
		sample := &samples[i]
		for _, id := range []*string{&sample.ID, &sample.Sire, &sample.Dam} {
			if *id != "" {
				*id = sample.Family + "_" + *id
			}
		}
	}
	if first, second, found := Repeated(all.IDs()); found {
		return fmt.Errorf("line %d: family and individual %.40q repeat line %d; rename one of the two",
			lines[second], samples[second].ID, lines[first])
	}
	report.Notef("individual ID %q occurs in several families, so all samples are named FID_IID, such as %q", ids[repeat], samples[repeat].ID)
	return nil
}
