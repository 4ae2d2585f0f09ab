package blackbox

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

var (
	exampleLine    = regexp.MustCompile(`(?m)^ +(gsim-.*)$`)
	subcommandLine = regexp.MustCompile(`(?m)^ +([a-z-]+)  `)
)

func TestHelpExamplesRun(t *testing.T) {
	if testing.Short() {
		t.Skip("the examples' full-length fits are too long for -short")
	}
	dependOnSources(t)
	for _, program := range programs {
		testHelp(t, program)
	}
}

// testHelp runs a command's examples in order in an empty folder, then those of its subcommands.
func testHelp(t *testing.T, command string) {
	t.Run(command, func(t *testing.T) {
		t.Parallel()
		dir := t.TempDir()
		run := func(line string) string {
			bash := exec.Command("bash", bashArguments(line)...)
			bash.Dir = dir
			output, err := bash.CombinedOutput()
			if err != nil {
				t.Fatalf("%s: %v\n%s", line, err, output)
			}
			return string(output)
		}
		help := run(command + " --help")
		for _, example := range matchesIn(help, "Examples:", exampleLine) {
			run(example)
		}
		if len(matchesIn(help, "Examples:", exampleLine)) == 0 {
			t.Errorf("there is no example in:\n%s", help)
		}
		for _, sub := range matchesIn(help, "COMMANDS:", subcommandLine) {
			testHelp(t, command+" "+sub)
		}
	})
}

// matchesIn searches the paragraph under a heading.
func matchesIn(help, heading string, pattern *regexp.Regexp) (matches []string) {
	_, rest, _ := strings.Cut(help, heading+"\n")
	paragraph, _, _ := strings.Cut(rest, "\n\n")
	for _, match := range pattern.FindAllStringSubmatch(paragraph, -1) {
		matches = append(matches, match[1])
	}
	return matches
}
