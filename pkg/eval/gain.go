package eval

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/geno"
	"github.com/gsim/gsim/pkg/pheno"
)

// Gain describes each generation of a breeding scheme beside the oldest, as scores with the label generation.
// The criterion holds what the samples were selected on, and may be nil.
func Gain(scheme string, m *geno.Matrix, records *frame.Frame, criterion []float64) (*frame.Frame, error) {
	total, err := pheno.Means(records, pheno.TrueTotal, m.IDs(), []string{pheno.NoCode})
	if err != nil {
		return nil, err
	}
	breeding, err := pheno.Means(records, pheno.TrueAdditive, m.IDs(), []string{pheno.NoCode})
	if err != nil {
		return nil, err
	}
	if criterion == nil {
		criterion = frame.Nulls(len(total))
	}
	members := map[int][]int{}
	for _, i := range geno.OrderOfNames(m.IDs()) {
		members[m.Samples[i].Generation] = append(members[m.Samples[i].Generation], i)
	}
	var tables []*frame.Frame
	var baseMean, baseHeterozygosity float64
	markers := m.Markers()
	for k, generation := range slices.Sorted(maps.Keys(members)) {
		own := members[generation]
		mean, variance := metric(meanOf).over(total, total, own), metric(varianceOf).over(total, total, own)
		var observed, expected float64
		for _, tally := range markers.Tallies(own) {
			observed, expected = observed+tally.Heterozygosity(), expected+2*tally.Freq()*(1-tally.Freq())
		}
		if k == 0 {
			baseMean, baseHeterozygosity = mean.value, expected
		}
		mean.value -= baseMean
		scores := scoresFrame([]score{
			{scheme, "gain", mean},
			{scheme, "genetic_variance", variance},
			{scheme, "inbreeding", estimate{1 - observed/baseHeterozygosity, math.NaN(), len(own)}},
			{scheme, "accuracy", metric(correlation).over(criterion, breeding, own)},
		})
		tables = append(tables, frame.New(frame.Texts(pheno.Generation, slices.Repeat([]string{strconv.Itoa(generation)}, scores.Len()))).With(scores.Columns...))
	}
	return frame.Stack(tables...), nil
}

func meanOf(x, _ []float64) estimate {
	mean, sd := stat.MeanStdDev(x, nil)
	return estimate{mean, stat.StdErr(sd, float64(len(x))), len(x)}
}

func varianceOf(x, _ []float64) estimate {
	variance := stat.Variance(x, nil)
	return estimate{variance, variance * math.Sqrt(2/float64(len(x)-1)), len(x)}
}
