// Package stage is what the five commands share: operands, flags, outputs, progress and exit codes.
package stage

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/gsim/gsim/pkg/table"
)

// Command is a program or one of its subcommands.
type Command struct {
	Name     string
	Summary  string
	Operands string // as the usage line shows them
	Details  string
	Examples []string
	Flags    []cli.Flag
	// Makes is the kind of table that -o takes. It is empty if that depends on the input.
	Makes table.Kind
	// Sides lists the further tables that it can write, each to a flag named after its kind.
	Sides       []table.Kind
	Run         func(*Stage) error
	Subcommands []Command
}

// version is set for release archives by the linker.
var version string

// Version is the release, or what the Go tool knows of this build.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return strings.Replace(info.Main.Version, "(devel)", "development", 1)
	}
	return version
}

// misuse is a fault in the command line, as opposed to the data.
type misuse struct{ error }

// Misusef returns an error that ends the program with status 2.
func Misusef(format string, args ...any) error { return misuse{fmt.Errorf(format, args...)} }

// Misuse marks an error as one of the command line, and returns nil for nil.
func Misuse(err error) error {
	if err == nil {
		return nil
	}
	return misuse{err}
}

// Main runs the program and exits.
func Main(root Command) {
	output := &table.Output{}
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		output.Discard()
		os.Exit(128 + int(number))
	}()
	paceCollector()
	widenPipe(os.Stdin)
	os.Exit(run(root, output))
}

func run(root Command, output *table.Output) int {
	defer output.Discard()
	app := root.app(output)
	args, err := reorder(app, os.Args[1:])
	if err == nil {
		err = app.Run(append([]string{root.Name}, args...))
	}
	if err == nil {
		return 0
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", root.Name, printable(err.Error()))
	if errors.As(err, new(misuse)) {
		return 2
	}
	return 1
}

func (c Command) app(output *table.Output) *cli.App {
	cli.VersionFlag = &cli.BoolFlag{Name: "version", Usage: "print the version", DisableDefaultText: true}
	cli.VersionPrinter = func(*cli.Context) { fmt.Println(c.Name, Version()) }
	tidyHelp()
	root := c.command(c.Name, output)
	app := &cli.App{
		Name: c.Name, HelpName: c.Name, Usage: root.Usage, UsageText: root.UsageText, Description: root.Description, Version: Version(),
		Flags: root.Flags, Action: root.Action, OnUsageError: root.OnUsageError,
		HideHelpCommand: true, ExitErrHandler: func(*cli.Context, error) {},
	}
	for _, sub := range c.Subcommands {
		app.Commands = append(app.Commands, sub.command(c.Name+" "+sub.Name, output))
	}
	c.offerManuals(app)
	return app
}

// tidyHelp drops the parser's "[ --flag VALUE ]" after lists, and its claim that subcommands share the main command's flags.
func tidyHelp() {
	repeat, describe := regexp.MustCompile(` \[ --.*? \]`), cli.FlagStringer
	cli.FlagStringer = func(flag cli.Flag) string { return repeat.ReplaceAllString(describe(flag), "") }
	cli.AppHelpTemplate = strings.ReplaceAll(cli.AppHelpTemplate, "GLOBAL OPTIONS", "OPTIONS")
}

func (c Command) command(title string, output *table.Output) *cli.Command {
	usage := strings.TrimSpace(title + " [flags] " + c.Operands)
	if c.Subcommands != nil {
		usage += "\n" + title + " COMMAND [flags] [FILE...]"
	}
	return &cli.Command{
		Name: c.Name, Usage: c.Summary, UsageText: usage, HideHelpCommand: true,
		Description: strings.TrimSpace(c.Details) + "\n\nExamples:\n  " + strings.Join(c.Examples, "\n  "),
		Flags:       slices.Concat(c.Flags, c.sharedFlags()),
		OnUsageError: func(_ *cli.Context, err error, _ bool) error {
			return Misusef("%s; see %s --help", strings.Replace(err.Error(), " for flag -", " for --", 1), title)
		},
		Action: func(ctx *cli.Context) error {
			s, err := newStage(ctx, c, title, output)
			if err != nil {
				return err
			}
			return c.Run(s)
		},
	}
}
