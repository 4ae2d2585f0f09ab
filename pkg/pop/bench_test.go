package pop

import (
	"testing"

	"github.com/gsim/gsim/pkg/progress"
)

func BenchmarkPresets(b *testing.B) {
	for _, name := range Presets() {
		d, err := Preset(name)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Simulate(d, 1, progress.Reporter{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
