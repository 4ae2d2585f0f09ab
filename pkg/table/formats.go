package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/table/internal/arrowio"
)

// format is a way to store tables.
type format struct {
	endings  []string // of the files that it writes
	siblings []string // the endings of the files that belong with the main one
	only     Kind     // the one kind that it holds, if it cannot hold all
	roles    bool     // it tells QTL from markers
	detect   func(*input) bool
	read     func(in *input, yield func(*Table) error) error
	write    func(target, *Table) error
}

// formats is tried in order when reading. What none of them knows is read as a text table.
var formats = []format{
	{endings: []string{".arrow", ".feather"}, roles: true, detect: isArrow, read: readArrow, write: single(WriteArrowFile)},
	{endings: []string{".tsv"}, write: textFile('\t')},
	{endings: []string{".csv"}, write: textFile(',')},
	{endings: []string{".vcf"}, only: Genotypes, detect: startsWith("##fileformat=VCF", "#CHROM\tPOS\tID\tREF\tALT\tQUAL"), read: genotypes(openVCF), write: single(writeVCF)},
	{endings: []string{".vcf.gz"}, only: Genotypes, write: single(compressed(writeVCF))},
	{endings: []string{".grm.bin"}, siblings: gctaSiblings, only: Relationships, detect: endsWith(".grm.bin"), read: one(readGCTA), write: writeGCTA},
	{detect: startsWith("BCF\x02"), read: refuse("gsim does not read BCF; convert it with: bcftools view -Oz -o out.vcf.gz FILE")},
	{detect: endsWith(".pgen"), read: refuse("gsim does not read .pgen; convert it with: plink2 --pfile PREFIX --make-bed --out PREFIX")},
	{detect: isBGEN, read: refuse("gsim does not read BGEN; convert it with: plink2 --bgen FILE ref-first --make-bed --out PREFIX")},
	{endings: []string{".bed"}, siblings: []string{".bim", ".fam"}, only: Genotypes, detect: isBed, read: genotypes(openBed), write: writeBed},
	{detect: isHapMap, read: genotypes(openHapMap)},
	{detect: isRaw, read: whole(readRaw)},
	{detect: isQMSim, read: whole(readQMSim)},
	{detect: endsWith(".ped"), read: whole(readPed)},
	{endings: []string{".snp"}, siblings: []string{blupf90MapEnding}, only: Genotypes, detect: isBLUPF90, read: whole(readBLUPF90), write: writeBLUPF90},
	{detect: endsWith(".map"), read: refuse("this file belongs to a .ped or a BLUPF90 SNP file; give only that one")},
	{detect: endsWith(".fam"), read: one(readFam)},
	{detect: endsWith(".bim", ".grm.id", ".grm.N.bin"), read: refuse("this file belongs to a .bed or .grm.bin; give only that one")},
}

func formatOfInput(in *input) format {
	for _, f := range formats {
		if f.detect != nil && f.detect(in) {
			return f
		}
	}
	return format{read: one(readTextTable)}
}

func formatOfOutput(path string, kind Kind) (_ format, ending string, _ error) {
	var possible []string
	for _, f := range formats {
		if f.only != "" && f.only != kind || kind == Model && !f.roles {
			continue
		}
		for _, ending := range f.endings {
			if strings.HasSuffix(strings.ToLower(path), ending) {
				return f, ending, nil
			}
		}
		possible = append(possible, f.endings...)
	}
	return format{}, "", fmt.Errorf("%s: the ending picks the format, and %s take %s", path, kind, join(possible))
}

// CheckOutput says whether a table of the kind can be written to the path.
func CheckOutput(path string, kind Kind) error {
	_, _, err := formatOfOutput(path, kind)
	return err
}

// KeepsRoles says whether the path's format tells QTL from markers.
func KeepsRoles(path string) bool {
	f, _, _ := formatOfOutput(path, Genotypes)
	return f.roles
}

// Fileset returns a path with those of the files that belong with it.
func Fileset(path string) []string {
	paths := []string{path}
	for _, f := range formats {
		for _, sibling := range f.siblings {
			if stem, found := strings.CutSuffix(path, f.endings[0]); found {
				paths = append(paths, stem+sibling)
			}
		}
	}
	return paths
}

func isArrow(in *input) bool { return arrowio.IsArrow(in.head) }
func isBed(in *input) bool   { return startsWith("\x6c\x1b")(in) || endsWith(".bed")(in) }
func isBGEN(in *input) bool {
	return len(in.head) >= 20 && string(in.head[16:20]) == "bgen" && in.head[3] == 0 || endsWith(".bgen")(in)
}

func startsWith(prefixes ...string) func(*input) bool {
	return func(in *input) bool {
		head := bytes.TrimLeft(in.head, "\ufeff\r\n ")
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) })
	}
}

func endsWith(endings ...string) func(*input) bool {
	return func(in *input) bool {
		name := strings.TrimSuffix(in.name, ".gz")
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
	}
}

// one adapts the reader of a format that holds one table.
func one(read func(*input) (*Table, error)) func(*input, func(*Table) error) error {
	return func(in *input, yield func(*Table) error) error {
		t, err := read(in)
		if err != nil {
			return err
		}
		return yield(t)
	}
}

func refuse(message string) func(*input, func(*Table) error) error {
	return func(*input, func(*Table) error) error { return errors.New(message) }
}
