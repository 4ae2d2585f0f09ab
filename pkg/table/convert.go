package table

import (
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"slices"
	"sync"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/progress"
)

// Conversion copies the genotypes of one input to a file, with a few blocks in memory at a time.
type Conversion struct {
	From, To string
	Options  Options
	// Step goes into the metadata.
	Step Step
	// Edit changes the blocks on their way. It is called for each pass over the input.
	Edit func(geno.Reader, progress.Reporter) geno.Reader
}

func (c Conversion) ending() string {
	_, ending, _ := formatOfOutput(c.To, Genotypes)
	return ending
}

// Streams says whether the files allow it. The header of a VCF lists the contigs and that of
// Arrow states the phase, so those two may take a second pass, which a pipe does not allow.
func (c Conversion) Streams() bool {
	from, err := os.Stat(c.From)
	to, absent := os.Stat(c.To)
	repeatable := c.From != "-" && err == nil && from.Mode().IsRegular() && (absent != nil || to.Mode().IsRegular())
	return c.ending() == ".bed" || repeatable && slices.Contains([]string{".arrow", ".feather", ".vcf", ".vcf.gz"}, c.ending())
}

// Run writes to the output, which the caller commits. It returns the input's other tables, and whether there were genotypes.
func (c Conversion) Run(output *Output) (others []*Table, written bool, err error) {
	c.Options.Report = once(c.Options.Report)
	var contigs []string
	phased := true
	if c.ending() == ".vcf" || c.ending() == ".vcf.gz" {
		if contigs, phased, err = c.survey(); err != nil {
			return nil, false, err
		}
	}
	write := func(t *Table) error {
		blocks := t.blocks
		t.contigs, t.blocks = contigs, geno.ReaderFunc(func() (*geno.Matrix, error) {
			block, err := blocks.Read()
			if err == nil {
				block.Phased = block.Phased && phased
			}
			return block, err
		})
		return output.Write(c.To, t)
	}
	if others, written, err = c.pass(write); errors.Is(err, ErrPhaseLost) {
		phased = false
		output.dropLast()
		return c.pass(write)
	}
	return others, written, err
}

func (c Conversion) survey() (contigs []string, phased bool, err error) {
	phased, seen := true, geno.Names{}
	c.Options.Report.OnNote = nil // the pass that writes says it all
	_, _, err = c.pass(func(t *Table) error {
		return geno.EachBlock(t.blocks, func(block *geno.Matrix) error {
			phased = phased && block.Phased
			for _, name := range block.Chromosomes() {
				if !seen[name] {
					contigs, seen[name] = append(contigs, name), true
				}
			}
			return nil
		})
	})
	return contigs, phased, err
}

func (c Conversion) pass(use func(*Table) error) (others []*Table, found bool, err error) {
	err = Scan(c.From, c.Options, func(t *Table) error {
		if t.Kind != Genotypes {
			others = append(others, t)
			return nil
		}
		if found {
			return fmt.Errorf("%s holds two tables of genotypes; to merge them, give each as a file", t.Source)
		}
		found = true
		blocks, stop := geno.ReadAhead(sourced{c.Edit(noteRepeats(t, c.Options.Report), c.Options.Report), t})
		defer stop()
		meta := Set{Genotypes: t}.Inherit(c.Step)
		meta.Trait = ""
		return use(&Table{Kind: Genotypes, Meta: meta, blocks: blocks})
	})
	return others, found, err
}

// noteRepeats reports a repeated marker ID. To bound its memory it compares hashes, and those of one stretch at a time.
func noteRepeats(t *Table, report progress.Reporter) geno.Reader {
	if report.OnNote == nil {
		return t.Blocks()
	}
	const stretch = 1 << 17
	blocks, seed, seen, noted := t.Blocks(), maphash.MakeSeed(), make(map[uint64]struct{}, stretch/2), false
	return geno.ReaderFunc(func() (*geno.Matrix, error) {
		block, err := blocks.Read()
		for j := 0; err == nil && !noted && j < len(block.Loci); j++ {
			if len(seen) == stretch {
				clear(seen)
			}
			before := len(seen)
			seen[maphash.String(seed, block.Loci[j].ID)] = struct{}{}
			if noted = len(seen) == before; noted {
				report.Notef("%s: some markers repeat an earlier ID, such as %q; all are kept", t.Source, block.Loci[j].ID)
			}
		}
		return block, err
	})
}

// once keeps a second pass from repeating the notes of the first.
func once(report progress.Reporter) progress.Reporter {
	var said sync.Map
	return progress.Reporter{OnTask: report.OnTask, OnNote: func(line string) {
		if _, repeated := said.LoadOrStore(line, true); !repeated {
			report.Notef("%s", line)
		}
	}}
}

// dropLast removes the regular file that was started last.
func (o *Output) dropLast() {
	o.mu.Lock()
	defer o.mu.Unlock()
	last := o.files[len(o.files)-1]
	o.files = o.files[:len(o.files)-1]
	last.file.Close()
	os.Remove(last.hidden)
}
