// Package mate chooses parents and pairs them: at random, as a table says, or so that their progeny are expected to be the best.
package mate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/pheno"
	"github.com/gsim/gsim/pkg/progress"
)

// Selection says whom to breed from.
type Selection struct {
	Seed uint64
	// Among are the candidates' generations. If it is nil, they are the newest.
	Among *geno.Generations
	// Sires and Dams are the numbers to choose within each sex, with 0 for all.
	Sires, Dams int
	// Sexless lets anyone be either parent, as is the case anyway when no candidate has a sex.
	Sexless bool
	// Values ranks the samples, the highest first; one with NaN is no candidate. Without values the choice is random.
	Values []float64
}

// Parents are the chosen samples, in order of ID.
type Parents struct {
	Sires, Dams []int
	Candidates  int
}

// Choose selects parents by truncation. Ties are broken at random.
func (s Selection) Choose(samples []geno.Sample, report progress.Reporter) (p Parents, err error) {
	all := geno.GenerationsOf(samples)
	among := *cmp.Or(s.Among, new(all.Newest()))
	candidates := slices.DeleteFunc(geno.Span(0, len(samples)), func(i int) bool { return !among.Holds(samples[i]) })
	if p.Candidates = len(candidates); p.Candidates == 0 {
		return p, fmt.Errorf("no individual is in the generations of --among; they run from G%d to G%d", all.First, all.Last)
	}
	drop := func(what string, lacks func(i int) bool) {
		before := len(candidates)
		if candidates = slices.DeleteFunc(candidates, lacks); len(candidates) < before {
			report.Notef("left out %d of %d candidates, which have no %s", before-len(candidates), before, what)
		}
	}
	values := s.Values
	if values == nil {
		values = make([]float64, len(samples))
	}
	if drop("value to select on", func(i int) bool { return math.IsNaN(values[i]) }); len(candidates) == 0 {
		return p, fmt.Errorf("none of the %d candidates has a value to select on; give their own records or predictions, or another --by or --among", p.Candidates)
	}
	sexed := !s.Sexless && slices.ContainsFunc(candidates, func(i int) bool { return samples[i].Sex != "" })
	if sexed {
		drop("sex", func(i int) bool { return samples[i].Sex == "" })
	}
	lots, key := make([]uint64, len(samples)), rng.New(s.Seed, "select")
	for _, i := range candidates {
		lots[i] = key.With(samples[i].ID).Uint64()
	}
	slices.SortFunc(candidates, func(i, k int) int { return cmp.Or(cmp.Compare(values[k], values[i]), cmp.Compare(lots[i], lots[k])) })
	best := func(count int, sex geno.Sex, who string) ([]int, error) {
		pool := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return sexed && samples[i].Sex != sex })
		if len(pool) < max(1, count) {
			return nil, fmt.Errorf("%d candidates can be %s, and %d are needed; ask for fewer, widen --among, or ignore sexes with --parents", len(pool), who, max(1, count))
		}
		pool = pool[:cmp.Or(count, len(pool))]
		slices.SortFunc(pool, func(i, k int) int { return geno.CompareNames(samples[i].ID, samples[k].ID) })
		return pool, nil
	}
	if p.Sires, err = best(s.Sires, geno.Male, "sires"); err == nil {
		p.Dams, err = best(s.Dams, geno.Female, "dams")
	}
	return p, err
}

var errAlone = errors.New("the only parent has no one to be crossed with; choose more, or add --self")

var sexes = map[string]geno.Sex{
	"m": geno.Male, "male": geno.Male, "1": geno.Male, "f": geno.Female, "female": geno.Female, "2": geno.Female, "0": "", "u": "", "": "",
}

// WithSexes gives samples that have no sex that of their records, since formats such as VCF hold none.
func WithSexes(samples []geno.Sample, records *frame.Frame) ([]geno.Sample, error) {
	if records == nil || !records.Has(pheno.Sex) || !slices.ContainsFunc(samples, func(s geno.Sample) bool { return s.Sex == "" }) {
		return samples, nil
	}
	individuals, err := pheno.Match(records, frame.Map(samples, func(s geno.Sample) string { return s.ID }))
	if err != nil {
		return nil, err
	}
	samples = slices.Clone(samples)
	for row, text := range records.Texts(pheno.Sex) {
		i := individuals[row]
		sex, known := sexes[strings.ToLower(text)]
		switch {
		case i < 0 || frame.IsMissing(text):
		case !known:
			return nil, fmt.Errorf("%s: sex is %.40q; write M or F, or PLINK's 1 or 2", records.Place(row), text)
		case sex != "" && samples[i].Sex != "" && sex != samples[i].Sex:
			return nil, fmt.Errorf("%s: %.40q is %s here and %s elsewhere; correct one", records.Place(row), samples[i].ID, sex, samples[i].Sex)
		default:
			samples[i].Sex = cmp.Or(sex, samples[i].Sex)
		}
	}
	return samples, nil
}
