// Package fit runs any prediction method on records: it joins them to individuals, builds the
// fixed effects, cuts folds, and turns the method's estimates into tables.
//
// A method sees only Inputs and Training. Neither has room for a QTL, a true value
// or a test record, so no method can leak one.
package fit

import (
	"errors"
	"slices"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/progress"
)

// Method predicts genetic values.
type Method interface {
	// Abilities says which kinds of model the method can honour.
	Abilities() Abilities
	// Prepare does the work that needs no phenotype, once for all folds.
	Prepare(Inputs) (Learner, error)
}

// Abilities lists what a method takes beyond one continuous record for each individual.
type Abilities struct {
	Mixed       bool // random factors, repeated records and weights
	Ordinal     bool // a threshold model
	LeaveOneOut bool // from a single fit
}

// Inputs is what is known of the individuals. Any of the tables may be nil.
type Inputs struct {
	Markers       *geno.Markers
	Relationships *grm.Relationships
	Importance    *Importance
	Report        progress.Reporter
}

// ErrNoMarkers is the answer of a method that needs markers and was given none.
var ErrNoMarkers = errors.New("this method needs genotypes with markers; add them as an operand")

// ErrNoVariation is the answer when the training individuals are alike at every marker.
var ErrNoVariation = errors.New("no marker varies among the training individuals, so there is nothing to learn from")

// Learner is a method made ready for a set of individuals.
type Learner interface {
	// IDs lists the individuals that Training refers to and that Estimates covers.
	IDs() []string
	Learn(*Training) (*Estimates, error)
}

// Training holds the records to learn from, in an order that does not depend on the input's.
type Training struct {
	Individual []int
	// Y is the trait or, in a threshold model, the class from 0 to Classes-1.
	Y       []float64
	Classes int // 0 for a continuous trait
	// Fixed is an orthonormal basis of the fixed effects, with the constant first.
	Fixed  [][]float64
	Random []Factor
	Weight []float64 // nil if all are 1; a record's residual variance is σe²/weight
	// Seed differs between folds and between sets of training individuals.
	Seed uint64
	// Digest names exactly these records, so that what was learned from them can be recognised.
	Digest string
	// Whole says that this is the fit to all training records, not to a fold.
	// Only then are reliabilities, marker effects and importance of any use.
	Whole bool
	// Save asks for a Model, in a fit to the whole.
	Save bool
	// LeaveOneOut asks that each training individual be predicted without its own record.
	LeaveOneOut bool
	Report      progress.Reporter
}

// Others lists the individuals without a training record, in order of ID.
func (t *Training) Others(ids []string) []int {
	trained := make([]bool, len(ids))
	for _, i := range t.Individual {
		trained[i] = true
	}
	return slices.DeleteFunc(geno.OrderOfNames(ids), func(i int) bool { return trained[i] })
}

// Factor is a random effect with independent levels.
type Factor struct {
	Name  string
	Level []int // of each record
}

// Estimates is what a method learned. What does not apply is nil.
type Estimates struct {
	// One value per individual, as deviations. A method that splits its prediction leaves Total nil.
	Additive, Dominance, Total []float64
	Reliability                []float64 // of Additive
	ReliabilitySE              []float64 // of reliabilities that are approximate
	Variances                  []Variance
	Effects                    *Effects
	Importance                 []float64 // of each marker
	// Model is needed only of a method without Effects.
	Model  *Model
	Probit *Probit
}

// Variance is an estimated variance component, or a ratio of them.
type Variance struct {
	Component    string
	Estimate, SE float64
	// ESS and RHat say how well a sampler mixed. They are 0 for other methods.
	ESS, RHat float64
}

// The components that have the same meaning in every method.
const (
	Additive  = "additive"
	Dominance = "dominance"
	Permanent = "permanent"
	Residual  = "residual"
	H2        = "h2"
	D2        = "d2"
)

func (e *Estimates) total() []float64 {
	if e.Total != nil {
		return e.Total
	}
	total := append([]float64(nil), e.Additive...)
	for i, d := range e.Dominance {
		total[i] += d
	}
	return total
}
