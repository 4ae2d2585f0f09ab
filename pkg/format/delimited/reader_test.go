package delimited_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/gsim/gsim/pkg/format/delimited"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

var names = delimited.Options{IsText: func(name string) bool {
	return slices.Contains([]string{"id", "iid", "fid", "sire"}, strings.ToLower(name))
}}

func read(t testing.TB, text string) *frame.Frame {
	t.Helper()
	f, err := delimited.Read(strings.NewReader(text), names)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return f
}

// spell shows each column's name, type and values.
func spell(f *frame.Frame) string {
	var columns []string
	for _, c := range f.Columns {
		columns = append(columns, fmt.Sprintf("%s:%c%s", c.Name, "IRT"[c.Type], c.AsTexts()))
	}
	return strings.Join(columns, " ")
}

const clean = "id,sex,y\n007,M,1.5\n33-16,F,NA\nNA,F,-9\n"

func inUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func separatedBy(separator string) string { return strings.ReplaceAll(clean, ",", separator) }

var savedForms = map[string]string{
	"clean":                 clean,
	"tabs":                  separatedBy("\t"),
	"spaces":                separatedBy("   "),
	"spaces and tabs":       " id sex\ty \n007\tM  1.5\n33-16 F\t\tNA\n  NA F -9",
	"decimal commas":        strings.ReplaceAll(separatedBy(";"), ".", ","),
	"commas among spaces":   strings.ReplaceAll(separatedBy(" "), ".", ","),
	"quoted decimal commas": strings.ReplaceAll(clean, "1.5", `"1,5"`),
	"byte-order mark":       "\uFEFF" + clean,
	"UTF-16":                inUTF16(separatedBy("\t")),
	"minus sign":            strings.ReplaceAll(clean, "-9", "\u22129"),
	"CRLF":                  strings.ReplaceAll(clean, "\n", "\r\n"),
	"CR":                    strings.ReplaceAll(clean, "\n", "\r"),
	"titles":                "Trial \"A\" of 2020\nExported:,today\n\n" + clean,
	"padded titles":         "Trial,,\nYear,2020,\n,,\n" + clean,
	"wide title":            "Ames, Iowa, 2020\n" + clean,
	"title among spaces":    "Our field trial\nwith a longer second line\n" + separatedBy(" "),
	"separator hint":        "sep=;\n" + separatedBy(";"),
	"comments":              "# one, two, three\n#four,five,six\n" + clean + "# the end, at, last\n",
	"commented header":      "# " + separatedBy(" "),
	"empty rows":            strings.ReplaceAll(clean, "\n", "\n,,\n \n"),
	"trailing separators":   strings.ReplaceAll(clean, "\n", ",,\n"),
	"trailing in records":   "id,sex,y\n007,M,1.5,\n33-16,F,,\nNA,F,-9,\n",
	"blank columns":         ",id,,sex,y\n,007,,M,1.5\n,33-16,,F,.\n,NA,,F,-9\n",
	"padded cells":          separatedBy(" , "),
	"write.table":           "\"id\" \"sex\" \"y\"\n\"1\" \"007\" \"M\" 1.5\n\"2\" \"33-16\" \"F\" NA\n\"3\" \"NA\" \"F\" -9\n",
	"write.table unquoted":  "id\tsex\ty\n1\t007\tM\t1.5\n2\t33-16\tF\tNA\n3\tNA\tF\t-9\n",
	"write.csv":             "\"\",\"id\",\"sex\",\"y\"\n\"1\",\"007\",\"M\",1.5\n\"2\",\"33-16\",\"F\",NA\n\"3\",\"NA\",\"F\",-9\n",
	"TASSEL":                "Trial\n<Phenotype>\t\t\ntaxa\tfactor\tdata\n" + separatedBy("\t"),
}

func TestSavedFormsReadAsTheCleanFile(t *testing.T) {
	const want = "id:T[007 33-16 NA] sex:T[M F F] y:R[1.5  -9]"
	for name, text := range savedForms {
		t.Run(name, func(t *testing.T) {
			if got := spell(read(t, text)); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestColumns(t *testing.T) {
	for text, want := range map[string]string{
		"#FID\tIID\ty\n1\t1e5\t2\n":                "FID:T[1] IID:T[1e5] y:I[2]",
		"#FID IID\nf a\nf b\n":                     "FID:T[f f] IID:T[a b]",
		"<Trait>\th\t\r\n811\t-999\r\n":            "<Trait>:T[811] h:I[-999]",
		"y z\na 1 2\nb 3 4\n":                      "row.names:T[a b] y:I[1 3] z:I[2 4]",
		"\"y\"\n\"a\" 1\n":                         "row.names:T[a] y:I[1]",
		"\"s\" \"t\"\n\"a\" \"M\" \"x\"\n":         "row.names:T[a] s:T[M] t:T[x]",
		",1,2\n1,1,0.5\n2,0.5,1\n":                 "row.names:T[1 2] 1:R[1 0.5] 2:R[0.5 1]",
		"Who,Traits\nsire,y\na,1\nb,2\nc,3\n":      "sire:T[a b c] y:I[1 2 3]",
		"Pen,Who,kg\np,id,y\nx,a,1\nx,b,2\n":       "p:T[x x] id:T[a b] y:I[1 2]",
		"id,2019,2020\na,1,2\n":                    "id:T[a] 2019:I[1] 2020:I[2]",
		"id,pen,tag\na,007,1234567890123456789\n":  "id:T[a] pen:T[007] tag:T[1234567890123456789]",
		"id,sire,pen\na,NA,NA\nb,1.10,x\n":         "id:T[a b] sire:T[NA 1.10] pen:T[ x]",
		"y;id\n1,50;1,5\n2;2\n":                    "y:T[1.50 2] id:T[1,5 2]",
		"id;y\na;1,234\n":                          "id:T[a] y:R[1.234]",
		"id\ty\tz\na\t1,234\t0,5\n":                "id:T[a] y:R[1.234] z:R[0.5]",
		"id;y\na;1,5\nb;dead\nc;2,5e-1\n":          "id:T[a b c] y:T[1.5 dead 2.5e-1]",
		"id,y\na,dead\nb,2\nc,3\n":                 "id:T[a b c] y:T[dead 2 3]",
		"id,y\nBig Joe,1\n#12,2\n't Hart,3\n":      "id:T[Big Joe #12 't Hart] y:I[1 2 3]",
		"id,note\na,\"5\"\" pot, cracked\nrim\"\n": "id:T[a] note:T[5\" pot, cracked\nrim]",
		"id\n1\n2\n":                               "id:T[1 2]",
		"id,y\n":                                   "id:T[] y:I[]",
	} {
		if got := spell(read(t, text)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestLines(t *testing.T) {
	if got := read(t, "Title\n\nid,note\na,\"two\nlines\"\n\nb,x\n").Lines; !slices.Equal(got, []int{4, 7}) {
		t.Errorf("lines %v, want 4 and 7", got)
	}
}

var faults = map[string]string{
	"":                                   "holds no table",
	"# nothing\n":                        "holds no table",
	"a,1.5\nb,2.5\n":                     "line 1: a record with no header",
	"Title\nf a 1.5\nf b NA\nf c 2\n":    "line 2: a record with no header",
	"id,s,y\na,1\nb,M,2\nc,F,3\n":        "line 2: the row ends at cell 2, but the header on line 1 at cell 3",
	"id,s,y\na,M,1\nb,M,2\nc,F":          "line 4: the row ends at cell 2",
	"id,s,y\na,M,1\nb,M,2,5\nc,F,3\n":    "line 3: the row ends at cell 4",
	"id,y\na,1,5\nb,2,5\n":               "line 2: the row ends at cell 3",
	"id,s,y\na,1\nb,2\n":                 "line 2: the row ends at cell 2",
	"id,y,y\na,1,2\n":                    `line 1: two columns are named "y"`,
	"id,,y\na,1,2\n":                     "line 1: column 2 has no name",
	"id,y\na,1\nb,\"2\nc,3\n":            "line 3: a quotation mark",
	"id,y\na,987\nb,\"1,234\"\n":         `line 3: "y" has "1,234", which could be 1.234 or 1234`,
	"id;y\na;9.5\nb;1,234\n":             `line 3: "y" has "1,234"`,
	"id;y;z\na;1.234;0,5\n":              `line 2: "y" has "1.234"`,
	"id;y\na;987\nb;8.123\n":             `line 3: "y" has "8.123"`,
	"id,y\nM\xfcller,1\n":                "line 2: the text is not UTF-8",
	"PK\x03\x04\x14\x00\x06\x00\x08\x00": "line 1: binary data",
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range faults {
		if _, err := delimited.Read(strings.NewReader(text), names); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestEndlessLineIsRefused(t *testing.T) {
	if _, err := delimited.Read(endless(','), names); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func TestReadErrorIsPassedOn(t *testing.T) {
	cut := io.MultiReader(strings.NewReader(clean), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := delimited.Read(cut, names); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestMaizeTraits(t *testing.T) {
	for name, want := range map[string]string{
		"traits.txt":        "301 <Trait>:T[811] EarHT:R[59.5] dpoll:R[-999] EarDia:R[-999]",
		"two-locations.txt": "563 Taxa:T[33-16] location:T[A] EarHT:R[64.75] dpoll:R[64.5] EarDia:R[] Q1:R[0.014] Q2:R[0.972] Q3:R[0.014]",
	} {
		text, err := os.ReadFile(testkit.Reference(t, "data/maize/"+name))
		if err != nil {
			t.Fatal(err)
		}
		f := read(t, string(text))
		if got := fmt.Sprint(f.Len(), " ", spell(f.Take([]int{0}))); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range savedForms {
		f.Add(text)
	}
	for text := range faults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		table, err := delimited.Read(strings.NewReader(text), names)
		if err != nil {
			if strings.Contains(err.Error(), "\n") {
				t.Fatalf("the message is not one line: %q", err)
			}
			return
		}
		for _, c := range table.Columns {
			if c.Name == "" || c.Len() != len(table.Lines) {
				t.Fatalf("column %q has %d values for %d lines", c.Name, c.Len(), len(table.Lines))
			}
			if _, err := frame.New(c).Numbers(c.Name); err != nil && c.Type != frame.Text {
				t.Fatal(err)
			}
		}
	})
}
