package simd

// SlabSize is the number of records that a Slab holds.
const SlabSize = 256

// Slab holds one marker's states, two bits each: record 16s+l is field s of word l.
// One shift then brings the next 16 records' states to the bottom of their lanes.
type Slab [16]uint32

// Place says where a record's state lies among a marker's slabs.
func Place(record int) (slab int, word, shift uint) {
	r := uint(record)
	return int(r / SlabSize), r % 16, r / 16 % 16 * 2
}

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
	if len(x) == 0 {
		return 0, 0
	}
	return active.dots(x, marker[:len(x)], values)
}

// Prefetch asks for some of a marker's slabs ahead of their use. It changes nothing but speed.
func Prefetch(marker []Slab, slabs []int) {
	if len(slabs) > 0 {
		active.prefetch(marker, slabs)
	}
}

// Step is the update of one marker's effect, ready but for the residual. With r the product of the
// marker's codes and the residual without its effect, the new effect is Gain·r + Noise if r² > Bar, and otherwise 0.
type Step struct {
	Codes            Values
	Squares, Overlap float32 // the codes' products with themselves, and with those of the marker before
	Bar, Gain, Noise float32
	Effect, Change   float32 // Change is the old effect less the new
}

// Follow takes the steps in turn, one for each of the consecutive markers, and keeps the residual x up to date.
//
// One pass over x both adds a change and takes the next product. It adds the change of the marker
// before last, so that no pass waits for the one before it; Overlap makes up for the lag exactly.
func Follow(x []Floats, markers []Slab, steps []Step) {
	if len(x) == 0 || len(steps) == 0 {
		return
	}
	active.follow(x, markers[:len(x)*len(steps)], steps)
	for j := max(len(steps)-2, 0); j < len(steps); j++ {
		Add(x, markers[j*len(x):], steps[j].change())
	}
}

func (s *Step) change() *Values {
	return &Values{s.Change * s.Codes[0], s.Change * s.Codes[1], s.Change * s.Codes[2], s.Change * s.Codes[3]}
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

func followGo(x []Floats, markers []Slab, steps []Step) {
	var last float32
	for j := range steps {
		step, change, behind := &steps[j], &Values{}, markers[max(j-2, 0)*len(x):]
		if j >= 2 {
			change = steps[j-2].change()
		}
		r := step.Squares*step.Effect + step.Overlap*last
		for b := range x {
			floats := &x[b]
			for l, word := range &markers[j*len(x)+b] {
				var part float32
				for i, old := l, behind[b][l]; i < SlabSize; i, word, old = i+16, word>>2, old>>2 {
					floats[i] += change[old&3]
					part += floats[i] * step.Codes[word&3]
				}
				r += part
			}
		}
		var effect float32
		if r*r > step.Bar {
			effect = step.Gain*r + step.Noise
		}
		last = step.Effect - effect
		step.Effect, step.Change = effect, last
	}
}
