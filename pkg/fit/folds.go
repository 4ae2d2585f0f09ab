package fit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/internal/rng"
)

// CV asks for cross-validation inside the training records. The zero value asks for none.
type CV struct {
	Folds   int    `json:"folds,omitempty"`
	Repeats int    `json:"repeats,omitempty"`
	By      string `json:"by,omitempty"` // a column whose levels are held out whole
	Seed    uint64 `json:"seed,omitempty"`
}

func (cv CV) wanted() bool { return cv.Folds > 0 || cv.By != "" }

// fold is one split of the training records.
type fold struct {
	repeat      int
	name        string
	train, test []int
}

// unit is records that stay together: an individual's, or a level's.
type unit struct {
	name    string
	rows    []int
	stratum float64
	draw    uint64
}

func (st *study) folds() ([]fold, error) {
	units, err := st.units()
	if err != nil {
		return nil, err
	}
	count := cmp.Or(st.CV.Folds, len(units))
	if count < 2 || count > len(units) {
		return nil, fmt.Errorf("cannot cut %d folds from %d training %s; cross-validation needs at least 2 folds, and none empty",
			count, len(units), cmp.Or(st.CV.By, "individual")+"s")
	}
	var folds []fold
	for repeat := 1; repeat <= max(1, st.CV.Repeats); repeat++ {
		if st.CV.Folds > 0 {
			shuffle(units, rng.New(st.CV.Seed, "fit", "folds").At(repeat))
		}
		for k := range count {
			f := fold{repeat: repeat, name: fmt.Sprint(k + 1)}
			if st.CV.Folds == 0 {
				f.name = units[k].name
			}
			for u, unit := range units {
				if u%count == k {
					f.test = append(f.test, unit.rows...)
				} else {
					f.train = append(f.train, unit.rows...)
				}
			}
			slices.Sort(f.train)
			slices.Sort(f.test)
			folds = append(folds, f)
		}
	}
	return folds, nil
}

// shuffle puts units in random order within strata, so that dealing them out balances the folds.
func shuffle(units []unit, key rng.Key) {
	for u := range units {
		units[u].draw = key.With(units[u].name).Uint64()
	}
	slices.SortFunc(units, func(a, b unit) int { return cmp.Or(cmp.Compare(a.stratum, b.stratum), cmp.Compare(a.draw, b.draw)) })
}

func (st *study) units() ([]unit, error) {
	names := frame.Take(st.ids, frame.Take(st.individual, st.train))
	if st.CV.By != "" {
		names = frame.Take(st.records.Texts(st.CV.By), st.train)
	}
	// Classes are stratified whether or not this method calls them ordinal, so that all methods get the same folds.
	stratify := st.CV.By == "" && len(distinct(frame.Take(st.y, st.train))) <= MaxClasses
	level, levels := levelsOf(names)
	units := make([]unit, len(levels))
	for k, row := range st.train {
		if k > 0 && st.individual[row] == st.individual[st.train[k-1]] && level[k] != level[k-1] {
			return nil, fmt.Errorf("%s: %q has records in two levels of %s, so it would be trained on and scored; choose a column that describes individuals",
				st.records.Place(row), st.ids[st.individual[row]], st.CV.By)
		}
		u := &units[level[k]]
		u.name, u.rows = names[k], append(u.rows, row)
		if stratify {
			u.stratum = st.y[row]
		}
	}
	return units, nil
}
