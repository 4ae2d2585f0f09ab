package pop

import (
	"fmt"
	"math/rand/v2"

	"github.com/gsim/gsim/pkg/geno"
)

// herd is the recorded pedigree: G0 and the recent generations, numbered together in order of birth.
type herd struct {
	animals     []geno.Sample
	generations []matings // from G1 on
	unreplaced  int       // parents that stayed on for lack of young animals of their sex
}

func (d Design) drawHerd(random *rand.Rand) herd {
	h := herd{animals: make([]geno.Sample, 0, d.recorded())}
	sires, dams := sequence(0, d.Base.Males, 1), sequence(d.Base.Males, d.Base.size(), 1)
	for i := range d.Base.size() {
		animal := geno.Sample{ID: animalID(0, i), Sex: geno.Female}
		if i < d.Base.Males {
			animal.Sex = geno.Male
		}
		h.animals = append(h.animals, animal)
	}
	for g := 1; g <= d.Recent.Generations; g++ {
		young := h.record(litters(sires, dams, d.Recent.LitterSize, random), random)
		if g < d.Recent.Generations {
			sires = h.replace(sires, shuffled(young[geno.Male], random), d.Recent.SireReplacement)
			dams = h.replace(dams, shuffled(young[geno.Female], random), d.Recent.DamReplacement)
		}
	}
	return h
}

// record adds a generation, each animal male or female with equal chance, and lists it by sex.
func (h *herd) record(born matings, random *rand.Rand) map[geno.Sex][]int {
	h.generations = append(h.generations, born)
	g, young := len(h.generations), map[geno.Sex][]int{}
	for i := range born.animals() {
		sex := drawSex(random)
		young[sex] = append(young[sex], len(h.animals))
		h.animals = append(h.animals, geno.Sample{
			ID: animalID(g, i), Sire: h.animals[born[2*i]].ID, Dam: h.animals[born[2*i+1]].ID, Sex: sex, Generation: g,
		})
	}
	return young
}

// replace culls a share of the parents, which are listed oldest first, for young animals.
func (h *herd) replace(parents, young []int, share float64) []int {
	wanted := shareOf(len(parents), share)
	n := min(wanted, len(young))
	h.unreplaced += wanted - n
	return append(parents[n:], young[:n]...)
}

func drawSex(random *rand.Rand) geno.Sex {
	return [...]geno.Sex{geno.Male, geno.Female}[random.IntN(2)]
}

func animalID(generation, index int) string { return fmt.Sprintf("G%d-%04d", generation, index+1) }
