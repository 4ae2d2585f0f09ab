package fit

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/pheno"
	"github.com/gsim/gsim/pkg/progress"
)

// Model is all that it takes to score new individuals, in a form that is the same for every method.
type Model struct {
	About About
	// Markers has the columns id, chrom, pos, ref, alt and freq, the frequency of alt that missing calls
	// are filled with, and whatever else the method keeps for each marker.
	Markers *frame.Frame
	State   State
}

// About says what kind of model it is, and of what.
type About struct {
	Family string `json:"family"` // picks the Loader
	Name   string `json:"name"`   // of the run
	// Checksum is the CRC-32 of State, which is too opaque for damage to show otherwise.
	Checksum uint32 `json:"checksum"`
	// A threshold model also has its classes, and the liability of an individual with a prediction of zero.
	Classes    []string  `json:"classes,omitempty"`
	Thresholds []float64 `json:"thresholds,omitempty"`
	Mean       float64   `json:"mean,omitempty"`
	PEV        float64   `json:"pev,omitempty"`
}

// NewModel starts a model of the given markers.
func NewModel(family string, loci []geno.Locus, freq []float64) *Model {
	return &Model{About: About{Family: family}, Markers: LociFrame(loci).With(frame.Reals("freq", freq))}
}

// Scorer predicts n individuals from their calls at a model's markers.
type Scorer func(calls []geno.Calls, n int) *Estimates

// Loader checks a model of one family, and makes it ready.
type Loader func(*Model) (Scorer, error)

// ErrDamagedModel is a Loader's answer to a model whose parts do not fit together.
var ErrDamagedModel = errors.New("the model is damaged or was edited; fit it again")

// Numbers returns one of the markers' columns, which must be complete.
func (m *Model) Numbers(column string) ([]float64, error) {
	values, err := m.Markers.Numbers(column)
	if err != nil || floats.HasNaN(values) {
		return nil, ErrDamagedModel
	}
	return values, nil
}

// State is what a model keeps that is not a marker's: arrays of little-endian numbers, each after its length as a uint64.
type State []byte

// Number is a type that State can hold.
type Number interface {
	uint8 | int32 | uint64 | float32 | float64
}

// Put appends an array.
func Put[T Number](s *State, values []T) {
	*s, _ = binary.Append(binary.LittleEndian.AppendUint64(*s, uint64(len(values))), binary.LittleEndian, values)
}

// Get takes the next array. It returns nil if there is none.
func Get[T Number](s *State) []T {
	if len(*s) < 8 {
		return nil
	}
	length, rest := binary.LittleEndian.Uint64(*s), (*s)[8:]
	if length > uint64(len(rest)/binary.Size(T(0))) {
		return nil
	}
	values := make([]T, length)
	used, _ := binary.Decode(rest, binary.LittleEndian, values)
	*s = rest[used:]
	return values
}

// Predict scores genotypes with a saved model, after aligning them to its markers.
func Predict(m *Model, load Loader, genotypes *geno.Matrix, report progress.Reporter) (*frame.Frame, error) {
	if a := m.About; a.Checksum != crc32.ChecksumIEEE(m.State) || a.PEV < 0 || a.Classes != nil && len(a.Classes) != len(a.Thresholds)+1 {
		return nil, ErrDamagedModel
	}
	score, err := load(m)
	if err != nil {
		return nil, err
	}
	calls, err := m.align(genotypes, report)
	if err != nil {
		return nil, err
	}
	ids := genotypes.IDs()
	n := len(ids)
	e := score(calls, n)
	table := e.table(Settings{Name: m.About.Name}, ids, slices.Repeat([]string{string(pheno.Candidate)}, n), frame.Nulls(n), frame.Nulls(n))
	if m.About.Classes != nil {
		means := frame.Map(e.total(), func(total float64) float64 { return m.About.Mean + total })
		table = table.With(classColumns(m.About.Classes, m.About.Thresholds, means, slices.Repeat([]float64{m.About.PEV}, n))...)
	}
	return table.Take(geno.OrderOfNames(ids)), nil
}
