package table

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/gsim/gsim/pkg/format/blupf90"
	"github.com/gsim/gsim/pkg/format/hapmap"
	"github.com/gsim/gsim/pkg/format/plink"
	"github.com/gsim/gsim/pkg/format/qmsim"
	"github.com/gsim/gsim/pkg/geno"
)

// blupf90MapEnding is not .map alone, which would overwrite the map of a .ped.
const blupf90MapEnding = ".snp.map"

func isHapMap(in *input) bool  { return hapmap.Detect(in.head) || endsWith(".hmp.txt", ".hmp")(in) }
func isRaw(in *input) bool     { return plink.DetectRaw(in.head) }
func isQMSim(in *input) bool   { return qmsim.Detect(in.head) }
func isBLUPF90(in *input) bool { return blupf90.Detect(in.head) || endsWith(".snp")(in) }

// whole adapts the reader of a format that has one individual per line, and so gives no locus before its end.
func whole(read func(*input) (*geno.Matrix, error)) func(*input, func(*Table) error) error {
	return genotypes(func(in *input) (geno.Reader, error) {
		m, err := read(in)
		return &onlyBlock{m}, err
	})
}

type onlyBlock struct{ matrix *geno.Matrix }

func (b *onlyBlock) Read() (m *geno.Matrix, _ error) {
	if m, b.matrix = b.matrix, nil; m == nil {
		return nil, io.EOF
	}
	return m, nil
}

func openHapMap(in *input) (geno.Reader, error) { return hapmap.NewReader(in.Reader, in.Report) }

func readRaw(in *input) (*geno.Matrix, error) { return plink.ReadRaw(in.Reader, in.Report) }

func readPed(in *input) (*geno.Matrix, error) {
	markerMap, err := in.sibling(".ped", ".map")
	if err != nil {
		return nil, err
	}
	return plink.ReadPed(in.Reader, markerMap, in.Report)
}

func readQMSim(in *input) (*geno.Matrix, error) {
	var paths []string
	if path, ok := qmsim.MapPath(in.name); ok {
		paths = append(paths, path)
	}
	loci, err := in.optionalMap(qmsim.ReadMap, "M1, M2", paths)
	if err != nil {
		return nil, err
	}
	return qmsim.Read(in.Reader, loci)
}

func readBLUPF90(in *input) (*geno.Matrix, error) {
	var paths []string
	if name := strings.TrimSuffix(in.name, ".gz"); name != StandardInput {
		paths = []string{name + ".map", strings.TrimSuffix(name, filepath.Ext(name)) + ".map"}
	}
	loci, err := in.optionalMap(blupf90.ReadMap, "snp1, snp2", paths)
	if err != nil {
		return nil, err
	}
	return blupf90.Read(in.Reader, loci)
}

// optionalMap reads the first of the paths that exists, or says what the markers are called without it.
func (in *input) optionalMap(read func(io.Reader) ([]geno.Locus, error), names string, paths []string) (loci []geno.Locus, _ error) {
	for _, path := range paths {
		file, err := in.openFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			loci, err = read(file)
		}
		if err != nil {
			return nil, fmt.Errorf("its map %s: %w", path, plain(err))
		}
		return loci, nil
	}
	absent := "map"
	if len(paths) > 0 {
		absent = paths[0]
	}
	in.Report.Notef("there is no %s, so the markers are called %s and so on, and have no positions", absent, names)
	return nil, nil
}

func writeBLUPF90(to target, t *Table) error {
	files, err := to.create(blupf90MapEnding)
	if err != nil {
		return err
	}
	m, err := geno.ReadAll(t.Blocks())
	if err != nil {
		return err
	}
	return blupf90.Write(files[0], files[1], m)
}
