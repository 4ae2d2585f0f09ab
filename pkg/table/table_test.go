package table_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/internal/testkit"
	"github.com/gsim/gsim/pkg/table"
)

func roundTrip(t *rapid.T, path string, written *table.Table) *table.Table {
	var output table.Output
	defer output.Discard()
	if err := output.Write(path, written); err != nil {
		t.Fatal(err)
	}
	if err := output.Commit(); err != nil {
		t.Fatal(err)
	}
	tables, err := table.Read(path, table.Options{})
	if err != nil || len(tables) != 1 || tables[0].Kind != written.Kind {
		t.Fatalf("%s: read %v, %v", path, tables, err)
	}
	return tables[0]
}

func TestGenotypesSurviveEveryFormat(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		want := testkit.Genotypes(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 140).Draw(t, "samples"),
			rapid.IntRange(1, 20).Draw(t, "loci"), rapid.SampledFrom([]float64{0, 0.1}).Draw(t, "missing"))
		name := rapid.SampledFrom([]string{"g.arrow", "g.bed", "g.vcf", "g.vcf.gz"}).Draw(t, "name")
		got := roundTrip(t, filepath.Join(dir, name), &table.Table{Kind: table.Genotypes, Genotypes: want}).Genotypes
		if !reflect.DeepEqual(testkit.States(got), testkit.States(want)) || !slices.Equal(got.Loci, want.Loci) {
			t.Fatal("the calls or loci changed")
		}
	})
}

func TestRecordsSurviveEveryFormat(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		ids := rapid.SliceOfNDistinct(rapid.StringMatching(`[0-9][0-9e,"é-]{0,5}`), 1, 20, rapid.ID).Draw(t, "ids")
		y := rapid.SliceOfN(rapid.Float64Range(-1e9, 1e9), len(ids), len(ids)).Draw(t, "y")
		name := rapid.SampledFrom([]string{"p.arrow", "p.tsv", "p.csv"}).Draw(t, "name")
		want := &table.Table{Kind: table.Phenotypes, Frame: frame.New(frame.Texts("id", ids), frame.Reals("y", y))}
		got := roundTrip(t, filepath.Join(dir, name), want).Frame
		if numbers, err := got.Numbers("y"); err != nil || !slices.Equal(numbers, y) || !slices.Equal(got.Texts("id"), ids) {
			t.Fatalf("read %v, %v", got, err)
		}
	})
}

func TestStreamsKeepMetadataAndNoticeEveryCut(t *testing.T) {
	meta := table.Meta{Step: table.Step{Command: "gsim-pheno", Seed: 1<<64 - 1, Labels: map[string]string{"rep": "1"}}, Population: "p", Trait: "t"}
	records := &table.Table{Kind: table.Phenotypes, Meta: meta, Frame: frame.New(frame.Texts("id", []string{"s1"}), frame.Reals("y", []float64{1}))}
	var stream bytes.Buffer
	if err := table.WriteStreams(&stream, records, &table.Table{Kind: table.Genotypes, Genotypes: testkit.Genotypes(1, 3, 2, 0)}); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "stream")
	read := func(size int) ([]*table.Table, error) {
		if err := os.WriteFile(path, stream.Bytes()[:size], 0o600); err != nil {
			t.Fatal(err)
		}
		return table.Read(path, table.Options{})
	}
	if tables, err := read(stream.Len()); err != nil || len(tables) != 2 || !reflect.DeepEqual(tables[0].Meta, meta) {
		t.Fatalf("read %v, %v", tables, err)
	}
	for size := range stream.Len() {
		if _, err := read(size); err == nil {
			t.Errorf("a cut after %d of %d bytes went unnoticed", size, stream.Len())
		}
	}
}
