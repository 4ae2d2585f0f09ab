package geno

import (
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strings"

	"github.com/gsim/gsim/pkg/progress"
)

// Names is a set of names. A nil set was not given.
type Names map[string]bool

// Filter chooses samples and markers, in the order of its fields, which is PLINK's.
// It never drops a QTL. The zero value keeps everything.
type Filter struct {
	// Keep and Remove hold IDs, or a family and an ID with a space between them.
	Keep, Remove                Names
	Chromosomes, NotChromosomes Names
	Extract, Exclude            Names
	// SampleCallRate needs all the blocks at once; the other rules take one at a time.
	SampleCallRate float64
	CallRate, MAF  float64
}

// Apply returns the blocks that pass. At their end it reports what each rule dropped.
func (f Filter) Apply(r Reader, report progress.Reporter) Reader {
	if f.Keep != nil {
		r = keepSamples(r, f.Keep, true, "not on the list to keep", report)
	}
	if f.Remove != nil {
		r = keepSamples(r, f.Remove, false, "on the list to remove", report)
	}
	rule := func(given bool, why string, keep func(l *Locus, c Calls, n int) bool) {
		if given {
			r = keepMarkers(r, why, keep, report)
		}
	}
	rule(f.Chromosomes != nil, "on other chromosomes", func(l *Locus, _ Calls, _ int) bool { return f.Chromosomes[l.Chrom] })
	rule(f.NotChromosomes != nil, "on the excluded chromosomes", func(l *Locus, _ Calls, _ int) bool { return !f.NotChromosomes[l.Chrom] })
	rule(f.Extract != nil, "not on the list to extract", func(l *Locus, _ Calls, _ int) bool { return f.Extract[l.ID] })
	rule(f.Exclude != nil, "on the list to exclude", func(l *Locus, _ Calls, _ int) bool { return !f.Exclude[l.ID] })
	if f.SampleCallRate > 0 {
		r = keepCalledSamples(r, f.SampleCallRate, report)
	}
	rule(f.CallRate > 0, fmt.Sprint("with a call rate below ", f.CallRate), func(_ *Locus, c Calls, n int) bool {
		return float64(n-c.Missing.Count())/float64(n) >= f.CallRate
	})
	rule(f.MAF > 0, fmt.Sprint("with a minor allele frequency below ", f.MAF), func(_ *Locus, c Calls, n int) bool {
		t := c.Tally(n)
		t[0], t[2] = max(t[0], t[2]), min(t[0], t[2]) // 1 - Freq would round differently for the two alleles
		return t.Freq() >= f.MAF
	})
	return r
}

// ReaderFunc is a function that serves as a Reader.
type ReaderFunc func() (*Matrix, error)

// Read calls the function.
func (f ReaderFunc) Read() (*Matrix, error) { return f() }

func keepMarkers(r Reader, why string, keep func(*Locus, Calls, int) bool, report progress.Reporter) Reader {
	var markers, dropped int
	var example Locus
	return ReaderFunc(func() (*Matrix, error) {
		block, err := r.Read()
		if errors.Is(err, io.EOF) && markers > 0 {
			if dropped == markers {
				return nil, fmt.Errorf("no marker is left: all %d, such as %.40q on chromosome %.40q, are %s; loosen that filter", markers, example.ID, example.Chrom, why)
			}
			report.Notef("dropped %d of %d markers %s", dropped, markers, why)
		}
		if err != nil {
			return nil, err
		}
		var kept []int
		for j := range block.Loci {
			l := &block.Loci[j]
			if l.Role == Marker {
				if markers++; !keep(l, block.Calls[j], len(block.Samples)) {
					dropped, example = dropped+1, *l
					continue
				}
			}
			kept = append(kept, j)
		}
		return block.SelectLoci(kept), nil
	})
}

func keepSamples(r Reader, list Names, wanted bool, why string, report progress.Reporter) Reader {
	var kept []int
	return ReaderFunc(func() (*Matrix, error) {
		block, err := r.Read()
		if err != nil {
			return nil, err
		}
		if kept == nil {
			listed, unknown := list.find(block.Samples)
			if unknown != nil {
				report.Notef("%d of %d listed samples are not in the genotypes, such as %.40q", len(unknown), len(list), slices.Min(unknown))
			}
			if kept, err = chooseSamples(block.Samples, why, func(i int) bool { return listed[i] == wanted }, report); err != nil {
				return nil, err
			}
		}
		return block.SelectSamples(kept), nil
	})
}

// find marks the samples that the names stand for, and returns the names that stand for none.
func (names Names) find(samples []Sample) (listed []bool, unknown []string) {
	index := make(map[string]int, len(samples))
	for i, s := range samples {
		index[s.ID] = i
	}
	listed = make([]bool, len(samples))
	for name := range names {
		family, id, _ := strings.Cut(name, " ")
		i, found := index[name]
		if !found && id != "" {
			i, found = index[family+"_"+id]
		}
		if !found {
			i, found = index[id]
			found = found && (slices.Contains([]string{"", "0", family}, samples[i].Family) || family == "0" || family == id)
		}
		if found {
			listed[i] = true
		} else {
			unknown = append(unknown, name)
		}
	}
	return listed, unknown
}

func chooseSamples(samples []Sample, why string, keep func(i int) bool, report progress.Reporter) (kept []int, _ error) {
	for i := range samples {
		if keep(i) {
			kept = append(kept, i)
		}
	}
	if kept == nil {
		return nil, fmt.Errorf("no sample is left: all %d, such as %.40q, are %s; loosen that filter", len(samples), samples[0].ID, why)
	}
	report.Notef("dropped %d of %d samples %s", len(samples)-len(kept), len(samples), why)
	return kept, nil
}

func keepCalledSamples(r Reader, rate float64, report progress.Reporter) Reader {
	var rest Reader
	return ReaderFunc(func() (*Matrix, error) {
		if rest != nil {
			return rest.Read()
		}
		m, err := ReadAll(r)
		if err != nil {
			return nil, err
		}
		markers, missing := m.WithRole(Marker), make([]int, len(m.Samples))
		for _, j := range markers {
			for w, word := range m.Calls[j].Missing {
				for ; word != 0; word &= word - 1 {
					missing[64*w+bits.TrailingZeros64(word)]++
				}
			}
		}
		kept, err := chooseSamples(m.Samples, fmt.Sprint("with a call rate below ", rate), func(i int) bool {
			return float64(len(markers)-missing[i])/float64(len(markers)) >= rate
		}, report)
		if err != nil {
			return nil, err
		}
		rest = m.SelectSamples(kept).Blocks()
		return rest.Read()
	})
}
