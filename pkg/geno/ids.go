package geno

import (
	"fmt"
	"slices"
)

// CheckIDs refuses a list of individuals that is too long, or has an empty or repeated ID.
func CheckIDs(ids []string) error {
	if len(ids) > MaxSamples {
		return fmt.Errorf("%d individuals are more than gsim's limit of %d; split them", len(ids), MaxSamples)
	}
	seen := make(map[string]int, len(ids))
	for i, id := range ids {
		if id == "" {
			return fmt.Errorf("sample %d has no ID; give it one", i+1)
		}
		if earlier, repeated := seen[id]; repeated {
			return fmt.Errorf("samples %d and %d are both called %.40q; rename or drop one", earlier+1, i+1, id)
		}
		seen[id] = i
	}
	return nil
}

// RepeatedLoci counts the loci whose ID an earlier one has, and returns one such ID.
func (m *Matrix) RepeatedLoci() (count int, example string) {
	seen := make(map[string]struct{}, len(m.Loci))
	for j := range m.Loci {
		if seen[m.Loci[j].ID] = struct{}{}; len(seen)+count == j {
			count, example = count+1, m.Loci[j].ID
		}
	}
	return count, example
}

// Chromosomes lists the chromosomes in the order in which they first appear.
func (m *Matrix) Chromosomes() []string {
	var names []string
	seen := map[string]bool{}
	for j := range m.Loci {
		if name := m.Loci[j].Chrom; !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	return slices.Clip(names)
}
