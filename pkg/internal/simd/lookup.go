package simd

// StripWidth is the number of columns of a product that are summed side by side.
const StripWidth = 64

// Groups is the number of tables that one Lookup adds up.
const Groups = 8

// Strip is one row of StripWidth columns.
type Strip [StripWidth]float32

// Tables holds, for each group of markers, a row of partial sums for every combination of
// their genotypes. The spare rows keep equal indices out of one cache set.
type Tables [Groups][256 + 3]Strip

// Extend sets dst[e] = src[e] + code*column for each row of src. dst may be src.
func Extend(dst, src []Strip, column *Strip, code float32) {
	if len(src) > 0 {
		active.extend(dst[:len(src)], src, column, code)
	}
}

func extendGo(dst, src []Strip, column *Strip, code float32) {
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

// Lookup adds tables[g][index[g*stride+i]] to sums[i], for each group g in turn.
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
			sum[k] = sum[k] + a[k] + b[k] + c[k] + d[k] + e[k] + f[k] + g[k] + h[k]
		}
	}
}
