package stage

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gsim/gsim/pkg/table"
)

// checkPaths refuses, before any work, outputs that cannot be written or that would overwrite an input or each other.
func (s *Stage) checkPaths() error {
	var inputs, outputs []string
	for _, operand := range s.Operands {
		inputs = append(inputs, table.Fileset(operand)...)
	}
	for _, flag := range s.command.Flags {
		if path := s.String(flag.Names()[0]); isFileFlag(flag) && path != "" {
			inputs = append(inputs, path)
		}
	}
	for i, kind := range append([]table.Kind{s.command.Makes}, s.command.Sides...) {
		path := s.String(string(kind))
		if i == 0 {
			path = s.String("output")
		}
		if path == "" {
			continue
		}
		if kind != "" {
			if err := table.CheckOutput(path, kind); err != nil {
				return Misuse(err)
			}
		}
		if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
			return fmt.Errorf("%s: there is no folder %s; make it first", path, filepath.Dir(path))
		}
		for _, file := range table.Fileset(path) {
			same := func(other string) bool { return sameFile(file, other) }
			if slices.ContainsFunc(inputs, same) || isRedirected(os.Stdin, file) {
				return Misusef("%s is both an input and an output; write to another name", file)
			}
			if slices.ContainsFunc(outputs, same) || !s.ToFile() && isRedirected(os.Stdout, file) {
				return Misusef("two tables would be written to %s; give each its own file", file)
			}
			outputs = append(outputs, file)
		}
	}
	return nil
}

// sameFile also knows two names of a file that does not exist yet.
func sameFile(a, b string) bool {
	exists := func(a, b string) bool {
		x, errA := os.Stat(a)
		y, errB := os.Stat(b)
		return errA == nil && errB == nil && os.SameFile(x, y)
	}
	return exists(a, b) || filepath.Base(a) == filepath.Base(b) && exists(filepath.Dir(a), filepath.Dir(b))
}

// isRedirected says whether the shell has tied a standard stream to the file.
func isRedirected(stream *os.File, path string) bool {
	x, errFile := os.Stat(path)
	y, errStream := stream.Stat()
	return errFile == nil && errStream == nil && x.Mode().IsRegular() && os.SameFile(x, y)
}
