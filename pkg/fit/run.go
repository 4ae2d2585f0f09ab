package fit

import (
	"fmt"
	"hash/crc32"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/progress"
)

// Result holds a run's tables. Those that the method does not give are nil.
type Result struct {
	// Analysis is the one that was asked for, with its defaults settled.
	Analysis    Analysis
	Predictions *frame.Frame
	Variances   *frame.Frame
	Effects     *frame.Frame
	Importance  *Importance
	Model       *Model
}

// RecordsError is a fault in the records, or in what was asked of them.
type RecordsError struct{ error }

func (e RecordsError) Unwrap() error { return e.error }

// Run fits a method to the training records, which need a column id, and predicts every individual.
// With cross-validation it predicts each fold from the others instead, and fits
// all training records, for the other tables, only if whole is true.
func Run(method Method, in Inputs, records *frame.Frame, s Settings, whole bool) (*Result, error) {
	learner, err := method.Prepare(in)
	if err != nil {
		return nil, err
	}
	st, err := newStudy(records, learner.IDs(), s, in.Report)
	if err != nil {
		return nil, RecordsError{err}
	}
	if err := method.Abilities().check(s, st.repeated()); err != nil {
		return nil, err
	}
	result := &Result{Analysis: st.Analysis}
	if whole || s.Save || !s.CV.wanted() {
		if err := st.fitWhole(learner, in, result); err != nil {
			return nil, err
		}
	}
	if s.CV.wanted() {
		result.Predictions, err = st.crossValidate(learner)
	}
	return result, err
}

func (st *study) fitWhole(learner Learner, in Inputs, result *Result) error {
	design := st.design(st.train)
	training, err := st.training(st.train, design)
	if err != nil {
		return RecordsError{err}
	}
	if design.aliased != nil {
		st.report.Notef("dropped fixed effects that the training records cannot tell from the others: %s", design.describeAliased())
	}
	if id := st.repeated(); id != "" {
		st.report.Notef("individuals such as %q have several records; fitting a permanent environment", id)
	}
	training.Whole, training.Save, training.LeaveOneOut, training.Report = true, st.Save, st.LeaveOneOut, st.report
	estimates, err := learner.Learn(training)
	if err != nil {
		return err
	}
	result.Predictions = st.predictions(estimates, design, st.test)
	if st.LeaveOneOut {
		estimates.Reliability = nil
		result.Predictions = heldOut(st.predictions(estimates, design, st.train), fold{repeat: 1, name: "loo, reusing variances"})
		st.report.Notef("leaving one out reuses the variances of the whole fit, so it is slightly optimistic; --cv refits them")
	}
	if st.Save {
		result.Model = st.model(estimates)
	}
	result.Variances, result.Effects = st.variances(estimates), st.effects(estimates.Effects)
	if estimates.Importance != nil {
		result.Importance = importanceOf(in.Markers.Loci(), estimates.Importance, training)
	}
	st.noteVariances(len(st.train), estimates)
	return nil
}

// model completes what the method saved.
func (st *study) model(e *Estimates) *Model {
	m := e.Model
	if e.Effects != nil {
		m = e.Effects.model()
	}
	m.About.Name, m.About.Checksum = strings.TrimSuffix(st.Name, LeaveOneOutSuffix), crc32.ChecksumIEEE(m.State)
	if p := e.Probit; p != nil {
		m.About.Classes, m.About.Thresholds, m.About.Mean, m.About.PEV = st.classNames(), p.Thresholds, p.mean(len(st.train)), stat.Mean(p.PEV, nil)
	}
	return m
}

// LeaveOneOutSuffix marks the default name of a run that leaves one out.
const LeaveOneOutSuffix = "-loo"

func (st *study) crossValidate(learner Learner) (*frame.Frame, error) {
	folds, err := st.folds()
	if err != nil {
		return nil, RecordsError{err}
	}
	task := st.report.Start("cross-validation", len(folds))
	defer task.Done()
	tables := make([]*frame.Frame, len(folds))
	for k, f := range folds {
		design := st.design(f.train)
		training, err := st.training(f.train, design)
		if err != nil {
			return nil, RecordsError{fmt.Errorf("without fold %s: %w", f.name, err)}
		}
		if k == 0 {
			// The other folds would repeat this one's remarks.
			training.Report = progress.Reporter{OnNote: func(line string) { st.report.Notef("fold %s: %s", f.name, line) }}
		}
		estimates, err := learner.Learn(training)
		if err != nil {
			return nil, fmt.Errorf("without fold %s: %w", f.name, err)
		}
		tables[k] = heldOut(st.predictions(estimates, design, f.test), f)
		task.Advance(1)
	}
	st.report.Notef("%s: cross-validated %s in %d fits, over %d records", st.Name, st.Trait, len(folds), len(st.train))
	return frame.Stack(tables...), nil
}
