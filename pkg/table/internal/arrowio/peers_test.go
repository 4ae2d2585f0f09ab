package arrowio

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestPyarrowAndPolars(t *testing.T) {
	if exec.CommandContext(t.Context(), "python", "-c", "import pyarrow, polars").Run() != nil {
		t.Skip("needs python with pyarrow and polars")
	}
	dir := t.TempDir()
	check(os.WriteFile(filepath.Join(dir, "ours.stream"), ourStreams(2), 0o600))
	check(os.WriteFile(filepath.Join(dir, "ours.file"), ourFile(), 0o600))
	python := exec.CommandContext(t.Context(), "python", must(filepath.Abs("testdata/peers.py")))
	python.Dir = dir
	if out, err := python.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for pattern, want := range map[string]string{
		"herd.*":    herdText,
		"empty.*":   "id= n= y=\n",
		"growing.*": "c=a,a,b,a,c,a,d,a,d,a\n",
		"types.*": "text=a,,more than twelve bytes view=a,,more than twelve bytes factor=a,,more than twelve bytes " +
			"small=1,,255 big=9007199254740993,,3 half=5.960464477539063e-08,,-1.5 decimal=0.1,,-12.34 flag=1,,0 nothing=,, " +
			"day=2020-02-29,,1969-01-01 moment=2020-02-29T01:02:03,, bits=[1 2],,[3 4] blob=[],,[5] " +
			"row=[1 2],[3 4],[5 6] ragged=[1 NaN],,[]\n",
	} {
		paths := must(filepath.Glob(filepath.Join(dir, pattern)))
		if len(paths) == 0 {
			t.Errorf("no files match %s", pattern)
		}
		for _, path := range paths {
			expectDump(t, filepath.Base(path), must(os.ReadFile(path)), want)
		}
	}
}
