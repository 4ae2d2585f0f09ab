package table

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/format/plink"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
)

// ReadMap returns the points of a genetic map: PLINK's .map, or a table of cm with id, or with chrom and pos.
func ReadMap(path string) (points []geno.Locus, _ error) {
	err := withInput(path, Options{}, func(in *input) (err error) {
		if strings.EqualFold(filepath.Ext(strings.TrimSuffix(path, ".gz")), ".map") {
			points, err = plink.ReadMap(in.Reader)
			return err
		}
		f, err := readAnyFrame(in)
		if err == nil {
			points, err = parseMap(f)
		}
		return err
	})
	return points, err
}

func parseMap(table *frame.Frame) ([]geno.Locus, error) {
	name := func(usual ...string) string {
		return usual[max(0, slices.IndexFunc(usual, func(n string) bool { return table.Has(n) }))]
	}
	id, chrom, pos := name("id", "marker", "snp"), name("chrom", "chr", "chromosome"), name("pos", "position", "bp")
	if !table.Has("cm", id) && !table.Has("cm", chrom, pos) {
		return nil, fmt.Errorf("a map needs the column cm, with id or with chrom and pos, but has %.200s; rename them", strings.Join(table.Names(), ", "))
	}
	cm, err := table.Numbers("cm")
	if err != nil {
		return nil, err
	}
	positions, err := table.Numbers(pos)
	if err != nil {
		return nil, err
	}
	var points []geno.Locus
	ids, chroms := table.Texts(id), table.Texts(chrom)
	for row := range cm {
		if at := frame.Or(positions[row], 0); at != math.Trunc(at) || at < 0 {
			return nil, fmt.Errorf("%s: %s is %g; give it in whole base pairs", table.Place(row), pos, at)
		}
		if !math.IsNaN(cm[row]) {
			points = append(points, geno.Locus{ID: ids[row], Chrom: chroms[row], Pos: int64(frame.Or(positions[row], 0)), CM: cm[row]})
		}
	}
	return points, nil
}
