package table

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gsim/gsim/pkg/format/delimited"
	"github.com/gsim/gsim/pkg/geno"
)

// ReadNames reads a list with a name on each line. With pairs, a line's first two cells are PLINK's
// family and individual, and are joined by a space; without, every cell is a name.
// Empty lines, comments and a heading are skipped.
func ReadNames(path string, pairs bool) (geno.Names, error) {
	names := geno.Names{}
	return names, withInput(path, Options{}, func(in *input) error {
		text, err := io.ReadAll(transform.NewReader(in.Reader, unicode.BOMOverride(transform.Nop)))
		if err != nil {
			return plain(err)
		}
		if !utf8.Valid(text) || slices.Contains(text, 0) {
			return errors.New("the list is not UTF-8 text; save it as such, with a name on each line")
		}
		for line := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
			cells := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t,;\"\u00a0", r) })
			if len(cells) == 0 || cells[0][0] == '#' || len(names) == 0 && slices.Contains([]string{"id", "iid", "fid"}, strings.ToLower(cells[0])) {
				continue
			}
			if pairs && len(cells) > 1 {
				cells = []string{cells[0] + " " + cells[1]}
			}
			for _, cell := range cells {
				names[delimited.Unguard(cell)] = true
			}
		}
		return nil
	})
}
