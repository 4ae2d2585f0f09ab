package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/pheno"
	"github.com/gsim/gsim/pkg/progress"
)

// MaxClasses is the most classes that a threshold model takes.
const MaxClasses = 50

// traitValues reads the trait as numbers. Labelled classes count from 1.
func traitValues(records *frame.Frame, s *Settings, report progress.Reporter) ([]float64, error) {
	if s.Classes == nil {
		y, err := records.Numbers(s.Trait)
		if err == nil {
			return y, s.checkCodes(records, s.Trait, y)
		}
		_, labels := levelsOf(records.Texts(s.Trait))
		if len(labels) > MaxClasses || numericShare(labels) >= 0.5 {
			return nil, err
		}
		if !s.Ordinal || len(labels) > 2 {
			return nil, fmt.Errorf("%s holds the labels %s; list them from the lowest to the highest with --classes", s.Trait, strings.Join(labels, ","))
		}
		s.Classes = labels
		report.Notef("the classes of %s rise in the order %s; --classes changes that", s.Trait, strings.Join(labels, ", "))
	}
	y := frame.Nulls(records.Len())
	for row, label := range records.Texts(s.Trait) {
		if class := slices.Index(s.Classes, label); class >= 0 {
			y[row] = float64(class + 1)
		} else if label != "" {
			return nil, fmt.Errorf("%s: %s is %q, which --classes does not list; add it or correct it", records.Place(row), s.Trait, label)
		}
	}
	return y, nil
}

// checkCodes looks for undeclared missing-value codes, unless the user has spoken of them.
func (a Analysis) checkCodes(records *frame.Frame, column string, values []float64) error {
	if slices.Contains(a.Missing, pheno.NoCode) {
		return nil
	}
	return pheno.CheckCodes(records, column, values)
}

func numericShare(texts []string) float64 {
	numeric := 0
	for _, text := range texts {
		if _, ok := frame.ParseNumber(text); ok {
			numeric++
		}
	}
	return float64(numeric) / float64(max(1, len(texts)))
}

// readClasses fixes an ordinal trait's classes before any fold is cut.
func (st *study) readClasses() error {
	if !st.Ordinal {
		return nil
	}
	st.classes = distinct(frame.Take(st.y, st.train))
	if len(st.classes) == 1 {
		return fmt.Errorf("%s has one class alone among the training records; a threshold model needs two or more", st.Trait)
	}
	if len(st.classes) > MaxClasses {
		return fmt.Errorf("%s has %d different values, and a threshold model takes at most %d; drop --ordinal", st.Trait, len(st.classes), MaxClasses)
	}
	return nil
}

func distinct(values []float64) []float64 {
	return slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(values), math.IsNaN))))
}
