package pop

import (
	"math/rand/v2"
	"slices"
)

// matings is a generation's parents: the sire of animal i at 2i and its dam at 2i+1.
// Entry h is thus the animal that made haplotype h.
type matings []int32

func (m matings) animals() int { return len(m) / 2 }

// Before G0, animals of even index are male and the others female.
func malesOf(size int) int   { return (size + 1) / 2 }
func femalesOf(size int) int { return size / 2 }

// shuffledSexes lists the males and the females of a generation before G0, in random order.
func shuffledSexes(size int, random *rand.Rand) (males, females []int) {
	return shuffled(sequence(0, size, 2), random), shuffled(sequence(1, size, 2), random)
}

// ancestorSizes lists the sizes of the founders and of each generation of the history and the expansion.
func (d Design) ancestorSizes() []int {
	sizes := []int{d.Founders.Size}
	for _, phase := range d.History {
		before := sizes[len(sizes)-1]
		for g := range phase.Generations {
			sizes = append(sizes, phase.sizeAt(g+1, before))
		}
	}
	for _, dams := range d.Expansion.Dams {
		sizes = append(sizes, dams*d.Expansion.LitterSize)
	}
	return sizes
}

// ancestry is the pedigree from the founders to G0, without the animals that
// have no descendant in G0: their genotypes could not affect the result.
type ancestry struct {
	founders    int
	largest     int       // the size of the largest generation, before pruning
	generations []matings // the last is G0, males first; without any, the founders are
	historical  int       // the number of generations with mutation
}

func (d Design) drawAncestry(random *rand.Rand) ancestry {
	sizes := d.ancestorSizes() // sizes[0] is that of the next parents
	a := ancestry{largest: slices.Max(sizes)}
	for _, phase := range d.History {
		for range phase.Generations {
			a.generations, sizes = append(a.generations, phase.Mating.mate(sizes[0], sizes[1], random)), sizes[1:]
		}
	}
	a.historical = len(a.generations)
	for _, dams := range d.Expansion.Dams {
		males, females := shuffledSexes(sizes[0], random)
		born := litters(males[:d.Expansion.Sires], females[:dams], d.Expansion.LitterSize, random)
		a.generations, sizes = append(a.generations, born), sizes[1:]
	}
	males, females := shuffledSexes(sizes[0], random)
	a.keepAncestorsOf(slices.Concat(males[:d.Base.Males], females[:d.Base.Females]))
	return a
}

// keepAncestorsOf drops the animals from which none of the given ones of the last generation descends.
// The others are numbered in the order of their first use, which keeps meiosis near to sequential reads.
func (a *ancestry) keepAncestorsOf(kept []int) {
	place := make([]int32, a.largest) // an animal's new index + 1
	var pruned matings
	var parents []int
	for g, all := range slices.Backward(a.generations) {
		pruned, parents = pruned[:0], parents[:0]
		for _, animal := range kept {
			for _, parent := range all[2*animal : 2*animal+2] {
				if place[parent] == 0 {
					parents = append(parents, int(parent))
					place[parent] = int32(len(parents))
				}
				pruned = append(pruned, place[parent]-1)
			}
		}
		for _, parent := range parents {
			place[parent] = 0
		}
		a.generations[g], kept, parents = append(all[:0], pruned...), parents, kept
	}
	a.founders = len(kept)
}

// mate draws the parents of a generation of the history.
func (m Mating) mate(parents, offspring int, random *rand.Rand) matings {
	born := make(matings, 0, 2*offspring)
	if m == RandomMating {
		for range offspring {
			born = append(born, int32(2*random.IntN(malesOf(parents))), int32(2*random.IntN(femalesOf(parents))+1))
		}
		return born
	}
	males, females := shuffledSexes(parents, random)
	for i := range offspring {
		pair := i / 2 % len(females) // each in turn gets a son and a daughter
		born = append(born, int32(males[pair]), int32(females[pair]))
	}
	return born
}

// litters gives each dam one litter, by a random sire.
func litters(sires, dams []int, litterSize int, random *rand.Rand) matings {
	born := make(matings, 0, 2*len(dams)*litterSize)
	for _, dam := range dams {
		sire := sires[random.IntN(len(sires))]
		for range litterSize {
			born = append(born, int32(sire), int32(dam))
		}
	}
	return born
}

func sequence(from, to, step int) []int {
	items := make([]int, 0, (to-from+step-1)/step)
	for i := from; i < to; i += step {
		items = append(items, i)
	}
	return items
}

func shuffled(items []int, random *rand.Rand) []int {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}
