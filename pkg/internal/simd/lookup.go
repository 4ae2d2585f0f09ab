package simd

// StripWidth is the number of columns of a product that are summed side by side: one cache line.
const StripWidth = 16

// Groups is the number of tables that one Lookup adds up. Together they fit in the first-level cache.
const Groups = 8

// Strip is one row of StripWidth columns.
type Strip [StripWidth]float32

// Tables holds, for each group of markers, a row of partial sums for every combination of
// their genotypes. Any byte is a safe index, and the spare rows spread tables of 81 evenly over the cache's sets.
type Tables [Groups][256 + 17]Strip

// GroupSize is the number of markers in a group, for markers of 3 or 4 states: 81 or 64 combinations.
func GroupSize(states int) int { return 7 - states }

// Tabulate fills the tables from Groups groups of markers of 3 or 4 states. Marker j has the value
// values[j][s] in state s, and calls[j] holds a strip's states, two bits each. A combination's row is the sum,
// over the group, of its value times the strip's values. A group's first marker is the lowest digit.
func Tabulate(tables *Tables, values [][4]float32, calls []uint32, states int) {
	markers := Groups * GroupSize(states)
	active.tabulate[states-3](tables, values[:markers], calls[:markers])
}

type tabulator func(tables *Tables, values [][4]float32, calls []uint32)

func tabulateGo(states int) tabulator {
	size := GroupSize(states)
	return func(tables *Tables, values [][4]float32, calls []uint32) {
		for g := range tables {
			table, filled := tables[g][:], 1
			table[0] = Strip{}
			for j := g * size; j < (g+1)*size; j++ {
				var column Strip
				for k := range column {
					column[k] = values[j][calls[j]>>(2*k)&3]
				}
				for state := states - 1; state >= 0; state-- {
					Extend(table[state*filled:], table[:filled], &column, values[j][state])
				}
				filled *= states
			}
		}
	}
}

// Extend sets dst[e] = src[e] + code*column for each row of src. dst may be src.
func Extend(dst, src []Strip, column *Strip, code float32) {
	var term Strip
	for k, value := range column {
		term[k] = code * value
	}
	for e := range src {
		from, to := &src[e], &dst[e]
		for k := range term {
			to[k] = from[k] + term[k]
		}
	}
}

// Lookup adds to sums[i] the total of tables[g][index[g*stride+i]] over the groups g.
func Lookup(sums []Strip, tables *Tables, index []uint8, stride int) {
	if len(sums) > 0 {
		active.lookup(sums, tables, index[:(Groups-1)*stride+len(sums)], stride)
	}
}

func lookupGo(sums []Strip, tables *Tables, index []uint8, stride int) {
	for i := range sums {
		sum := &sums[i]
		row := func(g int) *Strip { return &tables[g][index[g*stride+i]] }
		a, b, c, d, e, f, g, h := row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)
		for k := range sum {
			sum[k] += a[k] + b[k] + c[k] + d[k] + e[k] + f[k] + g[k] + h[k]
		}
	}
}

// Scatter is the transpose of Lookup: it adds rows[i] to tables[g][index[g*stride+i]] for each group g.
func Scatter(tables *Tables, rows []Strip, index []uint8, stride int) {
	if len(rows) > 0 {
		active.scatter(tables, rows, index[:(Groups-1)*stride+len(rows)], stride)
	}
}

func scatterGo(tables *Tables, rows []Strip, index []uint8, stride int) {
	for i := range rows {
		for g := range tables {
			sum := &tables[g][index[g*stride+i]]
			for k, value := range &rows[i] {
				sum[k] += value
			}
		}
	}
}
