package stage

import (
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// reorder puts the subcommand first, then the flags, then the operands, since
// the parser would take every flag after an operand for another operand.
func reorder(app *cli.App, args []string) ([]string, error) {
	var command, flags, operands []string
	known := app.Flags
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, attached := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch {
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			if sub := app.Command(arg); sub != nil && command == nil {
				command, known = []string{arg}, sub.Flags
			} else {
				operands = append(operands, arg)
			}
		case name == "version":
			return []string{"--version"}, nil
		case attached || !takesValue(app, name):
			flags = append(flags, arg)
		case i+1 == len(args):
			return nil, Misusef("%s needs a value", arg)
		default:
			flags, i = append(flags, "--"+name+"="+args[i+1]), i+1
		}
	}
	if slices.Contains(flags, "--help") || slices.Contains(flags, "-h") || slices.Equal(operands, []string{"help"}) && IsBareWord("help") {
		return append(command, "--help"), nil
	}
	if command == nil && len(operands) > 0 && IsBareWord(operands[0]) && len(app.Commands) > 0 {
		return nil, Misusef("%q is neither a file nor a command; the commands are %s", operands[0], commandNames(app.Commands))
	}
	for _, flag := range flags {
		name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		if find(known, name) != nil {
			continue
		}
		owners := slices.DeleteFunc(slices.Clone(app.Commands), func(sub *cli.Command) bool { return find(sub.Flags, name) == nil })
		if command == nil && len(owners) > 0 {
			return nil, Misusef("--%s needs a command; add one of: %s", name, commandNames(owners))
		}
		return nil, Misusef("there is no flag --%s; see %s --help", name, strings.Join(append([]string{app.Name}, command...), " "))
	}
	return slices.Concat(command, flags, []string{"--"}, operands), nil
}

func find(flags []cli.Flag, name string) cli.DocGenerationFlag {
	for _, flag := range flags {
		if described, ok := flag.(cli.DocGenerationFlag); ok && slices.Contains(flag.Names(), name) {
			return described
		}
	}
	return nil
}

// takesValue looks in every subcommand, since a flag may stand before the subcommand's name.
func takesValue(app *cli.App, name string) bool {
	flags := slices.Clone(app.Flags)
	for _, sub := range app.Commands {
		flags = append(flags, sub.Flags...)
	}
	flag := find(flags, name)
	return flag != nil && flag.TakesValue()
}

// IsBareWord says whether an operand is more likely a mistyped word than a path.
func IsBareWord(arg string) bool {
	_, err := os.Stat(arg)
	_, errPrefix := os.Stat(arg + ".bed") // the reader explains a PLINK prefix
	return err != nil && errPrefix != nil && arg != "-" && !strings.ContainsAny(arg, `./\`)
}

func commandNames(commands []*cli.Command) string {
	var names []string
	for _, sub := range commands {
		names = append(names, sub.Name)
	}
	return strings.Join(names, ", ")
}
