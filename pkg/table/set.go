package table

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/grm"
	"github.com/gsim/gsim/pkg/progress"
)

// Set is the tables that travel together down a pipe, at most one of each kind.
type Set map[Kind]*Table

// Gather makes a set of a stage's inputs. Fitters' tables and matrices of
// different kinds combine, and a file takes the place of a piped table of its kind.
func Gather(tables []*Table, report progress.Reporter) (Set, error) {
	if err := CheckPopulation(tables); err != nil {
		return nil, err
	}
	tables, err := joinParts(tables)
	if err != nil {
		return nil, err
	}
	set := Set{}
	for _, t := range withoutStaleMatrices(tables, report) {
		old := set[t.Kind]
		switch {
		case old == nil, t.Kind == Relationships && t.Relationships == nil: // the second was skipped unread
		case t.Kind.byMethod() || t.Kind == Relationships && disjoint(old, t):
			if t, err = combine(old, t); err != nil {
				return nil, err
			}
		case (old.Source == StandardInput) == (t.Source == StandardInput):
			advice := "give only one"
			switch {
			case t.Kind == Genotypes:
				advice += ", or merge them with gsim-pop convert"
			case t.Kind == Phenotypes && old.toDosages == nil && t.toDosages == nil:
				advice += ", or stack them with gsim-pheno merge"
			case t.Kind == Scores:
				advice += ", or gather them with gsim-eval summary"
			case old.toDosages != nil || t.toDosages != nil:
				advice += ", or, if one is a small table of dosages, pass it through gsim-pop convert"
			}
			return nil, fmt.Errorf("%s and %s both hold %s; %s", old.Source, t.Source, t.Kind, advice)
		default:
			if t.Source == StandardInput {
				t = old
			}
			report.Notef("using the %s in %s, not those in the pipe", t.Kind, t.Source)
		}
		set[t.Kind] = t
	}
	return set, CheckTrait(set.List())
}

// withoutStaleMatrices drops the pipe's relationships if a file takes the place of the genotypes that they came from.
func withoutStaleMatrices(tables []*Table, report progress.Reporter) []*Table {
	is := func(kind Kind, piped bool) func(*Table) bool {
		return func(t *Table) bool { return t.Kind == kind && (t.Source == StandardInput) == piped }
	}
	has := func(kind Kind, piped bool) bool { return slices.ContainsFunc(tables, is(kind, piped)) }
	if !has(Genotypes, true) || !has(Genotypes, false) || !has(Relationships, true) {
		return tables
	}
	report.Notef("dropped the %s in the pipe, since a file replaces their %s", Relationships, Genotypes)
	return slices.DeleteFunc(slices.Clone(tables), is(Relationships, true))
}

// CheckPopulation refuses tables of different simulated populations, whose IDs only look alike.
func CheckPopulation(tables []*Table) error {
	return checkTag(tables, "populations", func(m Meta) string { return m.Population })
}

// CheckTrait refuses tables of different simulated traits.
func CheckTrait(tables []*Table) error {
	return checkTag(tables, "traits", func(m Meta) string { return m.Trait })
}

func checkTag(tables []*Table, what string, tag func(Meta) string) error {
	var first *Table
	for _, t := range tables {
		if tag(t.Meta) == "" {
			continue
		}
		if first = cmp.Or(first, t); tag(first.Meta) != tag(t.Meta) {
			return fmt.Errorf("the %s in %s and the %s in %s come from different simulated %s; use files of one replicate",
				first.Kind, first.Source, t.Kind, t.Source, what)
		}
	}
	return nil
}

func disjoint(a, b *Table) bool {
	return a.Relationships != nil && b.Relationships != nil &&
		!slices.ContainsFunc(a.Relationships.Kinds(), func(kind grm.Kind) bool { return b.Relationships.Matrices[kind] != nil })
}

// combine joins two fitters' tables, or two tables of different matrices.
func combine(a, b *Table) (*Table, error) {
	if err := CheckTrait([]*Table{a, b}); err != nil {
		return nil, err
	}
	both := &Table{Kind: a.Kind, Meta: b.Meta, Source: a.Source}
	if b.Source != a.Source && b.Source != "" {
		both.Source += " and " + b.Source
	}
	both.Meta.Population, both.Meta.Trait = cmp.Or(a.Meta.Population, b.Meta.Population), cmp.Or(a.Meta.Trait, b.Meta.Trait)
	both.Meta.Analysis = cmp.Or(a.Meta.Analysis, b.Meta.Analysis)
	if a.Kind == Relationships {
		var err error
		both.Relationships, err = a.Relationships.Join(b.Relationships)
		return both, both.Fault(err)
	}
	if x, y := a.Meta.Analysis, b.Meta.Analysis; x != nil && y != nil && x.Trait != y.Trait {
		return nil, fmt.Errorf("the %s in %s are of %s, and those in %s of %s; take one trait at a time", a.Kind, a.Source, x.Trait, b.Source, y.Trait)
	}
	for _, name := range b.Methods() {
		if slices.Contains(a.Methods(), name) {
			return nil, both.Fault(RepeatedName(name))
		}
	}
	both.Meta.Runs, both.Meta.Labels = merged(a.Meta.Runs, b.Meta.Runs), merged(a.Meta.Labels, b.Meta.Labels)
	both.Frame = frame.Stack(a.Frame, b.Frame)
	return both, nil
}

// RepeatedName is the error for two runs of one name.
func RepeatedName(name string) error {
	return fmt.Errorf("two runs are named %q; tell them apart with --name", name)
}

// Methods lists the runs in a fitters' table, which may be nil.
func (t *Table) Methods() []string {
	if t == nil || t.Frame == nil {
		return nil
	}
	return slices.Compact(slices.Clone(t.Frame.Texts(fit.MethodColumn)))
}

// merged returns the entries of all, the later ones winning.
func merged[V string | Run](all ...map[string]V) map[string]V {
	out := map[string]V{}
	for _, entries := range all {
		maps.Copy(out, entries)
	}
	return out
}

// Add puts a stage's new table in the set, and returns the table as it then stands. A fitter's
// table joins those of other runs. Any other replaces its predecessor and drops what was derived from that.
func (s Set) Add(t *Table, report progress.Reporter) (_ *Table, err error) {
	switch old := s[t.Kind]; {
	case old == nil:
	case t.Kind.byMethod():
		if t, err = combine(old, t); err != nil {
			return nil, err
		}
	default:
		if dropped := s.dropDerived(t.Kind); dropped != nil {
			report.Notef("the new %s replace the old; dropped what came from those: %s", t.Kind, join(dropped))
		}
	}
	s[t.Kind] = t
	return t, nil
}

// dropDerived returns the kinds that lost rows.
func (s Set) dropDerived(from Kind) (dropped []Kind) {
	for _, t := range s.List() {
		stale := func(name string) bool {
			run, known := t.Meta.Runs[name]
			return slices.Contains(run.From, from) || !known && (from == Genotypes || from == Phenotypes)
		}
		switch {
		case t.Kind == Relationships && from == Genotypes, t.Kind == Scores && from != Scores,
			(t.Kind == Importance || t.Kind == Matings) && (from == Genotypes || from == Phenotypes), t.Kind == Model && from == Phenotypes:
			delete(s, t.Kind)
		case t.Kind.byMethod() && slices.ContainsFunc(t.Methods(), stale):
			methods, rest := t.Frame.Texts(fit.MethodColumn), *t
			rest.Frame = t.Frame.Where(func(row int) bool { return !stale(methods[row]) })
			rest.Meta.Runs = maps.Clone(t.Meta.Runs)
			maps.DeleteFunc(rest.Meta.Runs, func(name string, _ Run) bool { return stale(name) })
			if s[t.Kind] = &rest; rest.Frame.Len() == 0 {
				delete(s, t.Kind)
			}
		default:
			continue
		}
		dropped = append(dropped, t.Kind)
	}
	return dropped
}

// Frame returns the rows of the table of a kind, or nil if there is none.
func (s Set) Frame(kind Kind) *frame.Frame {
	if t := s[kind]; t != nil {
		return t.Frame
	}
	return nil
}

// List returns the tables in the order of Kinds.
func (s Set) List() (tables []*Table) {
	for _, kind := range Kinds {
		if t := s[kind]; t != nil {
			tables = append(tables, t)
		}
	}
	return tables
}

// Inherit returns the metadata of a table that a step derives from the set: the step, with the
// set's labels under its own, and the set's tags. Of two labels with one key, the later stage's wins.
func (s Set) Inherit(step Step) Meta {
	meta := Meta{Step: step}
	meta.Labels = nil
	for _, t := range s.List() {
		meta.Population, meta.Trait = cmp.Or(meta.Population, t.Meta.Population), cmp.Or(meta.Trait, t.Meta.Trait)
		meta.Labels = merged(meta.Labels, t.Meta.Labels)
	}
	meta.Labels = merged(meta.Labels, step.Labels)
	return meta
}

func join[Name ~string](names []Name) string {
	return strings.Join(frame.Map(names, func(name Name) string { return string(name) }), ", ")
}
