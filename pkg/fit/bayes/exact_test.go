package bayes

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/fastmath"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

// smallChain has markers in strong LD, missing calls, and a QTL at the second marker.
func smallChain(t *testing.T, n, markers, classes int, dominance bool) *chain {
	m, random := testkit.Genotypes(3, n, markers, 0.03), rng.New(1).Rand()
	linked := geno.NewCalls(1, n)[0]
	training := &fit.Training{Fixed: [][]float64{slices.Repeat([]float64{1 / math.Sqrt(float64(n))}, n)}, Classes: classes}
	for i := range n {
		state := m.Calls[1].State(i)
		y := []float64{0, 0.9, 0.8, 0.5}[state] + random.NormFloat64()
		if classes > 0 {
			y = min(max(math.Floor(y+0.8), 0), float64(classes-1))
		}
		training.Individual, training.Y = append(training.Individual, i), append(training.Y, y)
		if i%8 == 0 {
			state = random.IntN(3)
		}
		linked.SetState(i, state)
	}
	m.Calls[2] = linked
	d, err := newData(m.Markers(), training, dominance)
	if err != nil {
		t.Fatal(err)
	}
	c := newChain(d, rng.New(2))
	c.residual.copyFrom(c.wide)
	return c
}

// column unpacks a code from the original genotypes, so that the packing is tested too.
func (c *chain) column(j, code int) *mat.VecDense {
	column := mat.NewVecDense(c.n, nil)
	for i := range c.n {
		column.SetVec(i, float64(c.markers[j].codes[code][c.all.Calls()[c.markers[j].locus].State(i)]))
	}
	return column
}

// density is that of y when each marker's effects are integrated over its prior.
func (c *chain) density(priors []normalPrior) float64 {
	mean, covariance := mat.NewVecDense(c.n, nil), mat.NewSymDense(c.n, nil)
	for i := range c.n {
		covariance.SetSym(i, i, c.variance)
	}
	for j, p := range priors {
		covariance.SymRankOne(covariance, p.sdA*p.sdA, c.column(j, alleles))
		covariance.SymRankOne(covariance, p.sdD*p.sdD, c.column(j, heterozygosity))
		mean.AddScaledVec(mean, p.direction*p.sdD, c.column(j, heterozygosity))
	}
	normal, _ := distmv.NewNormal(mean.RawVector().Data, covariance, nil)
	return math.Exp(normal.LogProb(c.y) + 1.4*float64(c.n))
}

// eachChoice visits every way to give each of n items one of k values.
func eachChoice(n, k int, visit func([]int)) {
	for code := range int(math.Pow(float64(k), float64(n))) {
		choice := make([]int, n)
		for j := range choice {
			choice[j], code = code%k, code/k
		}
		visit(choice)
	}
}

func TestBayesRMatchesTheEnumeratedPosterior(t *testing.T) {
	const markers, sweeps = 4, 60_000
	for _, dominance := range []bool{false, true} {
		c := smallChain(t, 40, markers, 0, dominance)
		s := R{dominance}.start(c).(*bayesR)
		s.odds, s.size = [classCount]float64{0, 0.1, 0.05, 0.1, 0.05}, [classCount]float64{0, 0.05, 0.1, 0.4, 1}
		if dominance {
			s.scales[qtl].direction = 0.6
		}
		s.settlePriors()
		want, total := make([]float64, markers*classCount), 0.0
		eachChoice(markers, classCount, func(class []int) {
			weight, priors := 1.0, make([]normalPrior, markers)
			for j, k := range class {
				if priors[j] = s.priors[k]; k > 0 {
					weight *= s.odds[k]
				}
			}
			weight *= c.density(priors)
			total += weight
			for j, k := range class {
				want[j*classCount+k] += weight
			}
		})
		floats.Scale(1/total, want)
		got := make([]float64, len(want))
		for range sweeps {
			s.drawMarkers()
			s.hop()
			for j, k := range s.class {
				got[j*classCount+int(k)] += 1.0 / sweeps
			}
		}
		if floats.Distance(got, want, math.Inf(1)) > 0.01 {
			t.Errorf("dominance %v: class probabilities\n%.3f, want\n%.3f", dominance, got, want)
		}
	}
}

func TestBayesBMatchesTheEnumeratedPosterior(t *testing.T) {
	const markers, nodes, sweeps, scale, share = 3, 14, 100_000, 0.5, 0.3
	c := smallChain(t, 30, markers, 0, false)
	// Each marker is out, or has its variance at one of some equally likely quantiles.
	want, total := make([]float64, markers), 0.0
	eachChoice(markers, nodes+1, func(node []int) {
		weight, priors := 1.0, make([]normalPrior, markers)
		for j, k := range node {
			if k > 0 {
				weight *= share / (1 - share) / nodes
				priors[j].sdA = math.Sqrt(scale / distuv.ChiSquared{K: priorDF}.Quantile((float64(k)-0.5)/nodes))
			}
		}
		weight *= c.density(priors)
		total += weight
		for j, k := range node {
			want[j] += weight * float64(min(k, 1))
		}
	})
	floats.Scale(1/total, want)
	s := B{Share: share}.start(c).(*bayesB)
	defer s.stop()
	got := make([]float64, markers)
	for range sweeps {
		s.scale = scale
		s.sweep()
		for j, e := range c.effects {
			got[j] += float64(nonZero(e.a)) / sweeps
		}
	}
	if floats.Distance(got, want, math.Inf(1)) > 0.01 {
		t.Errorf("inclusion probabilities %.3f, want %.3f", got, want)
	}
}

// Records that carry no information leave every hyperparameter with its prior.
func TestBayesRReturnsItsPriorWithoutData(t *testing.T) {
	c := smallChain(t, 20, 12, 0, true)
	c.variance = 1e12
	s := R{Dominance: true}.start(c).(*bayesR)
	var additive, dominance, direction, odds []float64
	for range 50_000 {
		s.sweep()
		scales := s.scales[qtl]
		additive, dominance, direction = append(additive, scales.additive), append(dominance, scales.dominance), append(direction, fastmath.Square(scales.direction))
		odds = append(odds, s.odds[3]*float64(len(c.markers))/classes[3].markers)
	}
	halfNormal := math.Sqrt(2 / math.Pi)
	got := []float64{stat.Mean(additive, nil), stat.Mean(dominance, nil), stat.Mean(direction, nil), stat.Mean(odds, nil)}
	if want := []float64{halfNormal, halfNormal, fastmath.Square(directionSD), 1}; !floats.EqualApprox(got, want, 0.04) {
		t.Errorf("means %.3f, want %.3f", got, want)
	}
}

func TestTheResidualDoesNotDrift(t *testing.T) {
	for _, prior := range []Prior{B{}, R{}, R{Dominance: true}} {
		for _, classes := range []int{0, 3} {
			c := smallChain(t, 300, 50, classes, prior.dominance())
			s := prior.start(c)
			for range 20 * refreshes {
				c.iterate(s)
			}
			s.stop()
			want := c.unexplained()
			for j, e := range c.effects {
				floats.AddScaled(want, -float64(e.a), c.column(j, alleles).RawVector().Data)
				floats.AddScaled(want, -float64(e.d), c.column(j, heterozygosity).RawVector().Data)
			}
			drift := floats.Distance(c.wide, want, math.Inf(1))
			c.refresh()
			if left := floats.Distance(c.wide, want, math.Inf(1)); !(drift < 1e-3 && left < 1e-5) {
				t.Errorf("%#v, %d classes: the residual is off by %g, and by %g after a refresh", prior, classes, drift, left)
			}
		}
	}
}

func TestTruncatedNormalHasTheRightMean(t *testing.T) {
	random, unit := rng.New(1).Rand(), distuv.UnitNormal
	for _, b := range [][2]float64{{math.Inf(-1), 0.3}, {-1, 4}, {0.1, 3}, {0.2, 0.7}, {-3.1, -3}, {2, 3}, {5, math.Inf(1)}} {
		mean := 0.0
		for range 40_000 {
			mean += truncatedNormal(random, b[0], b[1]) / 40_000
		}
		if want := (unit.Prob(b[0]) - unit.Prob(b[1])) / (unit.Survival(b[0]) - unit.Survival(b[1])); math.Abs(mean-want) > 0.012 {
			t.Errorf("between %v the mean is %.4f, want %.4f", b, mean, want)
		}
	}
}

func TestDiagnostics(t *testing.T) {
	autoregressive := func(seed uint64, mean float64) []float64 {
		random, x := rng.New(seed).Rand(), make([]float64, 40_000)
		for i := 1; i < len(x); i++ {
			x[i] = 0.8*x[i-1] + random.NormFloat64()
		}
		floats.AddConst(mean, x)
		return x
	}
	ess, rHat := diagnose([][]float64{autoregressive(1, 0), autoregressive(2, 0)})
	if want := 80_000 * 0.2 / 1.8; math.Abs(ess/want-1) > 0.1 || math.Abs(rHat-1) > 0.005 {
		t.Errorf("ESS %.0f and R-hat %.3f, want %.0f and 1", ess, rHat, want)
	}
	if ess, rHat = diagnose([][]float64{autoregressive(1, 0), autoregressive(2, 3)}); ess > leastESS || rHat < mostRHat {
		t.Errorf("chains that disagree have ESS %.0f and R-hat %.3f", ess, rHat)
	}
}
