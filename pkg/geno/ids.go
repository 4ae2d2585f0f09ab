package geno

import (
	"fmt"
	"hash/maphash"
	"math/bits"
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
	// A bitmap of hashes clears nearly all loci, which spares a large map.
	size, seed := 1<<bits.Len(uint(32*len(m.Loci))), maphash.MakeSeed()
	once, twice := make(Bits, Words(size)), make(Bits, Words(size))
	slot := func(j int) int { return int(maphash.String(seed, m.Loci[j].ID) & uint64(size-1)) }
	for j := range m.Loci {
		at := slot(j)
		twice[at/64] |= once[at/64] & (1 << (at % 64))
		once.Set(at)
	}
	seen := map[string]bool{}
	for j := range m.Loci {
		if id := m.Loci[j].ID; twice.Get(slot(j)) == 1 {
			if seen[id] {
				count, example = count+1, id
			}
			seen[id] = true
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
