package geno

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Generations is a range of generations, with both of its ends.
type Generations struct{ First, Last int }

// AllGenerations holds every generation.
var AllGenerations = Generations{math.MinInt, math.MaxInt}

var generationRange = regexp.MustCompile(`^g(\d{1,9})(?:-g?(\d{1,9}))?$`)

// ParseGenerations reads "G5" or "G4-G5".
func ParseGenerations(text string) (_ Generations, ok bool) {
	match := generationRange.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if match == nil {
		return Generations{}, false
	}
	first, _ := strconv.Atoi(match[1])
	last, err := strconv.Atoi(match[2])
	if err != nil {
		last = first
	}
	return Generations{min(first, last), max(first, last)}, true
}

// GenerationsOf returns the range from the oldest of the samples to the newest.
func GenerationsOf(samples []Sample) Generations {
	all := Generations{math.MaxInt, math.MinInt}
	for _, s := range samples {
		all = Generations{min(all.First, s.Generation), max(all.Last, s.Generation)}
	}
	return all
}

// Newest is the last generation alone.
func (g Generations) Newest() Generations { return Generations{g.Last, g.Last} }

// Holds says whether a sample is of these generations.
func (g Generations) Holds(s Sample) bool { return g.First <= s.Generation && s.Generation <= g.Last }
