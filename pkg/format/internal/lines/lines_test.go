package lines

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	ft "github.com/gsim/gsim/pkg/format/internal/formattest"
)

func spell(l Line) string { return fmt.Sprintf("%d %q %t", l.Number, l.Text, l.Unended) }

func byLine(r *Reader) (all []string, err error) {
	for {
		line, err := r.Next()
		if err != nil {
			return all, err
		}
		all = append(all, spell(line))
	}
}

func byChunk(r *Reader, size int) (all []string, err error) {
	for chunk := new(Chunk); ; {
		if err := r.Fill(chunk, size); err != nil {
			return all, err
		}
		for line := range chunk.Lines() {
			all = append(all, spell(line))
		}
	}
}

func TestLineEnds(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	got, err := byLine(NewReader(strings.NewReader("a\r\n\n" + long + "\nb")))
	ft.Equal(t, err, io.EOF)
	ft.Equal(t, got, []string{`1 "a" false`, `2 "" false`, `3 "` + long + `" false`, `4 "b" true`})
}

func TestChunksHoldTheSameLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ab\r\n"))).Draw(t, "text")
		want, _ := byLine(NewReader(strings.NewReader(text)))
		got, err := byChunk(NewReader(iotest.DataErrReader(iotest.HalfReader(strings.NewReader(text)))), rapid.IntRange(1, 9).Draw(t, "size"))
		ft.Equal(t, err, io.EOF)
		ft.Equal(t, got, want)
	})
}

func TestLongLinesAreRefused(t *testing.T) {
	open := func() *Reader {
		r := NewReader(strings.NewReader("a\nb\n" + strings.Repeat("x", 200) + "\n"))
		r.limit = 100
		return r
	}
	_, err := byLine(open())
	ft.Refused(t, err, "line 3: longer than")
	_, err = byChunk(open(), 50)
	ft.Refused(t, err, "line 3: longer than")
}

func TestASourceCutShortIsNoCleanEnd(t *testing.T) {
	got, err := byChunk(NewReader(io.MultiReader(strings.NewReader("a\nb"), iotest.ErrReader(io.ErrUnexpectedEOF))), 50)
	if len(got) > 0 || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %q and %v", got, err)
	}
}
