package blackbox

import (
	"errors"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func bashArguments(line string) []string { return []string{"-e", "-o", "pipefail", "-c", line} }

func sh(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: sh 'LINE'")
	}
	ts.Check(ts.Exec("bash", bashArguments(args[0])...))
}

func fails(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: fails STATUS 'LINE' PATTERN")
	}
	err := ts.Exec("bash", bashArguments(args[1])...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
	if !regexp.MustCompile(`^gsim-[a-z]+: .*(` + args[2] + `).*\n$`).MatchString(ts.ReadFile("stderr")) {
		ts.Fatalf("want one line of error that matches %q", args[2])
	}
}

func within(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 3 {
		ts.Fatalf("usage: within LOW HIGH COLUMN [KEY=VALUE...]")
	}
	number := func(text string) float64 {
		x, err := strconv.ParseFloat(text, 64)
		ts.Check(err)
		return x
	}
	lines := strings.Split(strings.TrimSuffix(ts.ReadFile("stdout"), "\n"), "\n")
	cell := func(line, column string) string {
		at := slices.Index(strings.Split(lines[0], "\t"), column)
		if at < 0 {
			ts.Fatalf("there is no column %s", column)
		}
		return strings.Split(line, "\t")[at]
	}
	rows := lines[1:]
	for _, filter := range args[3:] {
		key, value, _ := strings.Cut(filter, "=")
		rows = slices.DeleteFunc(rows, func(row string) bool { return cell(row, key) != value })
	}
	if len(rows) == 0 {
		ts.Fatalf("no row matches")
	}
	for _, row := range rows {
		if x := number(cell(row, args[2])); number(args[0]) <= x && x <= number(args[1]) {
			continue
		}
		ts.Fatalf("%s is out of range in: %s", args[2], row)
	}
}
