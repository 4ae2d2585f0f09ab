package trait

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/pheno"
)

// TestSet says whom to hold out. The zero value is the last of several generations, or else a random fifth.
type TestSet struct {
	rule        testRule
	share       float64
	count       int
	generations geno.Generations
}

type testRule uint8

const (
	byDefault testRule = iota
	byShare
	byCount
	byGeneration
)

// ParseTest reads "none", a share ("0.2"), a count ("500"), generations ("G5", "G4-G5"), or "" for the default.
func ParseTest(text string) (TestSet, error) {
	spec := strings.ToLower(strings.TrimSpace(text))
	switch spec {
	case "":
		return TestSet{}, nil
	case "none":
		return TestSet{rule: byCount}, nil
	}
	if count, err := strconv.Atoi(spec); err == nil && count >= 0 {
		return TestSet{rule: byCount, count: count}, nil
	}
	if share, err := strconv.ParseFloat(spec, 64); err == nil && 0 <= share && share < 1 {
		return TestSet{rule: byShare, share: share}, nil
	}
	if generations, ok := geno.ParseGenerations(spec); ok {
		return TestSet{rule: byGeneration, generations: generations}, nil
	}
	return TestSet{}, fmt.Errorf("--test is %q; give none, a share below 1 (0.2), a count (500) or generations (G5, G4-G5)", text)
}

// assignSets puts each sample in a set.
func assignSets(samples []geno.Sample, o Options) ([]pheno.Set, error) {
	test, train, err := o.Test.split(samples, o.Seed)
	if err != nil {
		return nil, err
	}
	if o.TrainSize > len(train) {
		return nil, fmt.Errorf("--train-size is %d, but %d individuals are outside the test set; ask for fewer", o.TrainSize, len(train))
	}
	if o.TrainSize > 0 {
		train = shuffledSamples(samples, train, o.Seed, "train")[:o.TrainSize]
	}
	sets := slices.Repeat([]pheno.Set{pheno.Candidate}, len(samples))
	for _, i := range test {
		sets[i] = pheno.Test
	}
	for _, i := range train {
		sets[i] = pheno.Train
	}
	return sets, nil
}

// Resplit returns records with a new test set. Candidates stay candidates, and an individual's records stay together.
func Resplit(records *frame.Frame, test TestSet, seed uint64) (*frame.Frame, error) {
	sets, err := pheno.Sets(records)
	if err != nil {
		return nil, err
	}
	generations, err := records.Numbers(pheno.Generation)
	if err != nil {
		return nil, err
	}
	var samples []geno.Sample
	ids, place := records.Texts(pheno.ID), map[string]int{}
	for row, id := range ids {
		if _, seen := place[id]; !seen && sets[row] != pheno.Candidate {
			place[id], samples = len(samples), append(samples, geno.Sample{ID: id, Generation: int(frame.Or(generations[row], 0))})
		}
	}
	assigned, err := assignSets(samples, Options{Test: test, Seed: seed})
	if err != nil {
		return nil, err
	}
	for row, id := range ids {
		if sets[row] != pheno.Candidate {
			sets[row] = assigned[place[id]]
		}
	}
	return records.With(pheno.SetsColumn(sets)), nil
}

func (t TestSet) split(samples []geno.Sample, seed uint64) (test, rest []int, err error) {
	all := geno.GenerationsOf(samples)
	switch {
	case t.rule == byDefault && all.First < all.Last:
		t = TestSet{rule: byGeneration, generations: all.Newest()}
	case t.rule == byDefault:
		t = TestSet{rule: byShare, share: 0.2}
	}
	for i, sample := range samples {
		if t.rule == byGeneration && t.generations.Holds(sample) {
			test = append(test, i)
		} else {
			rest = append(rest, i)
		}
	}
	switch {
	case t.rule == byGeneration && len(test) == 0:
		return nil, nil, fmt.Errorf("no individual is in the generations of --test; they run from G%d to G%d", all.First, all.Last)
	case t.rule == byGeneration:
		return test, rest, nil
	case t.rule == byShare:
		t.count = int(math.Round(t.share * float64(len(samples))))
	case t.count > len(samples):
		return nil, nil, fmt.Errorf("--test is %d, but there are %d individuals; ask for fewer", t.count, len(samples))
	}
	rest = shuffledSamples(samples, rest, seed, "test")
	return rest[:t.count], rest[t.count:], nil
}

func shuffledSamples(samples []geno.Sample, among []int, seed uint64, purpose string) []int {
	return shuffled(among, stream(seed, purpose), func(i int) string { return samples[i].ID })
}
