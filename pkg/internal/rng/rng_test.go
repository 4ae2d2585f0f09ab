package rng_test

import (
	"testing"

	"github.com/gsim/gsim/pkg/internal/rng"
)

func TestAStreamDependsOnItsPathAlone(t *testing.T) {
	if rng.New(1, "a", "7").Rand().Uint64() != rng.New(1).With("a").At(7).Source().Uint64() {
		t.Error("one path gave two streams")
	}
	seen := map[uint64]bool{}
	for i, key := range []rng.Key{rng.New(1, "a", "b"), rng.New(2, "a", "b"), rng.New(1, "b", "a"), rng.New(1, "ab"), rng.New(1, "ab", "")} {
		for _, draw := range []uint64{key.Uint64(), key.Rand().Uint64()} {
			if seen[draw] {
				t.Errorf("key %d repeats a draw", i)
			}
			seen[draw] = true
		}
	}
}
