package table_test

import (
	"path/filepath"
	"testing"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/table"
)

func BenchmarkConvertBed(b *testing.B) {
	c := table.Conversion{From: filepath.Join(b.TempDir(), "in.bed"), To: filepath.Join(b.TempDir(), "out.bed"), Edit: geno.Filter{}.Apply}
	var in table.Output
	if err := in.Write(c.From, &table.Table{Kind: table.Genotypes, Genotypes: testkit.Genotypes(1, 2000, 50_000, 0)}); err != nil {
		b.Fatal(err)
	}
	if err := in.Commit(); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		var out table.Output
		if _, _, err := c.Run(&out); err != nil {
			b.Fatal(err)
		}
		out.Discard()
	}
}
