// Package pop simulates populations forward in time, on bit-packed haplotypes.
//
// A Design leads from founders, through a history of drift and mutation and an
// expansion, to a base population (G0) and recent generations (G1, G2, ...) with a
// recorded pedigree. Simulate returns the phased genotypes of a sample of those.
package pop

import (
	"fmt"
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/internal/rng"
)

// Design describes a population and whom to emit. Its fields are the sections of a design file.
type Design struct {
	Genome    Genome    `toml:"genome"`
	Markers   Loci      `toml:"markers"`
	QTL       Loci      `toml:"qtl"`
	Founders  Founders  `toml:"founders"`
	History   []Phase   `toml:"history"`
	Expansion Expansion `toml:"expansion"`
	Base      Base      `toml:"base"`
	Recent    Recent    `toml:"recent"`
	Sample    Sample    `toml:"sample"`
}

// Genome is a number of autosomes of one length, or else a list of their lengths.
type Genome struct {
	Chromosomes int       `toml:"chromosomes"`
	LengthCM    float64   `toml:"length_cm"`
	LengthsCM   []float64 `toml:"lengths_cm"`
}

func (g Genome) lengths() []float64 {
	if len(g.LengthsCM) > 0 {
		return g.LengthsCM
	}
	return slices.Repeat([]float64{g.LengthCM}, g.Chromosomes)
}

// Loci describes the markers or the QTL.
type Loci struct {
	Count        int     `toml:"count"` // exactly this many come out
	Spacing      Spacing `toml:"spacing"`
	MutationRate float64 `toml:"mutation_rate"` // per locus and gamete, during the history
	MinMAF       float64 `toml:"min_maf"`       // in G0
	Surplus      float64 `toml:"surplus"`       // spare loci for MinMAF to drop, per locus kept: a first guess
}

// Spacing says how loci lie along the genome.
type Spacing string

// The spacings of loci.
const (
	RandomSpacing Spacing = "random"
	EvenSpacing   Spacing = "even"
)

// Founders is the generation with which the history starts.
type Founders struct {
	Size      int         `toml:"size"`
	Kind      FounderKind `toml:"kind"`
	Frequency float64     `toml:"frequency"` // of the alt allele, for Independent founders
}

// FounderKind says how the founders' haplotypes are made.
type FounderKind string

// The kinds of founders.
const (
	Independent   FounderKind = "independent"   // every allele is a draw of its own
	Complementary FounderKind = "complementary" // every founder is the F1 of two opposite inbred lines
)

// Phase is a stretch of history over which the population changes linearly to Size.
type Phase struct {
	Generations int    `toml:"generations"`
	Size        int    `toml:"size"`
	Mating      Mating `toml:"mating"`
}

// sizeAt is the size of the phase's generation g, counted from 1.
func (p Phase) sizeAt(g, sizeBefore int) int {
	return sizeBefore + int(math.Round(float64(p.Size-sizeBefore)*float64(g)/float64(p.Generations)))
}

// Mating says how the animals of the history get their parents.
type Mating string

// The ways of mating.
const (
	RandomMating Mating = "random" // each animal draws a sire and a dam, so Ne = N
	PairMating   Mating = "pairs"  // random pairs have equally many offspring, so Ne is about 2N
)

// Expansion is a discrete generation for each entry of Dams.
type Expansion struct {
	Dams       []int `toml:"dams"`
	Sires      int   `toml:"sires"`
	LitterSize int   `toml:"litter_size"`
}

// Base is G0, drawn from the last generation before it. Its animals are the first sires and dams.
type Base struct {
	Males   int `toml:"males"`
	Females int `toml:"females"`
}

func (b Base) size() int { return b.Males + b.Females }

// Recent is the overlapping generations after G0.
type Recent struct {
	Generations     int     `toml:"generations"`
	LitterSize      int     `toml:"litter_size"`
	SireReplacement float64 `toml:"sire_replacement"` // the share replaced in each generation
	DamReplacement  float64 `toml:"dam_replacement"`
}

// bornBefore counts the animals from G0 up to, but without, a generation.
func (d Design) bornBefore(generation int) int {
	if generation == 0 {
		return 0
	}
	return d.Base.size() + (generation-1)*d.Base.Females*d.Recent.LitterSize
}

// recorded counts the animals from G0 on.
func (d Design) recorded() int { return d.bornBefore(d.Recent.Generations + 1) }

// Tag names the population that the design gives with a seed, whichever sample is taken of it.
func (d Design) Tag(seed uint64) string {
	d.Sample = Sample{}
	return rng.New(seed, "pop", "tag", fmt.Sprint(d)).Tag()
}
