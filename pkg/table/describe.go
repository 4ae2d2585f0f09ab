package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/geno"
)

// Summary describes the table in one line.
func (t *Table) Summary() string {
	switch {
	case t.Frame != nil:
		names := t.Frame.Names()
		return fmt.Sprintf("%s: %d rows of %s", t.Kind, t.Frame.Len(), strings.Join(names[:min(len(names), 30)], " "))
	case t.Relationships != nil:
		return fmt.Sprintf("%s: %d individuals, %s", t.Kind, len(t.Relationships.IDs), join(t.Relationships.Kinds()))
	case t.Genotypes != nil:
		qtl, phase := len(t.Genotypes.WithRole(geno.QTL)), "unphased"
		if t.Genotypes.Phased {
			phase = "phased"
		}
		return fmt.Sprintf("%s: %d individuals, %d markers, %d QTL, %s", t.Kind, len(t.Genotypes.Samples), len(t.Genotypes.Loci)-qtl, qtl, phase)
	}
	return string(t.Kind)
}

// Describe returns the summary followed by the metadata, a line for each entry.
func (t *Table) Describe() (string, error) {
	entries, err := t.entries()
	if err != nil {
		return "", err
	}
	delete(entries, kindKey)
	lines := []string{t.Summary()}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if t.Meta.Command != "" {
			lines = append(lines, fmt.Sprintf("  %-11s %s", strings.TrimPrefix(key, "gsim."), entries[key]))
		}
	}
	return strings.Join(lines, "\n"), nil
}
