package trait

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/pheno"
)

// MaxThresholds is the most that a Cut may ask for.
const MaxThresholds = 1000

// Cut says where a liability is cut. Set one of its fields.
type Cut struct {
	Thresholds int       // this many points, which make classes of equal probability
	Shares     []float64 // the probability of each class, from the lowest
}

// Validate finds the faults that do not depend on the data. Threshold calls it too.
func (c Cut) Validate() error {
	switch {
	case len(c.Shares) == 0 && (c.Thresholds < 1 || c.Thresholds > MaxThresholds):
		return fmt.Errorf("give --thresholds from 1 to %d, or --shares such as 0.7,0.2,0.1", MaxThresholds)
	case len(c.Shares) == 0:
		return nil
	case c.Thresholds != 0:
		return errors.New("--thresholds and --shares both place the thresholds; give one")
	case len(c.Shares) < 2 || len(c.Shares) > MaxThresholds+1:
		return fmt.Errorf("--shares needs a share for each of 2 to %d classes, such as 0.9,0.1", MaxThresholds+1)
	case slices.ContainsFunc(c.Shares, func(share float64) bool { return !within(share, rounding, 1) }):
		return errors.New("each of --shares must lie between 0 and 1, as in 0.7,0.2,0.1")
	case math.Abs(floats.Sum(c.Shares)-1) > 0.01+rounding: // 0.33,0.33,0.33 will do
		return fmt.Errorf("--shares add up to %.4g; give every class its share, so that they add up to 1", floats.Sum(c.Shares))
	}
	return nil
}

// Threshold turns y into the classes 1, 2, ... and keeps the old y as liability. Records that have a
// liability are cut afresh from it. The thresholds, which it returns, are quantiles of the normal
// distribution that has the mean and variance of the liabilities.
func Threshold(records *frame.Frame, cut Cut) (*frame.Frame, []float64, error) {
	if err := cut.Validate(); err != nil {
		return nil, nil, err
	}
	source := pheno.Y
	if records.Has(pheno.Liability) {
		source = pheno.Liability
	}
	if _, err := records.Column(source); err != nil {
		return nil, nil, err
	}
	liability, err := records.Numbers(source)
	if err != nil {
		return nil, nil, err
	}
	mean, variance := meanVariance(slices.DeleteFunc(slices.Clone(liability), math.IsNaN))
	if !within(variance, math.SmallestNonzeroFloat64, math.MaxFloat64) {
		return nil, nil, fmt.Errorf("%s has no variance to cut into classes; give records with different values", source)
	}
	shares := cut.Shares
	if len(shares) == 0 {
		shares = slices.Repeat([]float64{1}, cut.Thresholds+1)
	}
	cumulative, last := floats.CumSum(make([]float64, len(shares)), shares), len(shares)-1
	normal := distuv.Normal{Mu: mean, Sigma: math.Sqrt(variance)}
	thresholds := each(cumulative[:last], func(below float64) float64 { return normal.Quantile(below / cumulative[last]) })
	return classify(records, liability, thresholds), thresholds, nil
}

// classify puts a liability that equals a threshold in the class below it.
func classify(records *frame.Frame, liability, thresholds []float64) *frame.Frame {
	classes := each(liability, func(x float64) float64 {
		if math.IsNaN(x) {
			return x
		}
		below, _ := slices.BinarySearch(thresholds, x)
		return float64(below + 1)
	})
	return records.With(frame.Integers(pheno.Y, classes), frame.Reals(pheno.Liability, liability))
}
