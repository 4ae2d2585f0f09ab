package blackbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// guideCode joins the blocks of one language in the page "Your own data".
func guideCode(t *testing.T, language string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(moduleRoot, "docs", "own-data.md"))
	if err != nil {
		t.Fatal(err)
	}
	var code strings.Builder
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(page, -1) {
		code.Write(block[1])
	}
	return code.String()
}

// runBesideFitter runs a script in a folder that holds the page's Python fitter, and returns what it prints.
func runBesideFitter(t *testing.T, script string) string {
	t.Helper()
	if found, _ := condition("python:pyarrow,numpy"); !found {
		t.Skip("python lacks pyarrow or numpy")
	}
	dependOnSources(t)
	bash := exec.Command("bash", bashArguments(script)...)
	bash.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(bash.Dir, "ridge.py"), []byte(guideCode(t, "python")), 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := bash.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

// wantAbilities compares a method's values of r_phenotype, in the order printed, to within 0.01.
func wantAbilities(t *testing.T, output, method string, want ...float64) {
	t.Helper()
	rows := regexp.MustCompile(`(?m)^`+method+`\tr_phenotype\t(\S+)`).FindAllStringSubmatch(output, -1)
	if len(rows) != len(want) {
		t.Fatalf("want %d scores of %s in\n%s", len(want), method, output)
	}
	for i, row := range rows {
		if got, err := strconv.ParseFloat(row[1], 64); err != nil || got < want[i]-0.01 || got > want[i]+0.01 {
			t.Errorf("%s: got %s, want %g", method, row[1], want[i])
		}
	}
}

// Ridge regression is GBLUP but for its penalty, so its values predict those of gblup.
func TestGuideFitterAgreesWithGBLUP(t *testing.T) {
	output := runBesideFitter(t, `
		gsim-pop --preset mini --markers 300 --qtl 30 --sample G0:150,G1:50 -o geno.arrow
		gsim-pheno geno.arrow --h2 0.5 -o pheno.arrow
		gsim-pop convert geno.arrow --dosages -o dosages.arrow
		gsim-eval select phenotypes --blind pheno.arrow | python3 ridge.py dosages.arrow y > ridge.tsv
		gsim-fit gblup geno.arrow pheno.arrow | gsim-eval show | cut -f1,3,6 | sed 1s/total/y/ > gblup.tsv
		gsim-eval ridge.tsv gblup.tsv`)
	wantAbilities(t, output, "ridge", 1)
}

func TestGuideGivesItsFigures(t *testing.T) {
	if testing.Short() {
		t.Skip("fits to real data are too long for -short")
	}
	if found, _ := condition("reference"); !found {
		t.Skip("GSIM_REFERENCE_DIR is not set")
	}
	output := runBesideFitter(t, `ln -s "$GSIM_REFERENCE_DIR"/data/{mice,maize}/* .`+"\n"+guideCode(t, "sh")+`
		test $(wc -l < ranked.tsv) -eq 1814`)
	wantAbilities(t, output, "gblup", 0.44, 0.562, 0.40, 0.45)
	wantAbilities(t, output, "svr", 0.563)
	wantAbilities(t, output, "bayesr", 0.558)
	wantAbilities(t, output, "ridge", 0.39)
}
