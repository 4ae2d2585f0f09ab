package pheno

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
)

// idNames are the usual names of an ID column, the most telling first.
var idNames = []string{
	ID, "iid", "animal", "animal_id", "individual", "sample", "sample_id", "taxa", "<trait>",
	"progeny", "line", "accession", "genotype", "gid", "name", "row.names",
}

// IsIDName says whether a column of this name may hold IDs, which are never numbers.
func IsIDName(column string) bool {
	column = strings.ToLower(column)
	return column == "fid" || slices.Contains(idNames, column)
}

// WithID returns the records with their ID column named id. That column is the
// given one or, if none is given, the one with a usual name.
func WithID(records *frame.Frame, column string) (*frame.Frame, error) {
	if column == "" {
		usual := slices.IndexFunc(idNames, func(name string) bool { return records.Has(name) })
		if usual < 0 {
			_, err := records.Column(ID)
			return nil, fmt.Errorf("%w; name the column of IDs with --id", err)
		}
		column = idNames[usual]
	}
	ids, err := records.Column(column)
	if err != nil {
		return nil, fmt.Errorf("--id: %w", err)
	}
	if row := slices.Index(ids.AsTexts(), ""); row >= 0 {
		return nil, fmt.Errorf("%s: the record has no %s; fill it in or remove the record", records.Place(row), ids.Name)
	}
	rest := records.Without(func(name string) bool { return name == ids.Name || strings.EqualFold(name, ID) })
	rest.Columns = slices.Insert(rest.Columns, 0, frame.Texts(ID, ids.AsTexts()))
	return rest, nil
}

// Match returns, for each record, the index of its individual among ids, or -1.
// PLINK's FID_IID form is used where it matches more records than the IDs alone.
func Match(records *frame.Frame, ids []string) ([]int, error) {
	place := make(map[string]int, len(ids))
	for i, id := range ids {
		place[id] = i
	}
	own := records.Texts(ID)
	individuals, matched := lookUp(own, place)
	if records.Has("fid") {
		families := records.Texts("fid")
		full := make([]string, len(own))
		for row, id := range own {
			full[row] = families[row] + "_" + id
		}
		if byFamily, count := lookUp(full, place); count > matched {
			return byFamily, nil
		}
		if err := checkOneFamily(records, individuals, families); err != nil {
			return nil, err
		}
	}
	if matched == 0 {
		return nil, mismatch(own, ids)
	}
	return individuals, nil
}

func lookUp(ids []string, place map[string]int) (individuals []int, matched int) {
	individuals = slices.Repeat([]int{-1}, len(ids))
	for row, id := range ids {
		if i, found := place[id]; found {
			individuals[row] = i
			matched++
		}
	}
	return individuals, matched
}

// checkOneFamily refuses to take namesakes from two families for one individual.
func checkOneFamily(records *frame.Frame, individuals []int, families []string) error {
	first := map[int]int{}
	for row, i := range individuals {
		if earlier, seen := first[i]; !seen {
			first[i] = row
		} else if i >= 0 && families[earlier] != families[row] {
			return fmt.Errorf("%s: %q is in the families %q and %q, but is genotyped once; remove the records of the other individual",
				records.Place(row), records.Texts(ID)[row], families[earlier], families[row])
		}
	}
	return nil
}

// mismatch explains why no ID matches.
func mismatch(recorded, known []string) error {
	if len(recorded) == 0 {
		return fmt.Errorf("there are no records for the %d individuals", len(known))
	}
	for _, cause := range []struct {
		name     string
		simplify func(string) string
	}{
		{"letter case", strings.ToLower},
		{"leading zeros", func(id string) string { return strings.TrimLeft(id, "0") }},
	} {
		simplified := make(map[string]string, len(known))
		for _, id := range known {
			simplified[cause.simplify(id)] = id
		}
		for _, id := range recorded {
			if twin, found := simplified[cause.simplify(id)]; found {
				return fmt.Errorf("no ID matches: the records have %q where the individuals have %q, a difference of %s; spell them alike",
					id, twin, cause.name)
			}
		}
	}
	return fmt.Errorf("no ID matches: the records have IDs like %q and the individuals like %q, and neither letter case nor leading zeros explain it; check --id",
		recorded[0], known[0])
}
