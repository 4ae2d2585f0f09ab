// Package table reads and writes the tables that gsim's stages exchange: Arrow streams and
// files, and the other formats that can stand in for them. It alone knows Arrow.
package table

import (
	"fmt"
	"slices"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/trait"
)

// Kind says what a table holds.
type Kind string

// The kinds of table.
const (
	Genotypes     Kind = "genotypes"
	Architecture  Kind = "architecture"
	Phenotypes    Kind = "phenotypes"
	Relationships Kind = "relationships"
	Predictions   Kind = "predictions"
	Effects       Kind = "effects"
	Variances     Kind = "variances"
	Importance    Kind = "importance"
	Model         Kind = "model"
	Matings       Kind = "matings"
	Scores        Kind = "scores"
	Summary       Kind = "summary"
)

// Kinds lists the kinds in the order in which a pipe makes them.
var Kinds = []Kind{Genotypes, Architecture, Phenotypes, Relationships, Predictions, Effects, Variances, Importance, Model, Matings, Scores, Summary}

// byMethod says whether the tables of several runs accumulate.
func (k Kind) byMethod() bool { return k == Predictions || k == Effects || k == Variances }

// ParseKind checks the name of a kind.
func ParseKind(name string) (Kind, error) {
	if !slices.Contains(Kinds, Kind(name)) {
		return "", fmt.Errorf("%q is not a kind of table; the kinds are %s", name, join(Kinds))
	}
	return Kind(name), nil
}

// Table is one table. Its body is Genotypes, Relationships or, for every other kind, Frame.
type Table struct {
	Kind Kind
	Meta Meta
	// Source names the input that the table came from, for messages. It is not written.
	Source string

	Genotypes     *geno.Matrix
	Relationships *grm.Relationships
	Frame         *frame.Frame

	state []byte // of a model
	// Dosages is a wish of the user's for writing genotypes.
	Dosages DosageForm

	// blocks stands in for Genotypes until they are loaded.
	blocks geno.Reader
	// contigs are the chromosomes of those blocks, if they are known.
	contigs []string
	// toDosages turns phenotypes that could as well be dosages into genotypes.
	toDosages func() error
}

// Fault returns err with the table's source before it, and nil for nil.
func (t *Table) Fault(err error) error {
	if err == nil || t.Source == "" {
		return err
	}
	return fmt.Errorf("%s: %w", t.Source, err)
}

// FromArchitecture makes the table of a trait's true effects.
func FromArchitecture(a *trait.Architecture, meta Meta) *Table {
	meta.Scale = &Scale{Mean: a.Mean, ResidualVariance: a.ResidualVariance, Thresholds: a.Thresholds}
	return &Table{Kind: Architecture, Meta: meta, Frame: a.Frame()}
}

// Architecture reads a table of that kind.
func (t *Table) Architecture() (*trait.Architecture, error) {
	a, err := trait.ArchitectureFromFrame(t.Frame)
	if err == nil && t.Meta.Scale != nil {
		a.Mean, a.ResidualVariance, a.Thresholds = t.Meta.Scale.Mean, t.Meta.Scale.ResidualVariance, t.Meta.Scale.Thresholds
	}
	return a, t.Fault(err)
}
