package coded

import (
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/internal/memory"
	"github.com/gsim/gsim/pkg/internal/parallel"
	"github.com/gsim/gsim/pkg/internal/simd"
)

// ByState holds a strip for each count of a marker's allele.
type ByState [3]simd.Strip

// Indexed holds the genotypes of some individuals as a byte for each group of markers, in which
// form they multiply simd.StripWidth vectors at once, from either side.
type Indexed struct {
	n, stride int
	groups    []digits // a multiple of simd.Groups
	index     []uint8  // by group and individual
	partial   [pieces][]simd.Strip
}

// digits describes a group's byte: its first marker, and the number of states of each.
type digits struct {
	first  int
	states []int
}

// pieces is the number of partial sums, which is fixed so that the order of additions is.
const pieces = 16

// Index takes the given individuals, which may repeat, out of n.
func Index(calls []geno.Calls, n int, individuals []int) *Indexed {
	x := &Indexed{n: len(individuals), stride: 64 * (geno.Words(len(individuals)) | 1)}
	for j := 0; j < len(calls) || len(x.groups)%simd.Groups != 0; {
		g := digits{first: j}
		for size := 1; j < len(calls) && size*statesOf(calls[j]) <= mostEntries; j++ {
			g.states, size = append(g.states, statesOf(calls[j])), size*statesOf(calls[j])
		}
		x.groups = append(x.groups, g)
	}
	x.index = memory.Large[uint8](len(x.groups) * x.stride)
	const run = geno.PickerLoci / 5 // groups, of at most five markers
	parallel.Workers((len(x.groups)+run-1)/run, func() func(int) {
		picker, buffer := geno.NewPicker(n, individuals), geno.NewCalls(geno.PickerLoci, x.n)
		return func(job int) {
			groups := x.groups[job*run : min((job+1)*run, len(x.groups))]
			last, picked := groups[len(groups)-1], buffer
			picker.PickTo(picked, calls[groups[0].first:last.first+len(last.states)])
			for k, g := range groups {
				columns := make(group, len(g.states))
				for c := range columns {
					columns[c].Calls, picked = picked[0], picked[1:]
				}
				columns.index(x.index[(job*run+k)*x.stride:][:64*geno.Words(x.n)])
			}
		}
	})
	return x
}

var mostEntries = 256

// Multiply passes once over the markers. For each, it sums the rows of in by the individuals' genotypes, lets
// transform turn those sums into values, and adds to each row of out the value of its individual's genotype.
// Either may be nil, out is overwritten, and missing calls take no part. Different markers are transformed in parallel.
func (x *Indexed) Multiply(out, in []simd.Strip, transform func(marker int, values *ByState)) {
	batches := len(x.groups) / simd.Groups
	parallel.Workers(pieces, func() func(int) {
		tables, values := new(simd.Tables), new([8]ByState)
		return func(piece int) {
			if out != nil && x.partial[piece] == nil {
				x.partial[piece] = memory.Large[simd.Strip](x.n)
			}
			clear(x.partial[piece])
			for b := piece * batches / pieces; b < (piece+1)*batches/pieces; b++ {
				groups, index := x.groups[b*simd.Groups:][:simd.Groups], x.index[b*simd.Groups*x.stride:]
				for g, group := range groups {
					clear(tables[g][:group.entries()])
				}
				simd.Scatter(tables, in, index, x.stride)
				for g, group := range groups {
					if clear(values[:]); in != nil {
						group.marginalise(values[:], tables[g][:])
					}
					for c := range group.states {
						transform(group.first+c, &values[c])
					}
					if out != nil {
						group.tabulate(tables[g][:], values[:])
					}
				}
				simd.Lookup(x.partial[piece][:len(out)], tables, index, x.stride)
			}
		}
	})
	parallel.Ranges(len(out), 4096, func(from, to int) {
		clear(out[from:to])
		for _, sums := range &x.partial {
			for i := from; i < to; i++ {
				add(&out[i], &out[i], &sums[i])
			}
		}
	})
}

func (d digits) entries() int {
	entries := 1
	for _, states := range d.states {
		entries *= states
	}
	return entries
}

// marginalise sums a table by each marker's state, folding it over one digit after another.
func (d digits) marginalise(sums []ByState, table []simd.Strip) {
	size := d.entries()
	for c := len(d.states) - 1; c >= 0; c-- {
		size /= d.states[c]
		for state := range d.states[c] {
			for e := range size {
				entry := &table[state*size+e]
				if state != geno.Missing {
					add(&sums[c][state], &sums[c][state], entry)
				}
				if state > 0 {
					add(&table[e], &table[e], entry)
				}
			}
		}
	}
}

// tabulate fills a table with the sum of the markers' values in each combination of their states.
func (d digits) tabulate(table []simd.Strip, values []ByState) {
	size := 1
	table[0] = simd.Strip{}
	for c, states := range d.states {
		if states > geno.Missing {
			copy(table[geno.Missing*size:], table[:size])
		}
		for state := 2; state >= 0; state-- {
			for e := range size {
				add(&table[state*size+e], &table[e], &values[c][state])
			}
		}
		size *= states
	}
}

func add(sum, a, b *simd.Strip) {
	for k := 0; k < len(sum)-3; k += 4 {
		sum[k], sum[k+1], sum[k+2], sum[k+3] = a[k]+b[k], a[k+1]+b[k+1], a[k+2]+b[k+2], a[k+3]+b[k+3]
	}
}
