package pop

import (
	"reflect"
	"strings"
	"testing"
)

func cattleText(t *testing.T) string {
	t.Helper()
	text, err := PresetText("cattle")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestDesignSavedOnWindows(t *testing.T) {
	d, err := ReadDesign(strings.NewReader("\ufeff" + strings.ReplaceAll(cattleText(t), "\n", "\r\n")))
	if err != nil || !reflect.DeepEqual(d, preset(t, "cattle")) {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestBadDesigns(t *testing.T) {
	for _, c := range []struct{ old, edit, want string }{
		{"chromosomes =", "chromosome =", `line 5: unknown key "genome.chromosome"`},
		{"[genome]", "[genom]", `line 4: unknown key "genom"`},
		{"= 29", `= "29"`, "line 5: genome.chromosomes has the wrong type"},
		{"= 29", "= 2.5", "line 5: genome.chromosomes has the wrong type"},
		{"= 29", "= 99999999999999999999", "line 5: "},
		{"= 50000", "= 50,000", "line 9: "},
		{"= 29", "= 2000000000", "genome.chromosomes is 2000000000; it must be from 1 to 1000"},
		{"= 80 ", "= nan ", "genome.length_cm is NaN"},
		{"= 80 ", "= 80\nlengths_cm = [1] ", "genome.lengths_cm replaces"},
		{"= 80 ", "= 0.01 ", "markers.count + qtl.count is 50300"},
		{"= 300", "= -1", "qtl.count is -1"},
		{`"random"`, `"uniform"`, `markers.spacing is "uniform"; it must be "random" or "even"`},
		{"5e-4", "inf", "markers.mutation_rate is +Inf"},
		{"= 0.05", "= 5", "markers.min_maf is 5"},
		{"frequency = 0.5", "", "founders.frequency is 0"},
		{"= 1020", "= 2000000000", "history.generations of phase 2"},
		{"size = 100\n", "size = 1\n", "history.size of phase 2 is 1"},
		{"size = 100\n", "size = 9000000\n", "animals in all generations"},
		{"100, 200", "126, 200", "entry 2 of expansion.dams is 126; it must be from 1 to 125"},
		{"sires = 50", "sires = 51", "expansion.sires is 51"},
		{"females = 1500", "females = 2001", "base.females is 2001; it must be from 1 to 2000"},
		{"generations = 5", "generations = 99999", "animals from G0 on"},
		{"dam_replacement = 0.2", "dam_replacement = 0.9", "needs 1350 young females"},
		{"generations = 5", "generations = 4", "sample.animals: the design has no G5"},
		{"[genome]", strings.Repeat(" ", maxDesignBytes), "larger than 1 MiB"},
	} {
		_, err := ReadDesign(strings.NewReader(strings.Replace(cattleText(t), c.old, c.edit, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestDesignsTooLargeToRun(t *testing.T) {
	for want, enlarge := range map[string]func(*Design){
		"loci before the filter":       func(d *Design) { d.Markers.Surplus = 9 },
		"genotypes in the sample":      func(d *Design) { d.Sample = Sample{} },
		"genotypes of one chromosome":  func(d *Design) { d.Founders.Size = 100_000 },
		"genotypes in all generations": func(d *Design) { d.History[0].Generations = 9000 },
	} {
		d := preset(t, "cattle")
		d.Markers.Count = 10_000_000
		enlarge(&d)
		if err := d.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestUnknownPreset(t *testing.T) {
	if _, err := Preset("sheep"); err == nil || !strings.Contains(err.Error(), "cattle or mini") {
		t.Errorf("got %v", err)
	}
}

func TestParseSample(t *testing.T) {
	d := preset(t, "cattle")
	for text, want := range map[string]string{
		"all":                  "G0-G5:9100",
		"1-4:1500,5:all":       "G1-G4:1500,G5:1500",
		"g5 : 7, G0:ALL, G1:0": "G0:1600,G5:7",
		"3000":                 "G1-G4:2250,G5:750",
		"7400":                 "G1-G4:5900,G5:1500",
	} {
		if got, err := d.ParseSample(text); err != nil || got.Animals != want {
			t.Errorf("%q gives %q, %v; want %q", text, got.Animals, err, want)
		}
	}
	for text, want := range map[string]string{
		"": "cannot read", "3,000": "cannot read", "-5": "cannot read", "G1:1,": "cannot read", "G1:99999999999999999999": "cannot read",
		"0": "no animals", "G6:1": "no G6", "G4-G1:1": "no G4-G1", "G1-G3:5,G3:5": "two groups hold G3",
		"G5:1501": "the 1500 of G5", "7501": "the 7500 of G1-G4,G5",
	} {
		if _, err := d.ParseSample(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestLargerTotalsShrinkNoGroup(t *testing.T) {
	d := oddHerd()
	d.Sample.Animals = "G1:7,G0:100,G2-G3:31,G5:301"
	before := make([]group, 4)
	for total := 1; total <= 165+4*465; total++ {
		groups, err := d.spread(total)
		if err != nil {
			t.Fatal(err)
		}
		left := total
		for i, g := range groups {
			if left -= g.count; g.count < before[i].count || g.count > d.sizeOf(g) {
				t.Fatalf("%v follows %v", groups, before)
			}
		}
		if before = groups; left != 0 {
			t.Fatalf("%v is not %d animals", groups, total)
		}
	}
}
