package stage

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
)

const sharedCategory = "Shared by all stages:"

func (c Command) sharedFlags() []cli.Flag {
	what := "the result"
	if c.Makes != "" {
		what = "the " + string(c.Makes)
	}
	flags := []cli.Flag{&cli.StringFlag{
		Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "write " + what + " alone to `FILE`, whose ending picks the format",
	}}
	for _, kind := range c.Sides {
		flags = append(flags, File(string(kind), "also write the "+string(kind)+" to `FILE`"))
	}
	seed, threads := generic("seed", "fix every random draw by the seed `N`", &seedValue{1}), Int("threads", "use `N` cores (default: all)", 0, 1, 4096)
	label := generic("label", "attach `KEY=VALUE` to the tables from here on; may be repeated", labels{})
	seed.Category, threads.Category, label.Category = sharedCategory, sharedCategory, sharedCategory
	return append(flags, seed, threads, label,
		&cli.BoolFlag{Name: "quiet", Aliases: []string{"q"}, Usage: "print errors only", Category: sharedCategory, DisableDefaultText: true})
}

func generic(name, usage string, value cli.Generic) *cli.GenericFlag {
	return &cli.GenericFlag{Name: name, Usage: usage, Value: value}
}

// File is a flag that names a file.
func File(name, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, TakesFile: true}
}

// Text is a flag that takes any text.
func Text(name, usage string) cli.Flag { return &cli.StringFlag{Name: name, Usage: usage} }

// List is a flag that takes values separated by commas, and may be repeated.
func List(name, usage string) cli.Flag { return &cli.StringSliceFlag{Name: name, Usage: usage} }

// Switch is a flag without a value.
func Switch(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

// Int is a flag for a decimal integer in a range. A default outside the range means that there is none.
func Int(name, usage string, value, lowest, highest int) *cli.GenericFlag {
	return generic(name, usage, &number{float64(value), float64(lowest), float64(highest), true})
}

// Float is a flag for a number in a range. A default outside the range means that there is none.
func Float(name, usage string, value, lowest, highest float64) cli.Flag {
	return generic(name, usage, &number{value, lowest, highest, false})
}

// NoDefault is the default of a Float that has none.
var NoDefault = math.NaN()

// Choice is a flag for one of a few words. An empty default means that there is none.
// The words are listed after the usage, before any note in brackets.
func Choice[Word ~string](name, usage string, value Word, words ...Word) cli.Flag {
	c := &choice{value: string(value)}
	for _, word := range words {
		c.words = append(c.words, string(word))
	}
	what, note, noted := strings.Cut(usage, " (")
	if usage = what + ": " + strings.Join(c.words, ", "); noted {
		usage += " (" + note
	}
	return generic(name, usage, c)
}

// number replaces the parser's own flags, which take 010 for 8 and NaN for a number.
type number struct {
	value, lowest, highest float64
	whole                  bool
}

func (n *number) inRange(x float64) bool { return n.lowest <= x && x <= n.highest }

func (n *number) Set(text string) error {
	x, err := strconv.ParseFloat(text, 64)
	if err == nil && n.inRange(x) && (!n.whole || x == math.Trunc(x)) {
		n.value = x
		return nil
	}
	kind := "a number"
	if n.whole {
		kind = "a whole number"
	}
	return fmt.Errorf("it takes %s from %s to %s", kind, n.format(n.lowest), n.format(n.highest))
}

func (n *number) format(x float64) string {
	if n.whole {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func (n *number) String() string {
	if !n.inRange(n.value) {
		return ""
	}
	return n.format(n.value)
}

type seedValue struct{ value uint64 }

func (s *seedValue) Set(text string) (err error) {
	if s.value, err = strconv.ParseUint(text, 10, 64); err != nil {
		return errors.New("it takes a whole number from 0 to 2^64-1")
	}
	return nil
}

func (s *seedValue) String() string { return strconv.FormatUint(s.value, 10) }

type choice struct {
	value string
	words []string
}

func (c *choice) Set(text string) error {
	if c.value = strings.ToLower(text); !slices.Contains(c.words, c.value) {
		return fmt.Errorf("it takes one of %s", strings.Join(c.words, ", "))
	}
	return nil
}

func (c *choice) String() string { return c.value }

type labels map[string]string

// reservedLabels are the columns that tables of scores have of their own.
var reservedLabels = []string{"method", "metric", "value", "se", "n", "mean", "sd", "lower", "upper", "nulls"}

func (l labels) Set(text string) error {
	key, value, _ := strings.Cut(text, "=")
	if key == "" || value == "" {
		return errors.New("write it as key=value")
	}
	if slices.Contains(reservedLabels, strings.ToLower(key)) {
		return fmt.Errorf("%s is a column of the scores; choose another key", key)
	}
	l[key] = value
	return nil
}

func (labels) String() string { return "" }
