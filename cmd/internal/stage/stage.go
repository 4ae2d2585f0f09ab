package stage

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/table"
)

// Stage is one run of a command. Flags are read through the embedded context.
type Stage struct {
	*cli.Context
	// Operands are the input paths, with "-" for standard input.
	Operands []string
	Report   progress.Reporter
	Output   *table.Output

	command Command
	title   string
}

func newStage(ctx *cli.Context, command Command, title string, output *table.Output) (*Stage, error) {
	s := &Stage{Context: ctx, Operands: ctx.Args().Slice(), Output: output, command: command, title: title}
	if err := refuseEmptyValues(ctx); err != nil {
		return nil, err
	}
	if !ctx.Bool("quiet") {
		s.Report = reporter(ctx.App.Name)
	}
	if ctx.IsSet("threads") {
		runtime.GOMAXPROCS(ctx.Int("threads"))
	}
	if ctx.String("output") == "-" {
		if err := ctx.Set("output", ""); err != nil {
			return nil, err
		}
	}
	prepareHeap(s.Operands)
	return s, s.checkPaths()
}

// refuseEmptyValues catches an unset shell variable or a stray comma, which would otherwise pass for the default.
func refuseEmptyValues(ctx *cli.Context) error {
	for _, flag := range ctx.Command.Flags {
		name := flag.Names()[0]
		_, isText := flag.(*cli.StringFlag)
		if ctx.IsSet(name) && (isText && ctx.String(name) == "" || slices.Contains(ctx.StringSlice(name), "")) {
			return Misusef("--%s has an empty value; fill it in or remove it", name)
		}
	}
	return nil
}

// Seed is the value of --seed.
func (s *Stage) Seed() uint64 { return s.Uint64("seed") }

// OptionalFloat returns a flag's value, or nil if the user did not give it.
func (s *Stage) OptionalFloat(name string) *float64 {
	if !s.IsSet(name) {
		return nil
	}
	return new(s.Float64(name))
}

// Step records the command for metadata: its own flags that have a value, except paths.
func (s *Stage) Step() table.Step {
	given, _ := s.Generic("label").(labels)
	step := table.Step{Command: s.title, Seed: s.Seed(), Labels: given, Parameters: map[string]string{}}
	for _, flag := range s.command.Flags {
		name := flag.Names()[0]
		value := s.String(name)
		if _, isList := flag.(*cli.StringSliceFlag); isList {
			value = strings.Join(s.StringSlice(name), ",")
		}
		if value != "" && value != "false" && !isFileFlag(flag) {
			step.Parameters[name] = value
		}
	}
	return step
}

func isFileFlag(flag cli.Flag) bool {
	text, ok := flag.(*cli.StringFlag)
	return ok && text.TakesFile
}

// Sources returns the operands, or standard input if there is none.
func (s *Stage) Sources() ([]string, error) {
	sources := s.Operands
	if len(sources) == 0 {
		sources = []string{"-"}
	}
	first := slices.Index(sources, "-")
	switch {
	case first >= 0 && slices.Contains(sources[first+1:], "-"):
		return nil, Misusef("standard input can be read only once; give - once")
	case first >= 0 && isTerminal(os.Stdin):
		return nil, Misusef("there is no input; give files or pipe a stage in, as %s --help shows", s.title)
	}
	return sources, nil
}

// Tables reads every input.
func (s *Stage) Tables(o table.Options) (tables []*table.Table, err error) {
	sources, err := s.Sources()
	if err != nil {
		return nil, err
	}
	o.ID, o.Report = s.String("id"), s.Report
	for _, source := range sources {
		read, err := table.Read(source, o)
		if err != nil {
			return nil, err
		}
		tables = append(tables, read...)
	}
	if o.NeedGenotypes {
		return tables, table.SupplyGenotypes(tables)
	}
	return tables, nil
}

// Inputs reads every input into a set, which must hold the needed kinds.
func (s *Stage) Inputs(o table.Options, needed ...table.Kind) (table.Set, error) {
	tables, err := s.Tables(o)
	if err != nil {
		return nil, err
	}
	return s.Gather(tables, needed...)
}

// Gather makes a set of tables, which must hold the needed kinds.
func (s *Stage) Gather(tables []*table.Table, needed ...table.Kind) (table.Set, error) {
	set, err := table.Gather(tables, s.Report)
	if err != nil {
		return nil, err
	}
	for _, kind := range needed {
		if set[kind] == nil {
			return nil, s.Lacks(kind, set.List())
		}
	}
	return set, nil
}

var makers = map[table.Kind]string{
	table.Genotypes:     "a .vcf, .bed or .arrow file, or gsim-pop earlier in the pipe",
	table.Phenotypes:    "a table of records, or gsim-pheno earlier in the pipe",
	table.Architecture:  "the file of gsim-pheno --architecture",
	table.Relationships: "gsim-grm earlier in the pipe",
	table.Effects:       "gsim-fit bayesr-d or gsim-fit gblup-d --inbreeding earlier in the pipe, or the file of their --effects",
	table.Model:         "the file of gsim-fit METHOD --model",
	table.Scores:        "files written by gsim-eval -o",
}

// Lacks is the error for inputs without a table of the kind.
func (s *Stage) Lacks(kind table.Kind, tables []*table.Table) error {
	var found []string
	for i, t := range tables {
		found = append(found, string(t.Kind))
		if i+1 == len(tables) || tables[i+1].Source != t.Source {
			found[i] += " in " + t.Source
		}
	}
	maker, known := makers[kind]
	if !known {
		maker = "a gsim-fit method that makes them"
	}
	if info, err := os.Stdin.Stat(); err == nil && info.Mode()&os.ModeNamedPipe != 0 && len(s.Operands) > 0 && !slices.Contains(s.Operands, "-") {
		maker += " (to read the pipe as well as files, add the operand -)"
	}
	return fmt.Errorf("there are no %s, only %s; add %s", kind, strings.Join(found[:min(len(found), 9)], ", "), maker)
}

// CriterionFlags name a column that individuals are ranked by.
func CriterionFlags(usage string) []cli.Flag {
	return []cli.Flag{Text("by", usage), Text("method", "use the results of the run `NAME`, if there are several"), MissingFlag(), IDFlag()}
}

// Criterion is the value of CriterionFlags.
func (s *Stage) Criterion() table.Criterion {
	return table.Criterion{Column: s.String("by"), Method: s.String("method"), Missing: s.StringSlice("missing")}
}

// MissingFlag names the codes of a missing record.
func MissingFlag() cli.Flag {
	return List("missing", "further `CODES` of a missing value, such as -999, or none")
}

// IDFlag names an unusual column of IDs, for the commands that read records.
func IDFlag() cli.Flag {
	return Text("id", "take IDs from `COLUMN` (default: id, IID, animal, taxa and the like)")
}
