package pheno_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/pheno"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct{ fid, id, known, want string }{
		{"", "1e5 02003 2003 33-16", "33-16 02003 100000", "[-1 1 -1 0] <nil>"},
		{"", "Ab", "aB", "a difference of letter case"},
		{"", "7", "007", "a difference of leading zeros"},
		{"", "x", "y", `like "x" and the individuals like "y"`},
		{"", "", "y", "no records"},
		{"f g", "1 2", "2 1", "[1 0] <nil>"},
		{"f g", "1 1", "g_1 f_1", "[1 0] <nil>"},
		{"f g", "1 1", "1", `families "f" and "g"`},
	} {
		records := frame.New(frame.Texts("id", strings.Fields(c.id)))
		if c.fid != "" {
			records = records.With(frame.Texts("FID", strings.Fields(c.fid)))
		}
		if got := fmt.Sprint(pheno.Match(records, strings.Fields(c.known))); !strings.Contains(got, c.want) {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestCheckCodes(t *testing.T) {
	for _, c := range []struct {
		y       []float64
		refused bool
	}{{[]float64{0, 1, 2}, false}, {[]float64{-9, 1, 20}, true}, {[]float64{-9, -7, 5}, false}, {[]float64{-999, -7, 5}, true}} {
		if err := pheno.CheckCodes(frame.New(), "y", c.y); (err != nil) != c.refused {
			t.Errorf("%v: got %v", c.y, err)
		}
	}
}

func TestUnknownSetIsRefused(t *testing.T) {
	if _, err := pheno.Sets(frame.New(frame.Texts("set", []string{"Train", "tset"}))); !strings.Contains(fmt.Sprint(err), "tset") {
		t.Errorf("got %v", err)
	}
}

func ExampleWithID() {
	records, _ := pheno.WithID(frame.New(frame.Reals("milk", []float64{30, 25}), frame.Texts("Animal", []string{"b", "z"})), "")
	fmt.Println(records.Names())
	fmt.Println(pheno.Match(records, []string{"a", "b"}))
	// Output:
	// [id milk]
	// [1 -1] <nil>
}
