package table

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
)

// sampleColumns is the samples as the genotypes' metadata holds them: a JSON
// object of equally long lists, which data-frame libraries take as it is.
type sampleColumns struct {
	ID         []string `json:"id"`
	Sire       []string `json:"sire"`
	Dam        []string `json:"dam"`
	Sex        []string `json:"sex"`
	Generation []int    `json:"generation"`
	Family     []string `json:"family,omitempty"`
}

func columnsOfSamples(samples []geno.Sample) (c sampleColumns) {
	for _, s := range samples {
		c.ID, c.Sire, c.Dam = append(c.ID, s.ID), append(c.Sire, s.Sire), append(c.Dam, s.Dam)
		c.Sex, c.Generation = append(c.Sex, string(s.Sex)), append(c.Generation, s.Generation)
	}
	if slices.ContainsFunc(samples, func(s geno.Sample) bool { return s.Family != "" }) {
		c.Family = frame.Map(samples, func(s geno.Sample) string { return s.Family })
	}
	return c
}

func parseSamples(text string) ([]geno.Sample, error) {
	if text == "" {
		return nil, fmt.Errorf("the genotypes have lost their metadata %s, which names the samples (polars drops it); copy it from the original table", samplesKey)
	}
	var c sampleColumns
	if err := json.Unmarshal([]byte(text), &c); err != nil {
		return nil, fmt.Errorf("the metadata %s is damaged (%w); write the table again", samplesKey, err)
	}
	n := len(c.ID)
	for _, length := range []int{len(c.Sire), len(c.Dam), len(c.Sex), len(c.Generation), len(c.Family)} {
		if length != 0 && length != n {
			return nil, fmt.Errorf("the lists in the metadata %s differ in length; give each one entry per sample", samplesKey)
		}
	}
	samples := make([]geno.Sample, n)
	for i, id := range c.ID {
		samples[i] = geno.Sample{
			ID: id, Sire: entry(c.Sire, i), Dam: entry(c.Dam, i), Sex: geno.Sex(entry(c.Sex, i)),
			Generation: entry(c.Generation, i), Family: entry(c.Family, i),
		}
	}
	return samples, geno.CheckIDs(c.ID)
}

// entry reads a list that may have been left out.
func entry[T string | int](list []T, i int) (value T) {
	if len(list) > 0 {
		value = list[i]
	}
	return value
}
