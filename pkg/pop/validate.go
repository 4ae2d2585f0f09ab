package pop

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gsim/gsim/pkg/geno"
)

// Limits on a design.
const (
	maxChromosomes = 1000
	maxLengthCM    = 10_000
	maxLoci        = 20_000_000
	maxLociPerCM   = 10_000
	maxCandidates  = 50_000_000 // loci before the filter
	maxSurplus     = 99
	maxGenerations = 100_000
	maxBirths      = 100_000_000 // 8 bytes of pedigree each
	maxHeld        = 4e10        // genotypes, of 2 bits each
	maxSimulated   = 1e14        // genotypes
)

// Validate returns the first fault of the design, with its key and the legal values.
func (d Design) Validate() error {
	// Each step relies on those before it.
	for _, step := range []func(*checker){d.checkGenome, d.checkLoci, d.checkAncestors, d.checkRecent, d.checkTotals} {
		var c checker
		if step(&c); c.err != nil {
			return c.err
		}
	}
	return nil
}

func (d Design) checkGenome(c *checker) {
	g := d.Genome
	if len(g.LengthsCM) == 0 {
		c.count("genome.chromosomes", g.Chromosomes, 1, maxChromosomes)
		c.number("genome.length_cm", g.LengthCM, 0.001, maxLengthCM)
		return
	}
	c.require(g.Chromosomes == 0 && g.LengthCM == 0, "genome.lengths_cm replaces genome.chromosomes and genome.length_cm; remove it or them")
	c.count("the number of entries in genome.lengths_cm", len(g.LengthsCM), 1, maxChromosomes)
	for _, length := range g.LengthsCM {
		c.number("an entry of genome.lengths_cm", length, 0.001, maxLengthCM)
	}
}

func (d Design) checkLoci(c *checker) {
	for role, loci := range d.lociByRole() {
		section := sections[role]
		c.count(section+".count", loci.Count, 0, maxLoci)
		if loci.Count > 0 {
			oneOf(c, section+".spacing", loci.Spacing, RandomSpacing, EvenSpacing)
		}
		c.number(section+".mutation_rate", loci.MutationRate, 0, 0.1)
		c.number(section+".min_maf", loci.MinMAF, 0, 0.45)
		c.number(section+".surplus", loci.Surplus, 0, maxSurplus)
	}
	c.count("markers.count + qtl.count", d.Markers.Count+d.QTL.Count, 1, int(min(maxLoci, maxLociPerCM*sum(d.Genome.lengths()))))
}

func (d Design) checkAncestors(c *checker) {
	c.count("founders.size", d.Founders.Size, 2, geno.MaxSamples)
	oneOf(c, "founders.kind", d.Founders.Kind, Independent, Complementary)
	if frequency := d.Founders.Frequency; d.Founders.Kind == Independent {
		c.require(0 < frequency && frequency < 1, "founders.frequency is %v; it must be above 0 and below 1", frequency)
	} else {
		c.require(frequency == 0 || frequency == 0.5, "founders.frequency is %v, but complementary founders have 0.5; remove the key", frequency)
	}
	size, generations := d.Founders.Size, 0
	for i, phase := range d.History {
		of := fmt.Sprintf(" of phase %d", i+1)
		c.count("history.generations"+of, phase.Generations, 0, maxGenerations-generations)
		c.count("history.size"+of, phase.Size, 2, geno.MaxSamples)
		oneOf(c, "history.mating"+of, phase.Mating, RandomMating, PairMating)
		if phase.Generations > 0 {
			size, generations = phase.Size, generations+phase.Generations
		}
	}
	c.count("the number of entries in expansion.dams", len(d.Expansion.Dams), 0, maxGenerations)
	for i, dams := range d.Expansion.Dams {
		c.drawn("expansion.sires", d.Expansion.Sires, malesOf(size), "males")
		c.drawn(fmt.Sprintf("entry %d of expansion.dams", i+1), dams, femalesOf(size), "females")
		c.count("expansion.litter_size", d.Expansion.LitterSize, 1, geno.MaxSamples/max(1, dams))
		size = dams * d.Expansion.LitterSize
	}
	c.drawn("base.males", d.Base.Males, malesOf(size), "males")
	c.drawn("base.females", d.Base.Females, femalesOf(size), "females")
}

func (d Design) checkRecent(c *checker) {
	r := d.Recent
	c.count("recent.generations", r.Generations, 0, maxGenerations)
	c.number("recent.sire_replacement", r.SireReplacement, 0, 1)
	c.number("recent.dam_replacement", r.DamReplacement, 0, 1)
	if r.Generations > 0 {
		c.count("recent.litter_size", r.LitterSize, 1, geno.MaxSamples)
	}
	births := float64(d.Base.Females) * float64(r.LitterSize)
	c.total("animals from G0 on", float64(d.Base.size())+births*float64(r.Generations), geno.MaxSamples,
		"base.females, recent.litter_size or recent.generations")
	if r.Generations > 1 {
		const short = "recent.%s_replacement needs %d young %s a generation, but about %.0f are born; lower it or raise recent.litter_size"
		sires, dams := shareOf(d.Base.Males, r.SireReplacement), shareOf(d.Base.Females, r.DamReplacement)
		c.require(float64(sires) <= births/2, short, "sire", sires, "males", births/2)
		c.require(float64(dams) <= births/2, short, "dam", dams, "females", births/2)
	}
}

func (d Design) checkTotals(c *checker) {
	groups, err := d.groups()
	if err != nil {
		c.err = fmt.Errorf("sample.animals: %w", err)
		return
	}
	emitted, kept := 0, float64(d.Markers.Count+d.QTL.Count)
	for _, g := range groups {
		emitted += g.count
	}
	births, largest := float64(d.recorded()), d.recorded()
	for _, size := range d.ancestorSizes() {
		births, largest = births+float64(size), max(largest, size)
	}
	lengths, loci := d.Genome.lengths(), 0.0
	for _, of := range d.lociByRole() {
		loci += float64(of.Count) * (1 + of.surplus())
	}
	c.total("loci before the filter", loci, maxCandidates, "markers.surplus or qtl.surplus")
	c.total("animals in all generations", births, maxBirths, "history.size or history.generations")
	c.total("genotypes in the sample", float64(emitted)*kept, maxHeld, "the sample or markers.count")
	c.total("genotypes of one chromosome at a time", float64(largest)*loci*slices.Max(lengths)/sum(lengths), maxHeld, "the number of animals or markers.count")
	c.total("genotypes in all generations", births*loci, maxSimulated, "history.size, history.generations or markers.count")
}

// checker keeps the first fault that it is shown.
type checker struct{ err error }

func (c *checker) require(ok bool, format string, args ...any) {
	if !ok && c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

func (c *checker) count(key string, value, low, high int) {
	c.require(low <= value && value <= high, "%s is %d; it must be from %d to %d", key, value, low, high)
}

func (c *checker) number(key string, value, low, high float64) {
	c.require(low <= value && value <= high, "%s is %v; it must be from %v to %v", key, value, low, high)
}

func (c *checker) drawn(key string, value, available int, sex string) {
	c.require(1 <= value && value <= available, "%s is %d; it must be from 1 to %d, the %s of the generation that they are drawn from", key, value, available, sex)
}

func (c *checker) total(what string, value, limit float64, remedy string) {
	short := func(x float64) string { return strconv.FormatFloat(x, 'g', 4, 64) }
	c.require(value <= limit, "the design has %s %s, and the limit is %s; lower %s", short(value), what, short(limit), remedy)
}

func oneOf[T ~string](c *checker, key string, value, a, b T) {
	c.require(value == a || value == b, "%s is %q; it must be %q or %q", key, value, a, b)
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}
