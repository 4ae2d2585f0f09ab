package vcf

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/lines"
	"github.com/gsim/gsim/pkg/geno"
)

const (
	siteColumns  = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO"
	fixedColumns = siteColumns + "\tFORMAT\t"
	fixedCount   = 9

	cmKey   = "CM"
	qtlFlag = "GSIM_QTL" // other programs may mean something else by a plain QTL
)

var tab = []byte("\t")

// header is what parsing the records needs to know.
type header struct {
	samples []geno.Sample
	hasCM   bool // INFO/CM is declared as a number
}

func readHeader(in *lines.Reader) (h header, err error) {
	for {
		line, err := in.Next()
		if errors.Is(err, io.EOF) {
			return h, errors.New("ends before its #CHROM line; the file is empty or cut short")
		}
		if err != nil {
			return h, err
		}
		text := trimEnd(bytes.TrimPrefix(line.Text, []byte("\ufeff")))
		switch {
		case bytes.IndexByte(text, '\r') >= 0:
			return h, line.Errorf("lines end in a lone carriage return; save the file with Unix or Windows line ends")
		case bytes.HasPrefix(text, []byte("##INFO=<ID="+cmKey+",")):
			h.hasCM = bytes.Contains(text, []byte("Type=Float"))
		case len(text) > 0 && !bytes.HasPrefix(text, []byte("##")):
			if h.samples, err = parseSamples(text); err != nil {
				return h, line.Errorf("%w", err)
			}
			return h, nil
		}
	}
}

// trimEnd drops the blanks that some programs leave after the last column.
func trimEnd(text []byte) []byte { return bytes.TrimRight(text, " \t\r\x00") }

func parseSamples(text []byte) ([]geno.Sample, error) {
	names, ok := bytes.CutPrefix(text, []byte(fixedColumns))
	switch {
	case string(text) == siteColumns || string(text) == siteColumns+"\tFORMAT":
		return nil, errors.New("names no samples, so the file lists sites but holds no genotypes")
	case !ok:
		return nil, fmt.Errorf("expected the tab-separated columns %s and samples, found %.40q", strings.Join(strings.Fields(fixedColumns), " "), text)
	case bytes.Count(names, tab) >= geno.MaxSamples:
		return nil, genofile.ErrTooManySamples
	}
	ids := strings.Split(string(names), "\t")
	if err := genofile.CheckSamples(ids); err != nil {
		return nil, err
	}
	samples := make([]geno.Sample, len(ids))
	for i, id := range ids {
		samples[i].ID = id
	}
	return samples, nil
}

func formatHeader(contigs, ids []string) ([]byte, error) {
	if err := genofile.CheckSamples(ids); err != nil {
		return nil, err
	}
	for _, id := range ids {
		if strings.ContainsAny(id, "\t\r\n\x00") || strings.HasSuffix(id, " ") {
			return nil, fmt.Errorf("a VCF file cannot hold the white space in the ID %.40q; rename it", id)
		}
	}
	out := []byte("##fileformat=VCFv4.2\n##source=gsim\n")
	for _, contig := range contigs {
		// Declaring a contig is optional, so a name that would break its line is left out.
		if name := genofile.Filled(geno.Locus{Chrom: contig}).Chrom; !genofile.HasSpace(name) && !strings.ContainsAny(name, `,<>"`) {
			out = fmt.Appendf(out, "##contig=<ID=%s>\n", name)
		}
	}
	out = append(out, `##INFO=<ID=`+cmKey+`,Number=1,Type=Float,Description="Genetic position in centimorgans">
##INFO=<ID=`+qtlFlag+`,Number=0,Type=Flag,Description="A QTL, which gsim hides from its fitters">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
`+fixedColumns...)
	return append(append(out, strings.Join(ids, "\t")...), '\n'), nil
}
