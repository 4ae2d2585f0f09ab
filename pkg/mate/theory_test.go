package mate_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/mate"
	"github.com/gsim/gsim/pkg/pheno"
	"github.com/gsim/gsim/pkg/pop"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/trait"
)

var silent progress.Reporter

// must lets a test use a result whose error would mean a fault in the test itself.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4f, want %.4f within %.4f", what, got, want, tolerance)
	}
}

// herd is unrelated animals of both sexes, with a trait.
type herd struct {
	*geno.Matrix
	architecture *trait.Architecture
	records      *frame.Frame
}

func newHerd(n int, o trait.Options) (h herd) {
	h.Matrix = testkit.Genotypes(1, n, 600, 0)
	h.Loci = pop.WithRate(h.Loci, 5000)
	for i := range h.Samples {
		h.Samples[i].Sex = []geno.Sex{geno.Male, geno.Female}[i%2]
	}
	o.QTL, o.Distribution = 300, trait.Normal
	var err error
	if h.architecture, h.records, err = trait.Simulate(h.Matrix, nil, o, silent); err != nil {
		panic(err)
	}
	return h
}

func (h herd) breed(crosses []pop.Cross, o pop.Breeding) (next herd) {
	next.Matrix = must(pop.Breed(h.Matrix, crosses, o))
	var err error
	if next.architecture, next.records, err = trait.Simulate(next.Matrix, h.architecture, trait.Options{}, silent); err != nil {
		panic(err)
	}
	return next
}

func (h herd) values(column string) []float64 {
	return must(pheno.Means(h.records, column, h.IDs(), nil))
}
func (h herd) mean(column string) float64 { return stat.Mean(h.values(column), nil) }

func TestResponseFollowsTheBreedersEquation(t *testing.T) {
	const h2 = 0.4
	h := newHerd(20_000, trait.Options{H2: new(h2)})
	y := h.values(pheno.Y)
	p := must(mate.Selection{Sires: 1000, Dams: 4000, Values: y}.Choose(h.Samples, silent))
	differential := (stat.Mean(frame.Take(y, p.Sires), nil)+stat.Mean(frame.Take(y, p.Dams), nil))/2 - h.mean(pheno.Y)
	near(t, "the selection differential", differential, (1.755+0.966)/2, 0.03)
	next := h.breed(must(p.AtRandom(h.Samples, mate.Brood{}, false, 1)), pop.Breeding{})
	near(t, "the response", next.mean(pheno.Y)-h.mean(pheno.Y), h2*differential, 0.035)
}

func TestInbreedingDepressionIsFTimesSum2pqd(t *testing.T) {
	h := newHerd(4000, trait.Options{D2: new(0.1), DominanceMean: new(0.8), DominanceSD: new(0.2)})
	load := 0.0
	for _, q := range h.architecture.QTL {
		load += 2 * q.Freq * (1 - q.Freq) * q.D
	}
	if load < 2 {
		t.Fatalf("the dominance is not directional: Σ2pqd = %g", load)
	}
	selfed := must(must(mate.Selection{Sexless: true}.Choose(h.Samples, silent)).AtRandom(h.Samples, mate.Brood{}, true, 1))
	near(t, "the mean after selfing", h.breed(selfed, pop.Breeding{}).mean(pheno.TrueTotal), -load/2, 0.05)
	near(t, "the mean of doubled haploids", h.breed(selfed, pop.Breeding{DoubledHaploids: true}).mean(pheno.TrueTotal), -load, 0.05)
}

func (h herd) plan(p mate.Parents, g mate.Goal) (*frame.Frame, error) {
	var err error
	if g.Effects, g.Calls, err = fit.AlignEffects(h.architecture.Frame(), h.Matrix, silent); err != nil {
		return nil, err
	}
	return mate.Plan(h.Matrix, p, g, silent)
}

func TestExpectationsAreTheMeansOfManyProgeny(t *testing.T) {
	h := newHerd(100, trait.Options{D2: new(0.4), DominanceMean: new(0.3)})
	plan := must(h.plan(must(mate.Selection{Sires: 2, Dams: 4}.Choose(h.Samples, silent)), mate.Goal{}))
	g := must(grm.Compute(h.Markers(), grm.Kinds[:1], grm.Options{}, silent)).Matrices[grm.Additive]
	for row, cross := range must(mate.FromTable(plan, h.Samples, mate.Brood{Litter: 8000})) {
		expected, progeny := func(column string) float64 { return must(plan.Numbers(column))[row] }, h.breed([]pop.Cross{cross}, pop.Breeding{})
		near(t, "merit", expected(mate.Merit), progeny.mean(pheno.TrueTotal), 0.03)
		near(t, "additive", expected(fit.Additive), progeny.mean(pheno.TrueAdditive), 0.02)
		near(t, "dominance", expected(fit.Dominance), progeny.mean(pheno.TrueDominance), 0.03)
		near(t, "relationship", expected(mate.Relationship), g.At(cross.Sire, cross.Dam), 1e-5)
		// F is the correlation of uniting gametes.
		var covariance, variance float64
		for j, calls := range progeny.Calls {
			p, own := h.Calls[j].Tally(100).Freq(), calls.Tally(8000)
			covariance, variance = covariance+float64(own[2])/8000-2*p*own.Freq()+p*p, variance+p*(1-p)
		}
		near(t, "inbreeding", expected(mate.Inbreeding), covariance/variance, 0.003)
	}
}

func TestPlanIsTheBestWithinItsLimits(t *testing.T) {
	h := newHerd(60, trait.Options{D2: new(0.4)})
	p := must(mate.Selection{Sires: 3, Dams: 6}.Choose(h.Samples, silent))
	g := must(grm.Compute(h.Markers(), grm.Kinds[:1], grm.Options{}, silent)).Matrices[grm.Additive]
	// The merit by the textbook: Σ a(P(2) - P(0)) + d·P(1), less the base population's mean.
	merit := func(sire, dam int) (sum float64) {
		for _, q := range h.architecture.QTL {
			calls := h.Calls[slices.IndexFunc(h.Loci, func(l geno.Locus) bool { return l.ID == q.ID })]
			s, d := float64(calls.State(sire))/2, float64(calls.State(dam))/2
			sum += q.A*(s*d-(1-s)*(1-d)) + q.D*(s+d-2*s*d) - q.A*(2*q.Freq-1) - q.D*2*q.Freq*(1-q.Freq)
		}
		return sum
	}
	merits := map[[2]int]float64{}
	for _, sire := range p.Sires {
		for _, dam := range p.Dams {
			merits[[2]int{sire, dam}] = merit(sire, dam)
		}
	}
	for _, goal := range []mate.Goal{{PerSire: 2}, {PerSire: 3, Lowest: true}, {PerSire: 6}, {PerSire: 4, MaxRelationship: new(0.0)}} {
		best, sign := math.Inf(-1), map[bool]float64{false: 1, true: -1}[goal.Lowest]
		for code := range 729 {
			total, uses := 0.0, [3]int{}
			for _, dam := range p.Dams {
				sire := p.Sires[code%3]
				if uses[code%3]++; uses[code%3] > goal.PerSire || goal.MaxRelationship != nil && g.At(sire, dam) > 0 {
					total = math.Inf(-1)
				}
				total, code = total+sign*merits[[2]int{sire, dam}], code/3
			}
			best = max(best, total)
		}
		near(t, "the plan's merit", 6*stat.Mean(must(must(h.plan(p, goal)).Numbers(mate.Merit)), nil), sign*best, 1e-4)
	}
	if _, err := h.plan(p, mate.Goal{MaxRelationship: new(-1.0)}); err == nil {
		t.Error("a plan beyond its limit was made")
	}
}

func TestRandomPairsUseParentsEvenlyAndNeverSelf(t *testing.T) {
	samples := testkit.Genotypes(1, 9, 1, 0).Samples
	for seed := range uint64(50) {
		selection := mate.Selection{Seed: seed, Sires: 1 + int(seed%4), Dams: 2 + int(seed%3)}
		p, uses, total := must(selection.Choose(samples, silent)), map[int]int{}, 0
		for _, cross := range must(p.AtRandom(samples, mate.Brood{Progeny: 71, Litter: 3}, false, seed)) {
			if uses[cross.Sire]++; cross.Sire == cross.Dam || !slices.Contains(p.Sires, cross.Sire) || !slices.Contains(p.Dams, cross.Dam) {
				t.Fatalf("%+v is no cross of %+v", cross, p)
			}
			total += cross.Litter
		}
		if total != 71 || slices.Equal(p.Sires, p.Dams) && uses[p.Sires[0]] != 24/len(p.Sires) {
			t.Errorf("%d progeny, with the sires used %v", total, uses)
		}
	}
}
