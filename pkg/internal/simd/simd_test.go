package simd

import (
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// eachSet runs a test with each instruction set active in turn.
func eachSet(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	t.Helper()
	defer func(chosen kernels) { active = chosen }(active)
	for _, active = range available {
		t.Run(active.name, func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

func randomize(random *rand.Rand, strips []Strip) []Strip {
	for i := range strips {
		for k := range strips[i] {
			strips[i][k] = float32(random.NormFloat64())
		}
	}
	return strips
}

func TestMismatches(t *testing.T) {
	eachSet(t, func(t *testing.T, random *rand.Rand) {
		for _, words := range []int{0, 1, 7, 15, 16, 33} {
			rows, cols := make([]AlleleWord, words), make([]AlleleWord, words)
			for w := range words {
				for plane := range 2 {
					// The first row and column differ everywhere, which gives the largest count.
					cols[w][plane][0] = math.MaxUint64
					for i := 1; i < Block; i++ {
						rows[w][plane][i], cols[w][plane][i] = random.Uint64(), random.Uint64()
					}
				}
			}
			got := [3]MismatchTile{1: {{5}}}
			want := got
			Mismatches(&got[1], rows, cols)
			mismatchesGo(&want[1], rows, cols)
			if got != want || got[1][0][0] != uint64(5+128*words) {
				t.Errorf("%d words: the counts differ", words)
			}
		}
	})
}

func TestTabulate(t *testing.T) {
	eachSet(t, func(t *testing.T, random *rand.Rand) {
		for states := 3; states <= 4; states++ {
			values, calls := make([][4]float32, Groups*GroupSize(states)), make([]uint32, Groups*GroupSize(states))
			for j := range values {
				values[j], calls[j] = [4]float32(randomize(random, make([]Strip, 1))[0][:]), random.Uint32()
			}
			got, want := new(Tables), new(Tables)
			Tabulate(got, values, calls, states)
			tabulateGo(states)(want, values, calls)
			if *got != *want {
				t.Errorf("%d states: the tables differ", states)
			}
		}
	})
}

func TestLookup(t *testing.T) {
	eachSet(t, func(t *testing.T, random *rand.Rand) {
		tables := new(Tables)
		for g := range tables {
			randomize(random, tables[g][:])
		}
		for _, rows := range []int{0, 1, 7, 8, 9, 203} {
			stride := rows + 3
			index := make([]uint8, Groups*stride)
			for e := range index {
				index[e] = uint8(random.Uint32())
			}
			got := randomize(random, make([]Strip, rows+2))
			want := slices.Clone(got)
			Lookup(got[1:][:rows], tables, index, stride)
			lookupGo(want[1:][:rows], tables, index, stride)
			if !slices.Equal(got, want) {
				t.Errorf("%d rows: the sums or their neighbours differ", rows)
			}
		}
	})
}

func TestScatter(t *testing.T) {
	eachSet(t, func(t *testing.T, random *rand.Rand) {
		for _, count := range []int{0, 1, 7, 8, 9, 203} {
			stride := count + 3
			index := make([]uint8, Groups*stride)
			for e := range index {
				index[e] = uint8(random.Uint32()) & 0xc3 // so that neighbours often share an entry
			}
			rows, got, want := randomize(random, make([]Strip, count)), new(Tables), new(Tables)
			Scatter(got, rows, index, stride)
			scatterGo(want, rows, index, stride)
			if *got != *want || count > 0 && *got == (Tables{}) {
				t.Errorf("%d rows: the tables differ", count)
			}
		}
	})
}

func TestMulTile(t *testing.T) {
	eachSet(t, func(t *testing.T, random *rand.Rand) {
		for _, depth := range []int{0, 1, 23, 72, 73, 151} {
			// Small whole numbers make every order of summing exact.
			rows := make([]TileRow, 2*depth+TileSize)
			for k := range rows {
				for j := range rows[k] {
					rows[k][j] = float64(random.IntN(201) - 100)
				}
			}
			a, b := rows[:depth], rows[depth:2*depth]
			got := [3]Tile{1: Tile(rows[2*depth:])}
			want := got
			MulTile(&got[1], a, b, -0.5)
			mulTileGo(&want[1], a, b, -0.5)
			if got != want {
				t.Errorf("depth %d: the tiles or their neighbours differ", depth)
			}
		}
	})
}

func TestShortOperandsNeverReachAssembly(t *testing.T) {
	for name, call := range map[string]func(){
		"Mismatches": func() { Mismatches(new(MismatchTile), make([]AlleleWord, 2), make([]AlleleWord, 1)) },
		"Tabulate":   func() { Tabulate(new(Tables), make([][4]float32, 4*Groups), make([]uint32, 4*Groups-1), 3) },
		"Lookup":     func() { Lookup(make([]Strip, 4), new(Tables), make([]uint8, 4*Groups-1), 4) },
		"Scatter":    func() { Scatter(new(Tables), make([]Strip, 4), make([]uint8, 4*Groups-1), 4) },
		"MulTile":    func() { MulTile(new(Tile), make([]TileRow, 2), make([]TileRow, 1), 1) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("a short operand was accepted")
				}
			}()
			call()
		})
	}
}

func BenchmarkLookup(b *testing.B) {
	const rows = 2000
	sums, tables, index := make([]Strip, rows), new(Tables), make([]uint8, Groups*rows)
	random := rand.New(rand.NewPCG(1, 2))
	for g := range tables {
		randomize(random, tables[g][:])
	}
	for e := range index {
		index[e] = uint8(random.IntN(64))
	}
	for b.Loop() {
		Lookup(sums, tables, index, rows)
	}
}

func TestZip(t *testing.T) {
	eachSet(t, func(t *testing.T, random *rand.Rand) {
		for _, words := range []int{0, 1, 3, 4, 5, 8, 31} {
			zipped := make([]byte, words*ZippedBytes)
			for i := range zipped {
				zipped[i] = byte(random.Uint32())
			}
			planes := [2][]uint64{make([]uint64, words), make([]uint64, words)}
			Unzip(planes[0], planes[1], zipped)
			for bit := range 8 * len(zipped) {
				if i := bit / 2; byte(planes[bit%2][i/64]>>(i%64))&1 != zipped[bit/8]>>(bit%8)&1 {
					t.Fatalf("%d words: bit %d is misplaced", words, bit)
				}
			}
			again := make([]byte, len(zipped)+1)
			if Zip(planes[0], planes[1], again); !slices.Equal(again, append(zipped, 0)) {
				t.Errorf("%d words: Zip does not undo Unzip", words)
			}
		}
	})
}

func TestPackCells(t *testing.T) {
	eachSet(t, func(t *testing.T, random *rand.Rand) {
		allowed := [CellSize]string{"01.", "|/", "01.", "\t"}
		var cells Cells
		var want [4]uint64
		for at := range cells {
			cells[at] = allowed[at%CellSize][random.IntN(len(allowed[at%CellSize]))]
		}
		for i := range 64 {
			cell := cells[i*CellSize:]
			for k, marked := range []bool{cell[0] == '1', cell[2] == '1', cell[0] == '.' || cell[2] == '.', cell[1] == '/'} {
				if marked {
					want[k] |= 1 << i
				}
			}
		}
		if first, second, dots, slashes, ok := PackCells(&cells); !ok || [4]uint64{first, second, dots, slashes} != want {
			t.Errorf("got %x %x %x %x %v, want %x", first, second, dots, slashes, ok, want)
		}
		for at := range cells {
			changed := cells
			for symbol := range 256 {
				changed[at] = byte(symbol)
				if _, _, _, _, ok := PackCells(&changed); ok != slices.Contains([]byte(allowed[at%CellSize]), byte(symbol)) {
					t.Fatalf("with %q at %d, ok is %v", changed[at], at, ok)
				}
			}
		}
	})
}

// When avo runs out of registers it takes those of AVX-512, which would pass every other test on a CPU that has them.
func TestAVX2KernelsKeepToTheirRegisters(t *testing.T) {
	assembly, err := os.ReadFile("kernels_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	beyond := regexp.MustCompile(`\b([XY](1[6-9]|[23]\d)|[ZK]\d+)\b`)
	for kernel := range strings.SplitSeq(string(assembly), "\nTEXT ") {
		if name, body, _ := strings.Cut(kernel, "("); !strings.HasSuffix(name, "AVX512") && beyond.MatchString(body) {
			t.Errorf("%s uses %s", name, beyond.FindString(body))
		}
	}
}
