package hapmap

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"github.com/gsim/gsim/pkg/format/internal/genofile"
	"github.com/gsim/gsim/pkg/format/internal/lines"
	"github.com/gsim/gsim/pkg/geno"
)

// A call is held as the set of its alleles: a byte with a bit for each of these, and two flags.
const (
	alleleNames = "ACGT+-"
	dashBit     = 5
	missingBit  = 6
	missing     = 1 << missingBit
	invalid     = 1 << 7
)

// alphabet gives the set that a letter stands for, alone and within a pair.
type alphabet struct{ alone, paired [256]byte }

// A dash is a deletion at markers that list it as an allele, and elsewhere a missing call.
var withDeletions, withoutDeletions = newAlphabet(1 << dashBit), newAlphabet(missing)

func newAlphabet(dash byte) *alphabet {
	a := new(alphabet)
	for letter := range a.paired {
		a.paired[letter] = invalid
	}
	for bit, letter := range alleleNames {
		a.paired[letter] = 1 << bit
	}
	a.paired['N'], a.paired['-'] = missing, dash
	a.alone = a.paired
	for _, code := range []string{"RAG", "YCT", "SCG", "WAT", "KGT", "MAC", "0+-"} {
		a.alone[code[0]] = a.paired[code[1]] | a.paired[code[2]]
	}
	for letter := 'a'; letter <= 'z'; letter++ {
		a.alone[letter], a.paired[letter] = a.alone[letter-'a'+'A'], a.paired[letter-'a'+'A']
	}
	return a
}

// piece is what came of a chunk of lines.
type piece struct {
	loci                []geno.Locus
	calls               []geno.Calls
	anyHet              bool
	skipped, relabelled int
}

func (r *Reader) parseChunk(chunk lines.Chunk) (p piece, _ error) {
	sets := make([]byte, 64*geno.Words(len(r.samples)))
	for line := range chunk.Lines() {
		text, err := genofile.Trimmed(line)
		if err != nil {
			return p, err
		}
		if len(text) == 0 {
			continue
		}
		if line.Unended && r.endsInHalfAPair(text) {
			return p, line.Errorf("the last call has one letter where the one before has two; the file is cut short")
		}
		if err := r.parseRow(&p, text, sets); err != nil {
			return p, line.Errorf("%w", err)
		}
	}
	return p, nil
}

// endsInHalfAPair notices the one cut that leaves a line all its columns.
func (r *Reader) endsInHalfAPair(text []byte) bool {
	end := text[max(0, len(text)-5):]
	return len(r.samples) > 1 && len(end) == 5 && end[0] == r.separator && end[3] == r.separator && end[1] != 'N'
}

func (r *Reader) parseRow(p *piece, text, sets []byte) error {
	separator := []byte{r.separator}
	if got, want := bytes.Count(text, separator)+1, leadingColumns+len(r.samples); got != want {
		return fmt.Errorf("has %d columns where the header has %d; it may be cut short", got, want)
	}
	var fields [leadingColumns][]byte
	for k := range fields {
		fields[k], text, _ = bytes.Cut(text, separator)
		fields[k] = bytes.TrimSpace(fields[k])
	}
	pos, err := genofile.ParsePosition(fields[3])
	if err != nil {
		return err
	}
	listed, ok := parseAlleles(fields[1])
	if !ok {
		p.skipped++
		return nil
	}
	letters := withoutDeletions
	if slices.Contains(listed[:], 1<<dashBit) {
		letters = withDeletions
	}
	if err := r.parseCalls(sets[:len(r.samples)], text, letters); err != nil {
		return err
	}
	seen := allelesIn(sets)
	if bits.OnesCount8(seen) > 2 {
		p.skipped++
		return nil
	}
	alleles := reconcile(listed, seen)
	if listed[0] != 0 && alleles != listed {
		p.relabelled++
	}
	id := fields[0]
	if len(id) == 0 {
		id = []byte(genofile.Unknown)
	}
	p.loci = append(p.loci, genofile.NewLocus("", fields[2], id, pos, nameOf(alleles[0]), nameOf(alleles[1])))
	calls := pack(sets, alleles)
	p.calls, p.anyHet = append(p.calls, calls), p.anyHet || !slices.Equal(calls.Hap1, calls.Hap2)
	return nil
}

// parseAlleles reads a list such as A/G, in which an unknown allele is 0.
func parseAlleles(text []byte) (listed [2]byte, ok bool) {
	if len(text) == 0 || string(text) == "NA" {
		return listed, true
	}
	if len(text) != 1 && (len(text) != 3 || text[1] != '/') {
		return listed, false
	}
	first, second := withDeletions.paired[text[0]]&^missing, withDeletions.paired[text[len(text)-1]]&^missing
	return [2]byte{first, second &^ first}, (first|second)&invalid == 0
}

// parseCalls fills sets from text, which has as many cells.
func (r *Reader) parseCalls(sets, text []byte, letters *alphabet) error {
	// A separator where a letter should be is invalid, so cells of other widths cannot pass for these.
	all := byte(invalid)
	switch len(text) + 1 {
	case 3 * len(sets):
		all = 0
		for i := range sets {
			pair := text[3*i : 3*i+2]
			sets[i] = letters.paired[pair[0]] | letters.paired[pair[1]]
			all |= sets[i]
		}
	case 2 * len(sets):
		all = 0
		for i := range sets {
			sets[i] = letters.alone[text[2*i]]
			all |= sets[i]
		}
	}
	if all&invalid == 0 {
		return nil
	}
	for i := range sets {
		var cell []byte
		cell, text, _ = bytes.Cut(text, []byte{r.separator})
		switch cell = bytes.TrimSpace(cell); len(cell) {
		case 1:
			sets[i] = letters.alone[cell[0]]
		case 2:
			sets[i] = letters.paired[cell[0]] | letters.paired[cell[1]]
		default:
			sets[i] = invalid
		}
		if sets[i]&invalid != 0 {
			return fmt.Errorf("sample %.40q has the call %.40q, not a pair such as AG, an IUPAC letter, or N for missing", r.samples[i].ID, cell)
		}
	}
	return nil
}

// allelesIn joins the sets of the calls that are not missing, even by half.
func allelesIn(sets []byte) byte {
	var all uint64
	for ; len(sets) >= 8; sets = sets[8:] {
		word := binary.LittleEndian.Uint64(sets)
		all |= word &^ (word >> missingBit & genofile.EachByte * 0xff)
	}
	all |= all >> 32
	all |= all >> 16
	return byte(all | all>>8)
}

// reconcile puts the alleles that are seen but not listed in the places of those that are not seen, unknown ones first.
func reconcile(listed [2]byte, seen byte) [2]byte {
	order := [2]int{0, 1}
	if listed[0] != 0 && listed[1] == 0 {
		order = [2]int{1, 0}
	}
	for _, k := range order {
		if unlisted := seen &^ (listed[0] | listed[1]); unlisted != 0 && listed[k]&seen == 0 {
			listed[k] = unlisted & -unlisted
		}
	}
	return listed
}

func nameOf(allele byte) string {
	if allele == 0 {
		return genofile.Unknown
	}
	bit := bits.TrailingZeros8(allele)
	return alleleNames[bit : bit+1]
}

func pack(sets []byte, alleles [2]byte) geno.Calls {
	words := len(sets) / 64
	planes := make(geno.Bits, 2*words)
	calls, absent := geno.Calls{Hap1: planes[:words:words], Hap2: planes[words:]}, make(geno.Bits, words)
	// For an unknown allele this is the flag of invalid calls, of which there are none.
	ref, alt := uint(bits.TrailingZeros8(alleles[0]|invalid)), uint(bits.TrailingZeros8(alleles[1]|invalid))
	for w := range words {
		word := (*[64]byte)(sets[64*w:])
		calls.Hap1[w], absent[w] = genofile.Gather(word, alt), genofile.Gather(word, missingBit)
		calls.Hap2[w] = calls.Hap1[w] &^ genofile.Gather(word, ref)
	}
	calls.SetMissing(absent)
	return calls
}
