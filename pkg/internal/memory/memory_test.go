package memory_test

import (
	"strings"
	"testing"

	"github.com/gsim/gsim/pkg/internal/memory"
)

func TestCheck(t *testing.T) {
	if err := memory.Check(1e6, "a small job"); err != nil {
		t.Error(err)
	}
	if err := memory.Check(1e18, "a huge job"); err == nil || !strings.HasPrefix(err.Error(), "a huge job would take 1e+09 GB") {
		t.Errorf("got %v", err)
	}
}
