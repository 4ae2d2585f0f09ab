package table

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/gsim/gsim/pkg/fit"
)

// Version is the version of the tables' layout. Readers refuse a later one.
const Version = 1

// Meta is what a table says of itself. It holds no times, paths or host names.
type Meta struct {
	Step
	// Population and Trait are tags of origin. Tables with different tags do not mix; an empty tag matches any.
	Population, Trait string
	// Runs describes each method in a fitters' table.
	Runs     map[string]Run
	Analysis *fit.Analysis
	Scale    *Scale
	Model    *fit.About
	// Training is the digest of the records that an importance was learned from.
	Training string
}

// Step records how a table was made.
type Step struct {
	Command    string            `json:"command,omitempty"`
	Seed       uint64            `json:"seed"`
	Parameters map[string]string `json:"parameters,omitempty"`
	Labels     map[string]string `json:"labels,omitempty"`
}

// Run records how one method's rows were made.
type Run struct {
	Step
	// From lists the kinds of table that they were derived from.
	From []Kind `json:"from"`
}

// Scale is the part of an architecture that is not a QTL's.
type Scale struct {
	Mean             float64   `json:"mean"`
	ResidualVariance float64   `json:"residual_variance"`
	Thresholds       []float64 `json:"thresholds,omitempty"`
}

// The keys of schema metadata.
const (
	kindKey       = "gsim.kind"
	versionKey    = "gsim.version"
	commandKey    = "gsim.command"
	populationKey = "gsim.population"
	traitKey      = "gsim.trait"
	trainingKey   = "gsim.training"
	samplesKey    = "gsim.samples"
	phasedKey     = "gsim.phased"
)

// jsonFields points to the parts that are stored as JSON, by key.
func (m *Meta) jsonFields() map[string]any {
	return map[string]any{
		"gsim.seed": &m.Seed, "gsim.parameters": &m.Parameters, "gsim.labels": &m.Labels,
		"gsim.runs": &m.Runs, "gsim.analysis": &m.Analysis, "gsim.scale": &m.Scale, "gsim.model": &m.Model,
	}
}

// entries returns a table's metadata, without the parts that are empty.
func (t *Table) entries() (map[string]string, error) {
	entries := map[string]string{
		kindKey: string(t.Kind), versionKey: strconv.Itoa(Version),
		commandKey: t.Meta.Command, populationKey: t.Meta.Population, traitKey: t.Meta.Trait, trainingKey: t.Meta.Training,
	}
	for key, field := range t.Meta.jsonFields() {
		text, err := json.Marshal(field)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		entries[key] = string(text)
	}
	maps.DeleteFunc(entries, func(_, value string) bool { return value == "" || value == "null" || value == "{}" })
	return entries, nil
}

func newSchema(fields []arrow.Field, entries map[string]string) *arrow.Schema {
	metadata := arrow.MetadataFrom(entries)
	return arrow.NewSchema(fields, &metadata)
}

// decodeMeta returns an empty kind for a foreign table.
func decodeMeta(metadata arrow.Metadata) (kind Kind, meta Meta, err error) {
	entries := metadata.ToMap()
	if text, found := entries[versionKey]; found {
		if version, err := strconv.Atoi(text); err != nil || version > Version {
			return "", meta, fmt.Errorf("the table has layout version %q, and this gsim reads up to %d; upgrade gsim", text, Version)
		}
	}
	if text, found := entries[kindKey]; found {
		if kind, err = ParseKind(text); err != nil {
			return "", meta, err
		}
	}
	meta.Command, meta.Population, meta.Trait = entries[commandKey], entries[populationKey], entries[traitKey]
	meta.Training = entries[trainingKey]
	fields := meta.jsonFields()
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if text, found := entries[key]; found {
			if err := json.Unmarshal([]byte(text), fields[key]); err != nil {
				return "", meta, fmt.Errorf("the metadata %s is damaged (%w); write the table again", key, err)
			}
		}
	}
	return kind, meta, nil
}
