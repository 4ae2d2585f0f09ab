package trait_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/trait"
)

func parseTest(t *testing.T, text string) trait.TestSet {
	t.Helper()
	test, err := trait.ParseTest(text)
	if err != nil {
		t.Fatal(err)
	}
	return test
}

func inSet(records *frame.Frame, set string) *frame.Frame {
	sets := records.Texts("set")
	return records.Where(func(row int) bool { return sets[row] == set })
}

func TestTestSets(t *testing.T) {
	m := population(100, 5)
	if _, records := simulate(t, m, nil, trait.Options{}); inSet(records, "test").Len() != 20 {
		t.Error("one generation should hold out a fifth")
	}
	for i := range m.Samples {
		m.Samples[i].Generation = 1 + i/25
	}
	for text, want := range map[string]int{"none": 0, "0.35": 35, "7": 7} {
		_, records := simulate(t, m, nil, trait.Options{Test: parseTest(t, text)})
		if test, train := inSet(records, "test").Len(), inSet(records, "train").Len(); test != want || train != 100-want {
			t.Errorf("%q gives %d to test and %d to train on", text, test, train)
		}
	}
	for text, want := range map[string][]int{"": upTo(100)[75:], "G1": upTo(25), "g2-G3": upTo(75)[25:]} {
		if _, records := simulate(t, m, nil, trait.Options{Test: parseTest(t, text)}); !same(inSet(records, "test"), records.Take(want)) {
			t.Errorf("%q holds out other individuals", text)
		}
	}
	for text, want := range map[string]string{"G9": "from G1 to G4", "101": "there are 100"} {
		_, _, err := trait.Simulate(m, nil, trait.Options{Test: parseTest(t, text)}, progress.Reporter{})
		wantError(t, err, want)
	}
	for _, text := range []string{"1.5", "-1", "NaN", "G", "last"} {
		_, err := trait.ParseTest(text)
		wantError(t, err, "give none")
	}
}

func TestTrainingSetsAreNested(t *testing.T) {
	m := population(200, 5)
	_, larger := simulate(t, m, nil, trait.Options{})
	for _, size := range []int{160, 80, 10} {
		_, records := simulate(t, m, nil, trait.Options{TrainSize: size})
		train, sets := inSet(records, "train"), records.Texts("set")
		if train.Len() != size || !same(train, larger.Where(func(row int) bool { return sets[row] == "train" })) {
			t.Errorf("the %d training records are not among those of the larger set", size)
		}
		if !same(inSet(records, "test"), inSet(larger, "test")) {
			t.Errorf("size %d changed the test set", size)
		}
		if y := column(inSet(records, "candidate"), "y"); len(slices.DeleteFunc(y, math.IsNaN)) > 0 {
			t.Error("a candidate has a record")
		}
		larger = records
	}
}
