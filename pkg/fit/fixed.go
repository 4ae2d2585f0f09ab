package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
)

// MaxFixed is the most columns of fixed effects, counting each level of a factor.
const MaxFixed = 5000

// fixedColumn is a covariate, or the indicator of one level of a factor. A missing value is NaN.
type fixedColumn struct {
	name   string
	values []float64
}

func (st *study) readFixed() error {
	for _, name := range st.fixedColumns() {
		values, err := st.records.Numbers(name)
		level, levels := levelsOf(st.records.Texts(name))
		isFactor := containsFold(st.Factors, name) || err != nil && numericShare(levels) <= 0.5
		switch {
		case isFactor && len(st.fixed)+len(levels) > MaxFixed:
			return fmt.Errorf("%s has %d levels, and the limit is %d fixed effects; fit it with --random", name, len(levels), MaxFixed)
		case isFactor:
			st.fixed = append(st.fixed, indicators(name, level, levels)...)
		case err != nil:
			return fmt.Errorf("%w; if %s is a factor, give it to --factor", err, name)
		default:
			if err := st.checkCodes(st.records, name, values); err != nil {
				return err
			}
			if len(levels) > 2 && !slices.ContainsFunc(values, func(x float64) bool { return math.Mod(math.Abs(x), 1) > 0 }) {
				st.report.Notef("%s is fitted as a covariate; if its numbers are levels, use --factor %s", name, name)
			}
			st.fixed = append(st.fixed, fixedColumn{name, values})
		}
	}
	return nil
}

// levelsOf numbers the distinct texts in their natural order. A missing one is -1.
func levelsOf(texts []string) (level []int, levels []string) {
	levels = slices.DeleteFunc(slices.Compact(slices.SortedFunc(slices.Values(texts), geno.CompareNames)), func(s string) bool { return s == "" })
	level = slices.Repeat([]int{-1}, len(texts))
	for row, text := range texts {
		if k, found := slices.BinarySearchFunc(levels, text, geno.CompareNames); found {
			level[row] = k
		}
	}
	return level, levels
}

// indicators leaves out the first level, which the mean stands for.
func indicators(name string, level []int, levels []string) (columns []fixedColumn) {
	for k := 1; k < len(levels); k++ {
		values := make([]float64, len(level))
		for row, l := range level {
			if l == k {
				values[row] = 1
			} else if l < 0 {
				values[row] = math.NaN()
			}
		}
		columns = append(columns, fixedColumn{name + "=" + levels[k], values})
	}
	return columns
}

// design is the fixed effects of all records, in a basis that is orthonormal over the training ones.
// The rows of records whose fixed effects the training records cannot estimate are NaN.
type design struct {
	train   []int
	basis   [][]float64
	aliased []string
}

// design orthogonalises the columns in turn, dropping those that the earlier ones span.
func (st *study) design(train []int) design {
	n := len(st.y)
	d := design{train: train, basis: [][]float64{slices.Repeat([]float64{1 / math.Sqrt(float64(len(train)))}, n)}}
	trainBasis := [][]float64{frame.Take(d.basis[0], train)}
	var unknown []int
	for _, column := range st.fixed {
		rest := slices.Clone(column.values)
		own := frame.Take(rest, train)
		size := math.Sqrt(sumOfSquares(Adjust(own, trainBasis[:1])))
		// The second pass removes what rounding left of the first.
		for range 2 {
			for k, unit := range trainBasis {
				along := floats.Dot(unit, own)
				floats.AddScaled(own, -along, unit)
				floats.AddScaled(rest, -along, d.basis[k])
			}
		}
		tolerance := max(1e-7*size, 1e-12*floats.Norm(frame.Take(column.values, train), 2))
		if length := floats.Norm(own, 2); length > tolerance {
			floats.Scale(1/length, own)
			floats.Scale(1/length, rest)
			trainBasis, d.basis = append(trainBasis, own), append(d.basis, rest)
			continue
		}
		d.aliased = append(d.aliased, column.name)
		for row, x := range rest {
			if !(math.Abs(x) <= tolerance) {
				unknown = append(unknown, row)
			}
		}
	}
	for _, row := range unknown {
		d.basis[0][row] = math.NaN()
	}
	return d
}

// adjust returns every record's y less the fixed effects, as least squares estimates them from the training records.
func (d design) adjust(y []float64) []float64 {
	rest := slices.Clone(y)
	for _, unit := range d.basis {
		floats.AddScaled(rest, -floats.Dot(frame.Take(unit, d.train), frame.Take(rest, d.train)), unit)
	}
	return rest
}

// Adjust returns y less its projection on orthonormal columns, such as Training.Fixed.
func Adjust(y []float64, columns [][]float64) []float64 {
	rest := slices.Clone(y)
	for _, unit := range columns {
		floats.AddScaled(rest, -floats.Dot(unit, rest), unit)
	}
	return rest
}

func sumOfSquares(x []float64) float64 { return floats.Dot(x, x) }

func (d design) describeAliased() string {
	const shown = 8
	if len(d.aliased) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(d.aliased[:shown], ", "), len(d.aliased)-shown)
	}
	return strings.Join(d.aliased, ", ")
}
