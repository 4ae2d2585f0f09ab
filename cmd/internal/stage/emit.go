package stage

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/gsim/gsim/pkg/table"
)

// Emit adds the stage's new tables, the main one first, to its inputs, and writes them: side tables to their
// files, and either the main table to -o or everything, the new tables first, to standard output.
func (s *Stage) Emit(set table.Set, made ...*table.Table) error {
	made = slices.Clone(made)
	for i, t := range made {
		var err error
		if made[i], err = set.Add(t, s.Report); err != nil {
			return err
		}
	}
	for _, kind := range s.command.Sides {
		path, at := s.String(string(kind)), slices.IndexFunc(made, func(t *table.Table) bool { return t.Kind == kind })
		if path == "" {
			continue
		}
		if at < 0 {
			return fmt.Errorf("this run has no %s to write; drop --%s", kind, kind)
		}
		if err := s.Output.Write(path, made[at]); err != nil {
			return err
		}
	}
	passed := slices.DeleteFunc(set.List(), func(t *table.Table) bool { return slices.Contains(made, t) })
	return s.Deliver(append(made, passed...)...)
}

// Deliver writes the first table to -o or, without that flag, all of them to standard output.
func (s *Stage) Deliver(tables ...*table.Table) error {
	if s.ToFile() {
		return s.writeFile(tables[0])
	}
	// Files come first: a reader that closes the pipe early ends the program at once.
	if err := s.Output.Commit(); err != nil {
		return err
	}
	return Print(func(w io.Writer) error {
		if !isTerminal(os.Stdout) {
			return table.WriteStreams(w, tables...)
		}
		for _, t := range tables {
			fmt.Fprintln(w, printable(t.Summary()))
		}
		_, err := fmt.Fprintln(w, "These tables were not kept. Pipe them to the next stage, or save the first with -o FILE.")
		return err
	})
}

// Show writes a table to -o or, without that flag, prints it: as TSV, or aligned on a terminal.
func (s *Stage) Show(t *table.Table) error {
	if s.ToFile() {
		return s.writeFile(t)
	}
	return Print(func(w io.Writer) error {
		if s.ToTerminal() {
			return align(w, t)
		}
		return table.WriteText(w, t, '\t')
	})
}

// ToFile says whether -o was given.
func (s *Stage) ToFile() bool { return s.String("output") != "" }

// ToTerminal says whether a person reads the result.
func (s *Stage) ToTerminal() bool { return !s.ToFile() && isTerminal(os.Stdout) }

func (s *Stage) writeFile(t *table.Table) error {
	if err := table.CheckOutput(s.String("output"), t.Kind); err != nil {
		return Misuse(err)
	}
	if err := s.Output.Write(s.String("output"), t); err != nil {
		return err
	}
	return s.Output.Commit()
}

// Write sends what is not a table to -o or, without that flag, to standard output.
func (s *Stage) Write(write func(io.Writer) error) error {
	if !s.ToFile() {
		return Print(write)
	}
	file, err := s.Output.Create(s.String("output"))
	if err == nil {
		err = write(file)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.String("output"), err)
	}
	return s.Output.Commit()
}

// Print buffers what write sends to standard output.
func Print(write func(io.Writer) error) error {
	widenPipe(os.Stdout)
	w := bufio.NewWriterSize(os.Stdout, 1<<16)
	err := write(w)
	if err == nil {
		err = w.Flush()
	}
	if failed, ok := errors.AsType[*os.PathError](err); ok && failed.Path == os.Stdout.Name() {
		return fmt.Errorf("standard output: %w", failed.Err)
	}
	return err
}
