package bayes

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/gsim/gsim/pkg/internal/fastmath"
)

// In a threshold model y is a liability with residual variance 1, of which only the class is seen.
// The first threshold stays where it starts, since the mean is free.

func (c *chain) startThresholds() {
	c.thresholds = c.StartingThresholds()
	c.variance, c.y, c.wide = 1, make([]float64, c.n), make([]float64, c.n)
	c.drawLiabilities()
}

func (c *chain) drawLiabilities() {
	for i, class := range c.Y {
		mean := c.y[i] - c.wide[i]
		c.wide[i] = truncatedNormal(c.random, c.thresholds[int(class)]-mean, c.thresholds[int(class)+1]-mean)
		c.y[i] = mean + c.wide[i]
	}
}

// truncatedNormal draws a standard normal between two bounds, by rejection from whichever proposal wastes little.
func truncatedNormal(random *rand.Rand, low, high float64) float64 {
	if -high > low {
		return -truncatedNormal(random, -high, -low)
	}
	nearest := max(low, 0)
	switch {
	case high*high-nearest*nearest < 3:
		for {
			if z := low + (high-low)*random.Float64(); 2*random.ExpFloat64() > z*z-nearest*nearest {
				return z
			}
		}
	case low > 0.4:
		rate := (low + math.Sqrt(low*low+4)) / 2 // Robert 1995
		for {
			if z := low + random.ExpFloat64()/rate; z < high && 2*random.ExpFloat64() > fastmath.Square(z-rate) {
				return z
			}
		}
	}
	for {
		z := random.NormFloat64()
		if low >= 0 {
			z = math.Abs(z)
		}
		if low < z && z < high {
			return z
		}
	}
}

// drawWidths moves the thresholds together with the liabilities: it stretches one class, and shifts
// those above it. A threshold drawn between its neighbouring liabilities moves by about 1/n; this moves by 1/√n.
//
// Widening by s adds s·v to the liabilities, and the mean absorbs v's average. With m records in the class,
// the width w has the density w^m · exp(-|e + s·v|²/2), times a weak exponential prior.
func (c *chain) drawWidths() {
	const priorRate, tries = 0.5, 4
	if c.Classes < 3 {
		return
	}
	v := make([]float64, c.n)
	for k := 1; k < c.Classes-1; k++ {
		low, width, members := c.thresholds[k], c.thresholds[k+1]-c.thresholds[k], 0.0
		for i, class := range c.Y {
			v[i] = min(max(class-float64(k), 0), 1)
			if int(class) == k {
				v[i], members = (c.y[i]-low)/width, members+1
			}
		}
		mean := floats.Sum(v) / float64(c.n)
		vv, ve := floats.Dot(v, v)-float64(c.n)*mean*mean, floats.Dot(v, c.wide)-mean*floats.Sum(c.wide)
		logDensity := func(s float64) float64 { // of log w
			return (members+1)*math.Log(width+s) - priorRate*s - s*ve - s*s*vv/2
		}
		s := 0.0
		for range tries {
			proposed := (width+s)*math.Exp(1.5*c.random.NormFloat64()/math.Sqrt(members+1)) - width
			if c.random.ExpFloat64() > logDensity(s)-logDensity(proposed) {
				s = proposed
			}
		}
		floats.AddConst(s, c.thresholds[k+1:])
		floats.AddScaled(c.y, s, v)
		floats.AddScaled(c.wide, s, v)
		c.moveFixed(0, s*mean*math.Sqrt(float64(c.n)))
	}
}
