package table

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/eval"
	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/pheno"
)

// required lists the columns without which a frame is not of its kind.
var required = map[Kind][]string{
	Architecture: {"id"},
	Effects:      {"id", "method", "alpha"},
	Variances:    {"method", "component", "estimate"},
	Importance:   {"id", "importance"},
	Matings:      {"sire", "dam"},
	Scores:       {"method", "metric", "value"},
}

// nameColumns hold names, which stay text however they are spelled.
var nameColumns = []string{"sire", "dam", "chrom", "ref", "alt", "a1", "snp", "method", "fold"}

// identify settles a frame's kind, by its columns if its metadata is silent, and gives it that kind's usual form.
func (t *Table) identify(in *input) (err error) {
	if t.Kind == "" || t.Kind == Genotypes || t.Kind == Relationships {
		t.Kind = guessKind(t.Frame, in.Options)
	}
	if t.Kind == Scores && eval.IsWide(t.Frame) {
		t.Frame = eval.Long(t.Frame)
	}
	for _, name := range required[t.Kind] {
		if _, err := t.Frame.Column(name); err != nil {
			return fmt.Errorf("the %s have %w", t.Kind, err)
		}
	}
	switch t.Kind {
	case Relationships:
		t.Relationships, err = parseLabelledMatrix(t.Frame)
		t.Frame = nil
	case Phenotypes:
		t.Frame, err = pheno.WithID(t.Frame, in.idColumn(t.Frame))
	case Predictions:
		if t.Frame, err = pheno.WithID(t.Frame, in.idColumn(t.Frame)); err == nil {
			t.Frame, err = completePredictions(t.Frame, in.name)
		}
	}
	return err
}

// idColumn is the column that the user named, unless the table has been given its id by an earlier stage.
func (in *input) idColumn(f *frame.Frame) string {
	if !f.Has(in.ID) && f.Has(pheno.ID) && (in.name == StandardInput || f.Has(fit.Total)) {
		return ""
	}
	return in.ID
}

func guessKind(f *frame.Frame, o Options) Kind {
	// only says whether every column is an ID or one of these.
	only := func(names ...string) bool {
		return !slices.ContainsFunc(f.Names(), func(name string) bool {
			return !pheno.IsIDName(name) && !strings.EqualFold(name, o.ID) && !slices.Contains(names, strings.ToLower(name))
		})
	}
	locus := []string{"chrom", "pos", "ref", "alt", "freq"}
	anonymous := !slices.ContainsFunc(f.Names(), pheno.IsIDName) && !f.Has(o.ID)
	switch {
	case isLabelledMatrix(f):
		return Relationships
	case f.Has(required[Matings]...) && anonymous:
		return Matings
	case f.Has(required[Scores]...), anonymous && eval.IsWide(f) && (f.Has("r_total") || f.Has("r_phenotype")):
		return Scores
	case f.Has("method", "metric", "mean"):
		return Summary
	case f.Has(required[Variances]...):
		return Variances
	case f.Has(required[Effects]...) && f.Has("alt"):
		return Effects
	case f.Has(fit.MethodColumn, fit.Total) && (f.Has(fit.Additive) || f.Has(fit.YAdjusted)):
		return Predictions
	case o.Trait != "" && f.Has(o.Trait):
		return Phenotypes
	case f.Has(required[Importance]...) && only(append(locus, "importance")...):
		return Importance
	case f.Has("id") && (f.Has("a") || f.Has("alpha")) && (f.Has("alt", "freq") || only(append(locus, "a", "d", "alpha")...)):
		return Architecture
	case valueColumn(f) != "" && only(fit.MethodColumn, pheno.SetColumn, pheno.Y, fit.Additive, fit.Dominance, fit.Reliability,
		fit.Repeat, fit.Fold, valueColumn(f)):
		return Predictions
	case o.BareValues && !f.Has(pheno.Y) && valueColumn(f) != "" && !f.Has(pheno.SetColumn):
		return Predictions
	case o.BareValues && !f.Has(pheno.Y) && len(otherColumns(f, o.ID)) == 1 && !pheno.IsTruth(otherColumns(f, o.ID)[0]):
		return Predictions
	}
	return Phenotypes
}

// valueColumn returns the column that plainly holds predicted values, if there is one.
func valueColumn(f *frame.Frame) string {
	for _, name := range []string{fit.Total, fit.Additive, "prediction", "predicted", "pred", "gebv", "ebv", "yhat", "y_hat"} {
		if f.Has(name) {
			return name
		}
	}
	return ""
}

func otherColumns(f *frame.Frame, id string) []string {
	return slices.DeleteFunc(f.Names(), func(name string) bool {
		return pheno.IsIDName(name) || strings.EqualFold(name, id) || strings.EqualFold(name, fit.MethodColumn)
	})
}

// completePredictions gives another program's table the columns total and method.
func completePredictions(f *frame.Frame, source string) (*frame.Frame, error) {
	if !f.Has(fit.Total) {
		name := valueColumn(f)
		if others := otherColumns(f, ""); name == "" && len(others) == 1 {
			name = others[0]
		}
		if name == "" {
			return nil, fmt.Errorf("the %s have no column %s; add one", Predictions, fit.Total)
		}
		total, err := f.Numbers(name)
		if err != nil {
			return nil, err
		}
		dominance, err := f.Numbers(fit.Dominance)
		if err != nil {
			return nil, err
		}
		if total = slices.Clone(total); name == fit.Additive && f.Has(fit.Dominance) {
			for i, d := range dominance {
				total[i] += frame.Or(d, 0)
			}
		}
		f = f.With(frame.Reals(fit.Total, total))
	}
	if !f.Has(fit.MethodColumn) {
		name, _, _ := strings.Cut(filepath.Base(source), ".")
		if source == StandardInput {
			name = "external"
		}
		f = f.With(frame.Texts(fit.MethodColumn, slices.Repeat([]string{name}, f.Len())))
	}
	return f, nil
}
