// Package pheno gives meaning to a frame of phenotypic records.
package pheno

import "strings"

// The columns of a phenotypes table that gsim knows. Any other is a trait or a covariate.
const (
	ID            = "id"
	Generation    = "generation"
	Sex           = "sex"
	SetColumn     = "set"
	Y             = "y"
	TrueAdditive  = "true_additive"
	TrueDominance = "true_dominance"
	TrueTotal     = "true_total"
	Liability     = "liability"
)

// Set says what a record is for.
type Set string

// A Train record is learned from, a Test record is scored against, and a Candidate has neither use.
const (
	Train     Set = "train"
	Test      Set = "test"
	Candidate Set = "candidate"
)

// IsTruth says whether a column holds what only a simulator knows.
func IsTruth(column string) bool {
	column = strings.ToLower(column)
	return strings.HasPrefix(column, "true_") || column == Liability
}
