package delimited_test

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/format/delimited"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/internal/rng"
)

func write(t rapid.TB, separator rune, frames ...*frame.Frame) string {
	var out strings.Builder
	w := delimited.NewWriter(&out, separator)
	for _, f := range frames {
		if err := w.Write(f); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextStaysTextInASpreadsheet(t *testing.T) {
	ids := []string{"02003", "33-16", "NA", "=1+1", "+a", "-a", "@a", "\ta", "\ra", "a,b"}
	const want = "id\n02003\n33-16\nNA\n'=1+1\n'+a\n'-a\n'@a\n\"'\"\"\\ta\"\"\"\n\"'\"\"\\ra\"\"\"\n\"a,b\"\n"
	if got := write(t, ',', frame.New(frame.Texts("id", ids))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRoundTrip(t *testing.T) {
	pieces := []string{"'", `"`, " ", ",", ";", "\t", "\r", "\n", "#", "=", "-", "NA", ".", "1", "234", "0", "e5", "id", "\x00", "\xff", "\uFEFF", `\`}
	awkward := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4), func(p []string) string { return strings.Join(p, "") })
	text := rapid.OneOf(awkward, awkward, rapid.String())
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 6).Draw(t, "rows")
		texts := func(name string) frame.Column { return frame.Texts(name, rapid.SliceOfN(text, n, n).Draw(t, name)) }
		numbers := func(g *rapid.Generator[float64]) []float64 {
			return rapid.SliceOfN(rapid.OneOf(g, rapid.Just(math.NaN())), n, n).Draw(t, "numbers")
		}
		want := frame.New(texts("animal"), texts("sire"), texts("note"),
			frame.Reals("y"+text.Draw(t, "name"), numbers(rapid.Float64())),
			frame.Integers("count", numbers(rapid.Map(rapid.Float64(), math.Trunc))))
		written := write(t, rapid.SampledFrom([]rune{',', '\t'}).Draw(t, "separator"), want)
		got, err := delimited.Read(strings.NewReader(written), names)
		if err != nil || !slices.Equal(got.Names(), want.Names()) {
			t.Fatalf("%q gives %v, %v", written, got, err)
		}
		for j, c := range want.Columns {
			back := got.Columns[j]
			switch {
			case c.Name == "note" && back.Type != frame.Text: // it holds no names, and only numbers
				numbers, _ := want.Numbers(c.Name)
				c = frame.Column{Type: back.Type, Numbers: numbers}
			case c.Type != frame.Text:
				back.Type = c.Type
			}
			same := func(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) }
			if !slices.Equal(back.Texts, c.Texts) || !slices.EqualFunc(back.Numbers, c.Numbers, same) {
				t.Fatalf("%q gives %#v, want %#v", written, back, c)
			}
		}
	})
}

func matrix(rows, columns int, value func() float64, t frame.Type) *frame.Frame {
	f := frame.New(frame.Texts("id", make([]string, rows)))
	for i := range rows {
		f.Columns[0].Texts[i] = fmt.Sprint("s", i)
	}
	for j := range columns {
		c := frame.Column{Name: fmt.Sprint(j), Type: t, Numbers: make([]float64, rows)}
		for i := range rows {
			c.Numbers[i] = value()
		}
		f.Columns = append(f.Columns, c)
	}
	return f
}

func TestLaterWritesAddRows(t *testing.T) {
	random := rng.New(1).Rand()
	large := matrix(700, 400, func() float64 { return float64(random.IntN(3)) }, frame.Integer)
	small := large.Take([]int{3, 1})
	if spell(read(t, write(t, '\t', large, small))) != spell(frame.Stack(large, small)) {
		t.Error("the rows changed")
	}
	w := delimited.NewWriter(io.Discard, ',')
	if w.Write(small) != nil || w.Write(frame.New(small.Columns[0])) == nil {
		t.Error("rows with other columns were accepted")
	}
}

func BenchmarkMatrix(b *testing.B) {
	random := rng.New(1).Rand()
	for name, f := range map[string]*frame.Frame{
		"reals":   matrix(1000, 1000, random.NormFloat64, frame.Real),
		"dosages": matrix(500, 20000, func() float64 { return float64(random.IntN(3)) }, frame.Integer),
	} {
		text := write(b, '\t', f)
		b.Run("write "+name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				_ = delimited.NewWriter(io.Discard, '\t').Write(f)
			}
		})
		b.Run("read "+name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				read(b, text)
			}
		})
	}
}
