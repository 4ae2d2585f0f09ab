package frame_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gsim/gsim/pkg/frame"
)

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]string{"-1.5e2": "-150", "007": "7", "NA": "NaN", "": "NaN"} {
		if x, ok := frame.ParseNumber(text); !ok || fmt.Sprint(x) != want {
			t.Errorf("%q gave %g, %t", text, x, ok)
		}
	}
	for _, text := range []string{"1,5", "Inf", "1e999", "0x1p2", "1_000", "one"} {
		if _, ok := frame.ParseNumber(text); ok {
			t.Errorf("accepted %q", text)
		}
	}
}

func TestErrorsGiveThePlace(t *testing.T) {
	f := frame.New(frame.Texts("y", []string{"1", "2", "x"}), frame.Reals("z", []float64{1, math.Inf(1), 3}))
	f.Lines = []int{2, 4, 7}
	f = f.Where(func(row int) bool { return row > 0 })
	for name, place := range map[string]string{"y": "line 7: ", "z": "line 4: "} {
		if _, err := f.Numbers(name); err == nil || !strings.HasPrefix(err.Error(), place) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := f.Column("w"); err == nil || !strings.Contains(err.Error(), "y, z") {
		t.Errorf("got %v", err)
	}
}

func TestEditsLeaveTheOriginal(t *testing.T) {
	text := func(name, value string) frame.Column { return frame.Texts(name, []string{value}) }
	f := frame.New(text("a", "1"), text("b", "2"))
	added, dropped := f.With(text("B", "3"), text("c", "4")), f.Without(func(name string) bool { return name == "a" })
	got := fmt.Sprint(added.Names(), added.Texts("b"), dropped.Names(), f.Names(), f.Texts("b"))
	if got != "[a B c] [3] [b] [a b] [2]" {
		t.Error(got)
	}
}
