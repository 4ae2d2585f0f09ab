package gcta

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/lines"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

// readIDs reads the columns FID and IID, or IID alone, or those that plink2's header names.
func readIDs(r io.Reader) ([]string, error) {
	in := lines.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	var (
		header  []string
		samples []geno.Sample
		numbers []int
	)
	for {
		line, err := in.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		fields := strings.FieldsFunc(string(line.Text), func(c rune) bool { return c <= ' ' })
		if len(fields) == 0 {
			continue
		}
		if header == nil {
			if header = impliedHeader(fields); slices.Equal(header, fields) {
				continue
			}
		}
		if len(fields) != len(header) {
			return nil, line.Errorf("has %d columns, not the %d of %.40q; give one individual a line, and no white space in names",
				len(fields), len(header), strings.Join(header, " "))
		}
		if len(samples) == geno.MaxSamples {
			return nil, line.Errorf("%w", genofile.ErrTooManySamples)
		}
		sample := geno.Sample{Family: "0", ID: fields[0]}
		if header[0] == "#FID" {
			sample = geno.Sample{Family: fields[0], ID: fields[1]}
		}
		samples, numbers = append(samples, sample), append(numbers, line.Number)
	}
	if len(samples) == 0 {
		return nil, errors.New("lists no individuals")
	}
	if err := genofile.MakeIDsUnique(samples, numbers, progress.Reporter{}); err != nil {
		return nil, err
	}
	return (&geno.Matrix{Samples: samples}).IDs(), nil
}

// impliedHeader names the columns of a file from its first line, which may be the header itself.
func impliedHeader(first []string) []string {
	switch {
	case first[0] == "#IID", first[0] == "#FID" && len(first) > 1:
		return first
	case len(first) == 1:
		return []string{"#IID"}
	}
	return []string{"#FID", "IID"}
}

func writeIDs(w io.Writer, names []string) error {
	if err := genofile.CheckSamples(names); err != nil {
		return err
	}
	var out []byte
	for _, name := range names {
		if genofile.HasSpace(name) || name[0] == '#' {
			return fmt.Errorf("cannot hold the ID %.40q, with its white space or leading #; rename it, or write Arrow", name)
		}
		out = fmt.Appendf(out, "%s\t%[1]s\n", name)
	}
	_, err := w.Write(out)
	return err
}
