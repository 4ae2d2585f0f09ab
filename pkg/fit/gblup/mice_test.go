package gblup_test

import (
	"testing"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/table"
)

func TestMiceAgreeWithRRBLUPAndGaston(t *testing.T) {
	read := func(name string) *frame.Frame {
		f, err := table.ReadFrame(testkit.Reference(t, name))
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	tables, err := table.Read(testkit.Reference(t, "data/mice/mice.bed"), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	p := problem{in: fit.Inputs{Markers: tables[0].Genotypes.Markers()}, records: read("data/mice/mice.csv")}
	p.settings.Trait, p.settings.Fixed = "weight", []string{"sex"}
	variances := read("expected/variances.tsv")
	for _, name := range []string{"gblup", "gblup-d"} {
		p.method.Dominance = name == "gblup-d"
		result, _ := p.run(t)
		own := variances.Where(func(row int) bool { return variances.Texts("method")[row] == name })
		expected := read("expected/" + name + ".tsv")
		if own.Len() < 2 || expected.Len() == 0 {
			t.Fatalf("no reference values for %s", name)
		}
		for component, want := range byKey(own, "component", "estimate") {
			near(t, name+" "+component, byKey(result.Variances, "component", "estimate")[component], want, 1e-3*want)
		}
		for _, column := range expected.Names()[1:] {
			got := byKey(result.Predictions, "id", column)
			for id, want := range byKey(expected, "id", column) {
				near(t, name+" "+column+" of "+id, got[id], want, 1e-3)
			}
		}
	}
}
