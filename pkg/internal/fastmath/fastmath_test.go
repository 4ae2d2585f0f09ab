package fastmath

import (
	"math"
	"testing"
)

func TestAgainstMath(t *testing.T) {
	for x := -690.0; x < 690; x += 0.377 {
		if math.Abs(Exp(x)/math.Exp(x)-1) > 1e-8 || math.Abs(Log(math.Exp(x))-x) > 1e-8 {
			t.Fatalf("at %g: exp %g, and its log %g", x, Exp(x), Log(math.Exp(x)))
		}
	}
}
