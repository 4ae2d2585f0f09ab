package plink

import (
	"fmt"
	"math"
	"strconv"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/geno"
)

const (
	bimColumns = "chromosome, marker, cM, position, A1, A2"
	maxPos     = math.MaxInt32 - 1 // PLINK refuses more
)

func parseLocus(row *columns, previousChrom string) (geno.Locus, error) {
	cm, ok := genofile.ParseCM(row[2])
	if !ok {
		return geno.Locus{}, fmt.Errorf("genetic position %.40q is not a number; the file takes no header, and a decimal point", row[2])
	}
	pos, err := genofile.ParsePosition(row[3])
	if err != nil {
		return geno.Locus{}, err
	}
	locus := genofile.NewLocus(previousChrom, row[0], row[1], pos, parseAllele(row[5]), parseAllele(row[4]))
	locus.CM = cm
	return locus, nil
}

func parseAllele(text []byte) string {
	if string(text) == "0" {
		return genofile.Unknown
	}
	return string(text)
}

func appendLocus(out []byte, l geno.Locus) []byte {
	l = genofile.Filled(l)
	out = append(append(out, l.Chrom...), '\t')
	out = append(append(out, l.ID...), '\t')
	out = append(strconv.AppendFloat(out, l.CM, 'f', -1, 64), '\t')
	out = append(strconv.AppendInt(out, l.Pos, 10), '\t')
	out = append(append(out, l.Alt...), '\t')
	return append(append(out, l.Ref...), '\n')
}
