package pop

import (
	"cmp"
	"strconv"
	"sync/atomic"

	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/progress"
)

// Simulate breeds the design's population and returns its sample: animals in order of birth,
// loci in genome order, and Hap1 from the sire. The sample has no effect on the population.
func Simulate(d Design, seed uint64, report progress.Reporter) (*geno.Matrix, error) {
	if err := d.Validate(); err != nil {
		return nil, err
	}
	groups, err := d.groups()
	if err != nil {
		return nil, err
	}
	key := rng.New(seed, "pop")
	p := &population{
		Design:   d,
		ancestry: d.drawAncestry(key.With("ancestry").Rand()),
		herd:     d.drawHerd(key.With("herd").Rand()),
		sample:   d.draw(groups, key.With("sample")),
	}
	if p.herd.unreplaced > 0 {
		report.Notef("%d times a sire or dam was not replaced, because too few of its sex were born", p.herd.unreplaced)
	}
	loci := d.Markers.Count + d.QTL.Count
	m := &geno.Matrix{
		Samples: gather(p.herd.animals, p.sample), Phased: true,
		Loci: make([]geno.Locus, loci), Calls: geno.NewCalls(loci, len(p.sample)),
	}
	if err := p.simulate(d.chromosomes(m, key), report); err != nil {
		return nil, err
	}
	return m, nil
}

// population is what all chromosomes share. Given the pedigree they are independent,
// so each goes through all generations alone, while it is in the cache.
type population struct {
	Design
	ancestry ancestry
	herd     herd
	sample   []int // of the herd
}

// chromosome is one piece of work, with the rows of the result that it fills.
type chromosome struct {
	name     string
	lengthCM float64
	wanted   byRole[int]
	key      rng.Key
	loci     []geno.Locus
	calls    []geno.Calls
}

// chromosomes divides a matrix among the chromosomes that have loci.
func (d Design) chromosomes(m *geno.Matrix, key rng.Key) (all []chromosome) {
	lengths, from := d.Genome.lengths(), 0
	markers, qtl := d.Markers.allot(lengths, key.With("markers").Rand()), d.QTL.allot(lengths, key.With("qtl").Rand())
	for c, length := range lengths {
		if to := from + markers[c] + qtl[c]; to > from {
			all = append(all, chromosome{
				name: strconv.Itoa(c + 1), lengthCM: length, wanted: byRole[int]{geno.Marker: markers[c], geno.QTL: qtl[c]},
				key: key.With("chromosome").At(c), loci: m.Loci[from:to], calls: m.Calls[from:to],
			})
			from = to
		}
	}
	return all
}

// simulate fills the chromosomes, or returns the error of the first that fails.
func (p *population) simulate(chromosomes []chromosome, report progress.Reporter) error {
	task := report.Start("simulating", len(chromosomes)*(len(p.ancestry.generations)+1))
	defer task.Done()
	errs := make([]error, len(chromosomes))
	var failed atomic.Int64 // the number of a chromosome that failed, counted from 1
	parallel.Workers(len(chromosomes), func() func(int) {
		w := worker{population: p, task: task}
		return func(c int) {
			if earlier := failed.Load(); 0 < earlier && earlier <= int64(c) {
				return
			}
			if errs[c] = w.fill(chromosomes[c]); errs[c] != nil {
				failed.Store(int64(c) + 1)
			}
		}
	})
	return cmp.Or(errs...)
}
