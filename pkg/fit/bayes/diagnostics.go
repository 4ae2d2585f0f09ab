package bayes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/stat"

	"github.com/gsim/gsim/pkg/fit"
	"github.com/gsim/gsim/pkg/progress"
)

// A run is too short if a quantity has fewer effective samples, or a larger R-hat, than these.
const (
	leastESS = 50
	mostRHat = 1.1
)

// variances summarises each trace, the additive variance first, and says how well the worst of them mixed.
func variances(d *data, chains []*posterior, report progress.Reporter) (list []fit.Variance) {
	names := []string{fit.Additive, fit.Dominance, fit.Residual, fit.H2, fit.D2}
	for k := 2; k < d.Classes; k++ {
		names = append(names, thresholdName(k))
	}
	ess, rHat := math.Inf(1), 0.0
	for _, name := range names {
		var traces [][]float64
		for _, chain := range chains {
			traces = append(traces, chain.traces[name])
		}
		if traces[0] == nil {
			continue
		}
		v := fit.Variance{Component: name}
		v.Estimate, v.SE = stat.MeanStdDev(slices.Concat(traces...), nil)
		if v.SE > 0 {
			v.ESS, v.RHat = diagnose(traces)
			ess, rHat = min(ess, v.ESS), max(rHat, v.RHat)
		}
		list = append(list, v)
	}
	report.Notef("effective sample size at least %.0f, R-hat at most %.3f", ess, rHat)
	if ess < leastESS || rHat > mostRHat {
		report.Notef("the chain is too short to trust its variances, which need an effective sample size of %d and an R-hat under %g; raise --iterations", leastESS, mostRHat)
	}
	return list
}

// diagnose returns the effective sample size and R-hat of equally long traces, each split
// in half so that drift within a chain counts too (Gelman et al. 2013, chapter 11).
func diagnose(traces [][]float64) (ess, rHat float64) {
	n := len(traces[0]) / 2
	var means []float64
	covariance := make([]float64, n) // by lag, averaged over the halves
	for _, trace := range traces {
		for _, half := range [][]float64{trace[:n], trace[len(trace)-n:]} {
			means = append(means, stat.Mean(half, nil))
			for lag, value := range autocovariance(half) {
				covariance[lag] += value / float64(2*len(traces))
			}
		}
	}
	within := covariance[0] * float64(n) / float64(n-1)
	pooled := covariance[0] + stat.Variance(means, nil)
	correlation := func(lag int) float64 { return 1 - (covariance[0]-covariance[lag])/pooled }
	// Geyer's sum over pairs of lags, while they are positive and falling.
	time, previous := -1.0, math.Inf(1)
	for lag := 0; lag+1 < n; lag += 2 {
		if previous = min(previous, correlation(lag)+correlation(lag+1)); previous <= 0 {
			break
		}
		time += 2 * previous
	}
	return float64(n*len(means)) / max(time, 1), math.Sqrt(pooled / within)
}

func autocovariance(x []float64) []float64 {
	size := 1
	for size < 2*len(x) {
		size *= 2
	}
	mean, padded := stat.Mean(x, nil), make([]float64, size)
	for i, value := range x {
		padded[i] = (value - mean) / math.Sqrt(float64(size*len(x)))
	}
	fft := fourier.NewFFT(size)
	spectrum := fft.Coefficients(nil, padded)
	for k, z := range spectrum {
		spectrum[k] = complex(real(z)*real(z)+imag(z)*imag(z), 0)
	}
	return fft.Sequence(padded, spectrum)[:len(x)]
}
