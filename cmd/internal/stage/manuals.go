package stage

import (
	"embed"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/template"
	"time"
	"unicode"

	"github.com/urfave/cli/v2"
)

// The parser's own generators leave out the words of a Choice and the descriptions of subcommands.
//
//go:embed manuals/*.tmpl
var manuals embed.FS

func manualFlags() []cli.Flag {
	return []cli.Flag{Choice("completion", "print the completion script for `SHELL`", "", "bash", "zsh", "fish"), Switch("man", "print the man page")}
}

// offerManuals adds --completion and --man to the program.
func (c Command) offerManuals(app *cli.App) {
	work := app.Action
	app.Flags = append(app.Flags, manualFlags()...)
	app.Action = func(ctx *cli.Context) error {
		switch shell := ctx.String("completion"); {
		case shell != "" && ctx.Bool("man"):
			return Misusef("give either --completion or --man")
		case shell != "":
			return c.printManual(shell)
		case ctx.Bool("man"):
			return c.printManual("man")
		}
		return work(ctx)
	}
}

// topic is a program or a subcommand as the templates see it.
type topic struct {
	Command
	Usage   []string
	Options []option
	Topics  []topic
}

// option is a flag as the templates see it.
type option struct {
	Names                          []string // with their dashes
	Heading, Help                  string   // as --help shows them
	Words                          []string
	TakesValue, TakesFile, Repeats bool
}

func (c Command) printManual(format string) error {
	program := c.topic(c.Name, append(manualFlags(), cli.VersionFlag)...)
	page, err := template.New(format+".tmpl").Funcs(template.FuncMap{
		"join": strings.Join, "split": strings.Split, "trim": strings.TrimSpace, "upper": strings.ToUpper, "trimLeft": strings.TrimLeft,
		"version": Version, "today": func() string { return time.Now().UTC().Format(time.DateOnly) },
		"roff": roff,
		// These three escape what stands between single quotes.
		"fish":    strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace,
		"zsh":     strings.NewReplacer(`'`, `'\''`).Replace,
		"zshSpec": strings.NewReplacer(`'`, `'\''`, `\`, `\\`, `[`, `\[`, `]`, `\]`, `:`, `\:`).Replace,
	}).ParseFS(manuals, "manuals/"+format+".tmpl")
	if err != nil {
		return err
	}
	return Print(func(w io.Writer) error { return page.Execute(w, program) })
}

func (c Command) topic(title string, further ...cli.Flag) topic {
	parsed := c.command(title, nil)
	t := topic{Command: c, Usage: strings.Split(parsed.UsageText, "\n")}
	for _, flag := range slices.Concat(parsed.Flags, further, []cli.Flag{cli.HelpFlag}) {
		t.Options = append(t.Options, newOption(flag))
	}
	for _, sub := range c.Subcommands {
		t.Topics = append(t.Topics, sub.topic(title+" "+sub.Name))
	}
	return t
}

func newOption(flag cli.Flag) option {
	o := option{TakesFile: isFileFlag(flag)}
	o.Heading, o.Help, _ = strings.Cut(cli.FlagStringer(flag), "\t")
	for _, name := range flag.Names() {
		o.Names = append(o.Names, strings.Repeat("-", min(len(name), 2))+name)
	}
	if described, ok := flag.(cli.DocGenerationFlag); ok {
		o.TakesValue = described.TakesValue()
	}
	switch flag := flag.(type) {
	case *cli.StringSliceFlag:
		o.Repeats = true
	case *cli.GenericFlag:
		_, o.Repeats = flag.Value.(labels)
		if c, ok := flag.Value.(*choice); ok {
			o.Words = c.words
		}
	}
	return o
}

// roff escapes text so that it prints as typed. Each line starts with \&, lest a leading dot make it a request.
func roff(text string) string {
	escapes := map[rune]string{'\n': "\n\\&", '\\': `\e`, '-': `\-`, '\'': `\(aq`, '"': `\(dq`, '`': `\(ga`, '^': `\(ha`, '~': `\(ti`}
	var out strings.Builder
	out.WriteString(`\&`)
	for _, r := range text {
		switch escape, special := escapes[r]; {
		case special:
			out.WriteString(escape)
		case r > unicode.MaxASCII:
			fmt.Fprintf(&out, `\[u%04X]`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
