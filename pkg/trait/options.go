package trait

import (
	"errors"
	"fmt"
	"math"

	"github.com/gsim/gsim/pkg/internal/rng"
)

// What Simulate takes for an option that is not set.
const (
	DefaultH2          = 0.3
	DefaultShape       = 0.42
	DefaultDominanceSD = 1.0
)

// Distribution is the law of the raw additive effects.
type Distribution string

// Gamma, the default, draws sizes and gives them random signs.
const (
	Gamma  Distribution = "gamma"
	Normal Distribution = "normal"
)

// Scale says which variances are set to H2 and D2.
type Scale string

// Expected variances are the sums over QTL that hold in Hardy-Weinberg and linkage equilibrium, and
// the default for simulated populations. Realised variances are those among the individuals, and
// the default for other genotypes.
const (
	Expected Scale = "expected"
	Realised Scale = "realised"
)

// Options describes a trait. A nil or zero field is not set.
type Options struct {
	Seed uint64
	// Population is the genotypes' tag of origin, and empty for a user's own.
	Population string
	// H2 and D2 are the additive and dominance shares of a phenotypic variance of 1.
	// A given architecture is rescaled only if H2 is set, and keeps its degrees of dominance unless D2 is too.
	H2, D2 *float64
	// QTL is how many of the genotypes' QTL to use or, if they have none, how many markers.
	QTL          int
	Distribution Distribution
	Shape        *float64
	// DominanceMean and DominanceSD describe the normal degree of dominance, d/|a|, before scaling.
	DominanceMean, DominanceSD *float64
	Scale                      Scale
	Test                       TestSet
	// TrainSize limits the training set. Smaller sets are subsets of larger ones.
	TrainSize int
}

// Validate finds the faults that do not depend on the data. Simulate calls it too.
func (o Options) Validate() error {
	h2, d2 := valueOr(o.H2, DefaultH2), valueOr(o.D2, 0)
	shape, mean, sd := valueOr(o.Shape, DefaultShape), valueOr(o.DominanceMean, 0), valueOr(o.DominanceSD, DefaultDominanceSD)
	switch {
	case !within(h2, 0, 1):
		return fmt.Errorf("--h2 is %g; give a share from 0 to 1", h2)
	case !within(d2, 0, 1):
		return fmt.Errorf("--d2 is %g; give a share from 0 to 1", d2)
	case h2+d2 > 1+rounding:
		return fmt.Errorf("--h2 %g and --d2 %g add up to more than 1; lower one", h2, d2)
	case o.QTL < 0:
		return fmt.Errorf("--qtl is %d; give a positive count", o.QTL)
	case o.TrainSize < 0:
		return fmt.Errorf("--train-size is %d; give a positive count", o.TrainSize)
	case o.Distribution != "" && o.Distribution != Gamma && o.Distribution != Normal:
		return fmt.Errorf("--distribution is %q; give %s or %s", o.Distribution, Gamma, Normal)
	case o.Scale != "" && o.Scale != Expected && o.Scale != Realised:
		return fmt.Errorf("--scale is %q; give %s or %s", o.Scale, Expected, Realised)
	case o.Shape != nil && o.Distribution == Normal:
		return errors.New("--shape belongs to the gamma distribution; drop it, or --distribution normal")
	case !within(shape, math.SmallestNonzeroFloat64, math.MaxFloat64):
		return fmt.Errorf("--shape is %g; give a positive number", shape)
	case !within(mean, -maxDegree, maxDegree):
		return fmt.Errorf("--dominance-mean is %g; give a number from -%d to %[2]d", mean, maxDegree)
	case !within(sd, 0, maxDegree):
		return fmt.Errorf("--dominance-sd is %g; give a number from 0 to %d", sd, maxDegree)
	case (o.DominanceMean != nil || o.DominanceSD != nil) && o.D2 == nil:
		return errors.New("--dominance-mean and --dominance-sd do nothing without dominance variance; add --d2")
	case d2 > 0 && mean == 0 && sd == 0:
		return errors.New("--dominance-mean and --dominance-sd are both 0, which leaves no dominance for --d2; raise one")
	}
	return nil
}

const (
	rounding  = 1e-9 // how far shares may add up past 1
	maxDegree = 1000
)

// describesDraws says whether an option is set that only a new trait can honour.
func (o Options) describesDraws() bool {
	return o.QTL > 0 || o.Distribution != "" || o.Shape != nil || o.DominanceMean != nil || o.DominanceSD != nil
}

func (o Options) realised() bool { return o.Scale == Realised || o.Scale == "" && o.Population == "" }

// stream names the draws of one purpose. Each locus or individual extends it by its ID.
func stream(seed uint64, purpose string) rng.Key { return rng.New(seed, "pheno", purpose) }

// within is false for NaN.
func within(x, low, high float64) bool { return low <= x && x <= high }

func valueOr(option *float64, otherwise float64) float64 {
	if option == nil {
		return otherwise
	}
	return *option
}
