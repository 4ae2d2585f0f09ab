package fit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/pheno"
)

// Analysis is what methods must share for their scores to be comparable.
type Analysis struct {
	// Trait is the column to predict: by default y, or the only column that could be it.
	Trait string `json:"trait"`
	// Fixed lists covariates, which are columns of numbers, and factors, which are columns of text.
	Fixed []string `json:"fixed,omitempty"`
	// Factors lists fixed factors whose levels are written as numbers.
	Factors []string `json:"factors,omitempty"`
	// Missing lists further codes for a missing value.
	Missing []string `json:"missing,omitempty"`
	// Classes lists the labels of a trait written as text, from the lowest.
	Classes []string `json:"classes,omitempty"`
	CV      CV       `json:"cv,omitzero"`
}

// Settings is an Analysis with the choices that are each run's own.
type Settings struct {
	Analysis
	Name    string   // of the run, in the column method
	Random  []string // columns to fit as random factors
	Weight  string   // the column of record weights
	Ordinal bool     // fit a threshold model
	// LeaveOneOut scores each training individual without its own record, at the variances of the whole fit.
	LeaveOneOut bool
	// Save asks for a Model.
	Save bool
	Seed uint64
}

// fixedColumns lists each fixed effect once.
func (a Analysis) fixedColumns() []string {
	columns := slices.Clone(a.Fixed)
	for _, name := range a.Factors {
		if !containsFold(columns, name) {
			columns = append(columns, name)
		}
	}
	return columns
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// chooseTrait returns the trait's column as the records spell it.
func chooseTrait(records *frame.Frame, s Settings) (string, error) {
	if s.Trait != "" {
		column, err := records.Column(s.Trait)
		if err != nil {
			return "", fmt.Errorf("--trait: %w", err)
		}
		return column.Name, nil
	}
	if i := records.Index(pheno.Y); i >= 0 {
		return records.Columns[i].Name, nil
	}
	taken := slices.Concat(s.explanatory(), []string{pheno.ID, "fid", pheno.Sex, pheno.SetColumn, pheno.Generation})
	open := slices.DeleteFunc(records.Names(), func(name string) bool { return containsFold(taken, name) || pheno.IsTruth(name) })
	switch len(open) {
	case 0:
		return "", errors.New("no column could be the trait; add one named y")
	case 1:
		return open[0], nil
	}
	return "", fmt.Errorf("there is no column y; choose the trait with --trait, from %s", strings.Join(open[:min(len(open), 20)], ", "))
}

// explanatory lists the columns that the analysis reads, besides the trait.
func (s Settings) explanatory() []string {
	return slices.DeleteFunc(slices.Concat(s.fixedColumns(), s.Random, []string{s.Weight, s.CV.By}), func(name string) bool { return name == "" })
}

// checkColumns refuses columns that are absent, or that would give the answer away.
func (s Settings) checkColumns(records *frame.Frame) error {
	for i, name := range append([]string{s.Trait}, s.explanatory()...) {
		if _, err := records.Column(name); err != nil {
			return err
		}
		if pheno.IsTruth(name) {
			return fmt.Errorf("%s is the simulator's truth, which fitters never see; use y", name)
		}
		if i > 0 && records.Index(name) == records.Index(s.Trait) {
			return fmt.Errorf("%s is the trait, so it cannot also explain it; remove it from the other flags", name)
		}
	}
	for _, name := range s.Random {
		if containsFold(s.fixedColumns(), name) {
			return fmt.Errorf("%s cannot be both fixed and random; choose one", name)
		}
	}
	return nil
}

// check refuses a model that the method cannot honour.
func (a Abilities) check(s Settings, repeated string) error {
	switch {
	case s.Ordinal && !a.Ordinal:
		return errors.New("this method has no threshold model; drop --ordinal, or use gblup or bayesr")
	case s.LeaveOneOut && !a.LeaveOneOut:
		return errors.New("this method cannot leave one out from a single fit; use --cv, or gblup")
	case s.LeaveOneOut && (s.Ordinal || s.CV.wanted() || repeated != ""):
		return errors.New("--loo takes one continuous record for each individual, and no folds; use --cv instead")
	case a.Mixed:
		return nil
	case len(s.Random) > 0:
		return errors.New("this method takes no random factors; drop --random, or use gblup or gblup-d")
	case s.Weight != "":
		return errors.New("this method takes no record weights; drop --weight, or use gblup or gblup-d")
	case repeated != "":
		return fmt.Errorf("%q has several records, and this method takes one for each individual; use gblup or gblup-d", repeated)
	}
	return nil
}
