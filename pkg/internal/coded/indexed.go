package coded

import (
	"slices"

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
	groups    []run   // a multiple of simd.Groups
	index     []uint8 // by group and individual
	partial   [pieces][]simd.Strip
}

// run is the markers of one group.
type run struct {
	from, to int
	digits   []uint8
}

func (r run) entries() int { return len(r.digits) / simd.Groups }

// pieces is the number of partial sums, which is fixed so that the order of additions is.
const pieces = 16

// Index takes the given individuals, which may repeat, out of n.
func Index(calls []geno.Calls, n int, individuals []int) *Indexed {
	x := &Indexed{n: len(individuals), stride: 64 * (geno.Words(len(individuals)) | 1), groups: cut(calls, len(individuals))}
	x.index = memory.Large[uint8](len(x.groups) * x.stride)
	const batch = geno.PickerLoci / 5 // groups, of at most five markers
	parallel.Workers((len(x.groups)+batch-1)/batch, func() func(int) {
		picker, picked := geno.NewPicker(n, individuals), geno.NewCalls(geno.PickerLoci, x.n)
		var columns group
		return func(job int) {
			groups := x.groups[job*batch : min((job+1)*batch, len(x.groups))]
			first := groups[0].from
			picker.PickTo(picked, calls[first:groups[len(groups)-1].to])
			for k, g := range groups {
				columns = columns[:0]
				for _, own := range picked[g.from-first : g.to-first] {
					columns = append(columns, Column{Calls: own})
				}
				columns.index(x.index[(job*batch+k)*x.stride:][:64*geno.Words(x.n)])
			}
		}
	})
	return x
}

// N is the number of individuals.
func (x *Indexed) N() int { return x.n }

// cut groups the markers. Larger tables save look-ups, but take longer to fill than few individuals repay.
func cut(calls []geno.Calls, n int) (groups []run) {
	most, known := min(max(n/16, 81), 256), map[[5]int][]uint8{}
	for j := 0; j < len(calls) || len(groups)%simd.Groups != 0; {
		from, states := j, [5]int{}
		for entries := 1; j < len(calls) && entries*statesOf(calls[j]) <= most; j++ {
			states[j-from], entries = statesOf(calls[j]), entries*statesOf(calls[j])
		}
		if known[states] == nil {
			known[states] = digits(states[:j-from])
		}
		groups = append(groups, run{from, j, known[states]})
	}
	return groups
}

// Multiply passes once over the markers. For each, it sums the rows of in by the individuals' genotypes, lets
// transform turn those sums into values, and adds to each row of out the value of its individual's genotype.
// Either may be nil, out is overwritten, and missing calls take no part. Different markers are transformed in parallel.
func (x *Indexed) Multiply(out, in []simd.Strip, transform func(marker int, values *ByState)) {
	batches := len(x.groups) / simd.Groups
	parallel.Workers(pieces, func() func(int) {
		byGroup, byMarker := new(simd.Tables), new(simd.Tables)
		return func(piece int) {
			if out != nil && x.partial[piece] == nil {
				x.partial[piece] = memory.Large[simd.Strip](x.n)
			}
			clear(x.partial[piece])
			for b := piece * batches / pieces; b < (piece+1)*batches/pieces; b++ {
				groups, index := x.groups[b*simd.Groups:][:simd.Groups], x.index[b*simd.Groups*x.stride:]
				for g, group := range groups {
					clear(byGroup[g][:group.entries()])
				}
				simd.Scatter(byGroup, in, index, x.stride)
				for g, group := range groups {
					group.transform(byGroup[g][:group.entries()], byMarker, in != nil, out != nil, transform)
				}
				simd.Lookup(x.partial[piece][:len(out)], byGroup, index, x.stride)
			}
		}
	})
	parallel.Ranges(len(out), 4096, func(from, to int) {
		clear(out[from:to])
		for _, sums := range &x.partial {
			for i := from; i < to; i++ {
				for k, sum := range &sums[i] {
					out[i][k] += sum
				}
			}
		}
	})
}

// transform replaces a group's table of sums by its table of values, skipping either half if it is of no use.
func (r run) transform(table []simd.Strip, byMarker *simd.Tables, sums, values bool, transform func(int, *ByState)) {
	for c := range byMarker {
		clear(byMarker[c][:geno.Missing+1])
	}
	if sums {
		simd.Scatter(byMarker, table, r.digits, len(table))
		clear(table)
	}
	for c := range byMarker {
		if byMarker[c][geno.Missing] = (simd.Strip{}); r.from+c < r.to {
			transform(r.from+c, (*ByState)(byMarker[c][:]))
		}
	}
	if values {
		simd.Lookup(table, byMarker, r.digits, len(table))
	}
}

// digits returns the state of each marker in each entry of a group's table, as an index for the kernels. Scattering the table by it
// sums the entries by marker and state, and looking up by it does the reverse. The digits past the group's markers are missing.
func digits(states []int) []uint8 {
	entries := 1
	for _, count := range states {
		entries *= count
	}
	index := slices.Repeat([]uint8{geno.Missing}, simd.Groups*entries)
	for e := range entries {
		for c, rest := 0, e; c < len(states); c, rest = c+1, rest/states[c] {
			index[c*entries+e] = uint8(rest % states[c])
		}
	}
	return index
}
