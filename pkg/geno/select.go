package geno

import (
	"github.com/gsim/gsim/pkg/internal/parallel"
)

// SelectSamples returns the given samples, in the given order.
func (m *Matrix) SelectSamples(samples []int) *Matrix {
	picked := &Matrix{Loci: m.Loci, Phased: m.Phased, Samples: make([]Sample, len(samples)), Calls: SelectCalls(m.Calls, len(m.Samples), samples)}
	for to, from := range samples {
		picked.Samples[to] = m.Samples[from]
	}
	return picked
}

// SelectCalls returns the calls of the given samples out of n, in the given order.
func SelectCalls(calls []Calls, n int, samples []int) []Calls {
	if isSpan(samples, n) {
		return calls
	}
	picked := NewCalls(len(calls), len(samples))
	parallel.Workers((len(calls)+PickerLoci-1)/PickerLoci, func() func(int) {
		picker := NewPicker(n, samples)
		return func(job int) {
			from, to := job*PickerLoci, min((job+1)*PickerLoci, len(calls))
			picker.PickTo(picked[from:to], calls[from:to])
			for j := from; j < to; j++ {
				if picked[j].Missing.Count() == 0 {
					picked[j].Missing = nil
				}
			}
		}
	})
	return picked
}

// PickerLoci is the most loci that a Picker takes at a time.
const PickerLoci = 256

// Picker takes samples out of a run of loci by transposing twice, in memory that it reuses.
type Picker struct {
	bySample, kept []Bits
}

// NewPicker prepares to take the given samples, which may repeat, out of n.
func NewPicker(n int, samples []int) *Picker {
	p := &Picker{bySample: make([]Bits, n), kept: make([]Bits, len(samples))}
	for to, row := range NewBits(len(samples), 3*PickerLoci) {
		if from := samples[to]; p.bySample[from] == nil {
			p.bySample[from] = row
		}
		p.kept[to] = p.bySample[samples[to]]
	}
	return p
}

// PickTo overwrites the first calls of dst with those of src. A locus gets a plane of missing calls if its source has one.
func (p *Picker) PickTo(dst, src []Calls) {
	var from, to []Bits
	for j, old := range src {
		fresh := &dst[j]
		from, to = append(from, old.Hap1, old.Hap2), append(to, fresh.Hap1, fresh.Hap2)
		if old.Missing == nil {
			fresh.Missing = nil
			continue
		}
		if fresh.Missing == nil {
			fresh.Missing = make(Bits, len(fresh.Hap1))
		}
		from, to = append(from, old.Missing), append(to, fresh.Missing)
	}
	TransposeTo(p.bySample, from)
	TransposeTo(to, p.kept)
}
