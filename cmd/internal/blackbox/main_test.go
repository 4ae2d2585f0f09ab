package blackbox

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const moduleRoot = "../../.."

var (
	programs   = []string{"gsim-pop", "gsim-pheno", "gsim-grm", "gsim-fit", "gsim-eval"}
	buildFlags = []string{"-buildvcs=false"}
)

func TestMain(m *testing.M) {
	if err := runWithPrograms(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runWithPrograms builds the commands once and puts them first on the PATH.
func runWithPrograms(m *testing.M) error {
	bin, err := os.MkdirTemp("", "gsim-bin")
	if err != nil {
		return err
	}
	defer os.RemoveAll(bin)
	build := exec.Command("go", slices.Concat([]string{"build", "-o", bin}, buildFlags, []string{moduleRoot + "/cmd/..."})...)
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	if err := os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")); err != nil {
		return err
	}
	// The race detector would otherwise sleep for a second as each stage exits.
	if err := os.Setenv("GORACE", "atexit_sleep_ms=0"); err != nil {
		return err
	}
	m.Run()
	return nil
}

// dependOnSources makes go test, which sees only the files that the test itself touches, run again when a command changes.
func dependOnSources(t *testing.T) {
	t.Helper()
	for _, dir := range []string{"cmd", "pkg"} {
		if err := filepath.WalkDir(filepath.Join(moduleRoot, dir), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
	}
}

func TestScripts(t *testing.T) {
	dependOnSources(t)
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"sh": sh, "fails": fails, "within": within},
		Setup: func(env *testscript.Env) error {
			env.Setenv("SMALL", "--preset mini --markers 300 --qtl 30 --sample G0:150,G1:50")
			env.Setenv("GSIM_REFERENCE_DIR", os.Getenv("GSIM_REFERENCE_DIR"))
			pipelines, err := filepath.Abs("../../../pipelines")
			env.Setenv("PIPELINES", pipelines)
			return err
		},
		Condition: condition,
	})
}

func condition(name string) (bool, error) {
	if module, found := strings.CutPrefix(name, "python:"); found {
		return exec.Command("python3", "-c", "import "+module).Run() == nil, nil
	}
	if name == "reference" {
		return os.Getenv("GSIM_REFERENCE_DIR") != "", nil
	}
	return false, fmt.Errorf("unknown condition %q", name)
}
