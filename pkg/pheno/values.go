package pheno

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/frame"
)

// Sets returns each record's set. Without the column, every record trains.
func Sets(records *frame.Frame) ([]Set, error) {
	sets := slices.Repeat([]Set{Train}, records.Len())
	if !records.Has(SetColumn) {
		return sets, nil
	}
	for row, text := range records.Texts(SetColumn) {
		sets[row] = Set(strings.ToLower(text))
		if !slices.Contains([]Set{Train, Test, Candidate}, sets[row]) {
			return nil, fmt.Errorf("%s: set is %q; write train, test or candidate, or rename the column", records.Place(row), text)
		}
	}
	return sets, nil
}

// SetsColumn is the inverse of Sets.
func SetsColumn(sets []Set) frame.Column {
	return frame.Texts(SetColumn, frame.Map(sets, func(s Set) string { return string(s) }))
}

// Means returns the mean of a column over each individual's rows, and NaN for one without a value.
// The codes stand for missing values.
func Means(records *frame.Frame, name string, ids, codes []string) ([]float64, error) {
	column, err := records.Column(name)
	if err != nil {
		return nil, err
	}
	values, err := WithoutCodes(records, column, codes).Numbers(name)
	if err == nil && len(codes) == 0 {
		err = CheckCodes(records, name, values)
	}
	if err != nil {
		return nil, err
	}
	individuals, err := Match(records, ids)
	if err != nil {
		return nil, err
	}
	own := make([][]float64, len(ids))
	for row, i := range individuals {
		if i >= 0 && !math.IsNaN(values[row]) {
			own[i] = append(own[i], values[row])
		}
	}
	return frame.Map(own, func(x []float64) float64 { return stat.Mean(slices.Sorted(slices.Values(x)), nil) }), nil
}

// NoCode is the missing-value code that says that every number is a real value.
const NoCode = "none"

// WithoutCodes returns the records with every cell of the column that equals one of the codes missing.
func WithoutCodes(records *frame.Frame, column frame.Column, codes []string) *frame.Frame {
	if len(codes) == 0 {
		return records
	}
	column.Texts, column.Numbers = slices.Clone(column.Texts), slices.Clone(column.Numbers)
	for _, code := range codes {
		number, numeric := frame.ParseNumber(code)
		for row, text := range column.Texts {
			if x, _ := frame.ParseNumber(text); text == code || numeric && text != "" && x == number && x != 0 {
				column.Texts[row] = ""
			}
		}
		for row, x := range column.Numbers {
			if numeric && x == number {
				column.Numbers[row] = math.NaN()
			}
		}
	}
	return records.With(column)
}

// CheckCodes refuses a column in which a customary code for a missing value stands far below the rest.
func CheckCodes(records *frame.Frame, column string, values []float64) error {
	isCode := func(x float64) bool { return x == -9 || x == -99 || x == -999 || x == -9999 }
	others := slices.DeleteFunc(slices.Clone(values), func(x float64) bool { return isCode(x) || math.IsNaN(x) })
	if len(others) < 2 || len(others) == len(values) {
		return nil
	}
	lowest, spread := slices.Min(others), stat.StdDev(others, nil)
	for row, x := range values {
		if isCode(x) && (lowest >= 0 || x < lowest-1.5*spread) {
			return fmt.Errorf("%s: %s is %g, far below its other values; add --missing %g if that means missing, or --missing %s if it is real",
				records.Place(row), column, x, x, NoCode)
		}
	}
	return nil
}
