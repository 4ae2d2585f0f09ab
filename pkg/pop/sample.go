package pop

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gsim/gsim/pkg/internal/rng"
)

// Sample says whom to emit.
type Sample struct {
	// Animals is "all" (or empty), a number to draw from all, or groups
	// of generations with a number each: "G1-G4:1500,G5:all".
	Animals string `toml:"animals"`
}

// ParseSample reads a sample for the design. A bare total is spread over
// the groups of the design's own sample, in their proportions.
func (d Design) ParseSample(text string) (Sample, error) {
	groups, err := d.parseGroups(text)
	if err != nil {
		return Sample{}, err
	}
	if total, err := strconv.Atoi(strings.TrimSpace(text)); err == nil {
		if groups, err = d.spread(total); err != nil {
			return Sample{}, err
		}
	}
	parts := make([]string, len(groups))
	for i, g := range groups {
		parts[i] = fmt.Sprintf("%s:%d", g.name(), g.count)
	}
	return Sample{strings.Join(parts, ",")}, nil
}

// group is a number of animals to draw from the generations first to last, pooled.
type group struct{ first, last, count int }

func (g group) name() string {
	if g.first == g.last {
		return fmt.Sprintf("G%d", g.first)
	}
	return fmt.Sprintf("G%d-G%d", g.first, g.last)
}

func (d Design) sizeOf(g group) int { return d.bornBefore(g.last+1) - d.bornBefore(g.first) }

func (d Design) groups() ([]group, error) { return d.parseGroups(cmp.Or(d.Sample.Animals, "all")) }

// parseGroups returns disjoint groups, oldest first.
func (d Design) parseGroups(text string) ([]group, error) {
	var groups []group
	parts := strings.Split(text, ",")
	for _, part := range parts {
		g, err := d.parseGroup(strings.TrimSpace(part), len(parts) == 1)
		if err != nil {
			return nil, err
		}
		groups = append(groups, g)
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(a.first, b.first) })
	for i, g := range groups[1:] {
		if g.first <= groups[i].last {
			return nil, fmt.Errorf("two groups hold G%d; name each generation once", g.first)
		}
	}
	groups = slices.DeleteFunc(groups, func(g group) bool { return g.count == 0 })
	if len(groups) == 0 {
		return nil, fmt.Errorf("%q holds no animals; ask for at least one", text)
	}
	return groups, nil
}

// Nine digits always fit an int.
var groupSyntax = regexp.MustCompile(`(?i)^(?:G?(\d{1,9})(?:\s*-\s*G?(\d{1,9}))?\s*:\s*)?(all|\d{1,9})$`)

// parseGroup reads one group. If it stands alone, it may leave out its generations to mean all of them.
func (d Design) parseGroup(text string, alone bool) (group, error) {
	match := groupSyntax.FindStringSubmatch(text)
	if match == nil || match[1] == "" && !alone {
		return group{}, fmt.Errorf("cannot read %q; write all, a total such as 3000, or groups such as G1-G4:1500,G5:all", text)
	}
	number := func(digits string, otherwise int) int {
		if n, err := strconv.Atoi(digits); err == nil {
			return n
		}
		return otherwise
	}
	g := group{first: number(match[1], 0), last: number(match[2], number(match[1], d.Recent.Generations))}
	if g.first > g.last || g.last > d.Recent.Generations {
		return group{}, fmt.Errorf("the design has no %s; its generations run from G0 to G%d", g.name(), d.Recent.Generations)
	}
	if g.count = number(match[3], d.sizeOf(g)); g.count > d.sizeOf(g) {
		return group{}, d.tooMany(g.count, []group{g})
	}
	return g, nil
}

func (d Design) tooMany(asked int, groups []group) error {
	var names []string
	held := 0
	for _, g := range groups {
		names, held = append(names, g.name()), held+d.sizeOf(g)
	}
	return fmt.Errorf("%d animals are more than the %d of %s; ask for fewer, or for all", asked, held, strings.Join(names, ","))
}

// spread resizes the design's groups to a total. What a full group cannot
// hold goes to the others, and no group shrinks as the total grows.
func (d Design) spread(total int) ([]group, error) {
	groups, err := d.groups()
	if err != nil {
		return nil, err
	}
	weight, room := 0, 0
	for _, g := range groups {
		weight, room = weight+g.count, room+d.sizeOf(g)
	}
	if total > room {
		return nil, d.tooMany(total, groups)
	}
	for i, g := range groups {
		room -= d.sizeOf(g)
		share := shareOf(total, float64(g.count)/float64(weight))
		groups[i].count = min(max(share, total-room), d.sizeOf(g))
		total, weight = total-groups[i].count, weight-g.count
	}
	return groups, nil
}

func shareOf(n int, share float64) int { return int(math.Round(float64(n) * share)) }

// draw lists the sampled animals in order of birth. Every animal holds one
// lot, whatever the groups are, so that larger samples contain smaller ones.
func (d Design) draw(groups []group, key rng.Key) []int {
	lots := key.Rand().Perm(d.recorded())
	var sample []int
	for _, g := range groups {
		pool := sequence(d.bornBefore(g.first), d.bornBefore(g.last+1), 1)
		slices.SortFunc(pool, func(a, b int) int { return cmp.Compare(lots[a], lots[b]) })
		sample = append(sample, pool[:g.count]...)
	}
	slices.Sort(sample)
	return sample
}
