package table

import (
	"cmp"
	"fmt"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/pheno"
	"github.com/gsim/gsim/pkg/progress"
)

// MergeGenotypes returns the tables with all their genotypes merged into one.
func MergeGenotypes(tables []*Table, report progress.Reporter) ([]*Table, error) {
	return mergeKind(tables, Genotypes, func(all, t *Table) (err error) {
		phased := all.Genotypes.Phased || t.Genotypes.Phased
		if all.Genotypes, err = geno.Merge(all.Genotypes, t.Genotypes, report); err != nil {
			return err
		}
		report.Notef("merged %s: now %d samples at %d loci", t.Source, len(all.Genotypes.Samples), len(all.Genotypes.Loci))
		if phased && !all.Genotypes.Phased {
			report.Notef("not every input is phased, so the result is unphased")
		}
		return nil
	})
}

// MergeRecords returns the tables with all their phenotypes stacked into one.
func MergeRecords(tables []*Table, report progress.Reporter) ([]*Table, error) {
	if err := CheckTrait(tables); err != nil {
		return nil, err
	}
	for _, t := range tables {
		if t.Kind == Phenotypes {
			if _, err := pheno.Sets(t.Frame); err != nil {
				return nil, t.Fault(err)
			}
		}
	}
	return mergeKind(tables, Phenotypes, func(all, t *Table) (err error) {
		if all.Frame, err = pheno.Merge(all.Frame, t.Frame, report); err == nil {
			report.Notef("merged %s: now %d records", t.Source, all.Frame.Len())
		}
		return err
	})
}

// mergeKind has absorb take each further table of a kind into a copy of the first.
func mergeKind(tables []*Table, kind Kind, absorb func(all, t *Table) error) (out []*Table, err error) {
	if err := CheckPopulation(tables); err != nil {
		return nil, err
	}
	var all *Table
	for _, t := range tables {
		switch {
		case t.Kind != kind:
			out = append(out, t)
		case all == nil:
			all = new(*t)
			out = append(out, all)
		default:
			if err := absorb(all, t); err != nil {
				return nil, fmt.Errorf("%s and %s: %w", all.Source, t.Source, err)
			}
			all.Meta.Labels = merged(all.Meta.Labels, t.Meta.Labels)
			all.Meta.Population, all.Meta.Trait = cmp.Or(all.Meta.Population, t.Meta.Population), cmp.Or(all.Meta.Trait, t.Meta.Trait)
		}
	}
	return out, nil
}
