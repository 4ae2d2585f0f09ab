package simd

// SlabSize is the number of records that a Slab holds.
const SlabSize = 256

// Slab holds one marker's states, two bits each: record 16s+l is field s of word l.
// One shift then brings the next 16 records' states to the bottom of their lanes.
type Slab [16]uint32

// Floats holds a number for each record of a Slab.
type Floats [SlabSize]float32

// Values gives a number to each of a marker's four states.
type Values [4]float32

// Add sets x[i] += values[state of i].
func Add(x []Floats, marker []Slab, values *Values) {
	if len(x) > 0 {
		active.add(x, marker[:len(x)], values)
	}
}

// Dots returns the sums of x[i] * values[state of i], for two sets of values.
func Dots(x []Floats, marker []Slab, values *[2]Values) (first, second float32) {
	return active.dots(x[:max(1, len(x))], marker[:len(x)], values)
}

// AddDot is Add for one marker, with its values times a factor, then the first sum of Dots for the next, in one pass over x.
func AddDot(x []Floats, marker []Slab, values *Values, factor float32, next []Slab, nextValues *Values) float32 {
	return active.addDot(x[:max(1, len(x))], marker[:len(x)], values, factor, next[:len(x)], nextValues)
}

func addGo(x []Floats, marker []Slab, values *Values) {
	for b := range x {
		floats := &x[b]
		for l, word := range &marker[b] {
			for i := l; i < SlabSize; i, word = i+16, word>>2 {
				floats[i] += values[word&3]
			}
		}
	}
}

func dotsGo(x []Floats, marker []Slab, values *[2]Values) (first, second float32) {
	for b := range x {
		floats := &x[b]
		for l, word := range &marker[b] {
			var one, two float32
			for i := l; i < SlabSize; i, word = i+16, word>>2 {
				one, two = one+floats[i]*values[0][word&3], two+floats[i]*values[1][word&3]
			}
			first, second = first+one, second+two
		}
	}
	return first, second
}

func addDotGo(x []Floats, marker []Slab, values *Values, factor float32, next []Slab, nextValues *Values) (sum float32) {
	values = &Values{factor * values[0], factor * values[1], factor * values[2], factor * values[3]}
	for b := range x {
		floats := &x[b]
		for l, word := range &marker[b] {
			var part float32
			for i, nextWord := l, next[b][l]; i < SlabSize; i, word, nextWord = i+16, word>>2, nextWord>>2 {
				floats[i] += values[word&3]
				part += floats[i] * nextValues[nextWord&3]
			}
			sum += part
		}
	}
	return sum
}
