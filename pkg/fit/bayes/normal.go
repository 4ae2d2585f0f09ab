package bayes

import (
	"math"
	"math/rand/v2"

	"github.com/gsim/gsim/pkg/internal/fastmath"
)

// likelihood is the log-likelihood of a marker's effects, a·x + d·h - (a²·xx + 2ad·xh + d²·hh)/2.
type likelihood struct{ x, h, xx, xh, hh float64 }

// normalPrior has a = sdA·u and d = sdD·v, for independent u ~ N(0, 1) and v ~ N(direction, 1).
type normalPrior struct{ sdA, sdD, direction float64 }

// update returns the posterior of (u, v) as its precision matrix, the determinant of that, and its product with the mean.
func (p *normalPrior) update(l *likelihood) (uu, uv, vv, det, u, v float64) {
	uu, uv, vv = 1+p.sdA*p.sdA*l.xx, p.sdA*p.sdD*l.xh, 1+p.sdD*p.sdD*l.hh
	return uu, uv, vv, max(uu*vv-uv*uv, 1), p.sdA * l.x, p.sdD*l.h + p.direction
}

// fit returns the parts of the likelihood averaged over the prior, which is exp(exponent)·√inverse.
func (p *normalPrior) fit(l *likelihood) (exponent, inverse float64) {
	uu, uv, vv, det, u, v := p.update(l)
	inverse = 1 / det
	return ((u*u*vv-2*u*v*uv+v*v*uu)*inverse - p.direction*p.direction) / 2, inverse
}

// mostEvidence bounds the likelihood averaged over the prior, for any marker whose log-likelihood peaks at best.
// Codes have variances of at most 1 and 1/4, which caps how much of the peak a narrow prior can reach;
// and N(μ, 1) is at most √2·exp(μ²/2) times N(0, 2).
func (p *normalPrior) mostEvidence(best, information float64) float64 {
	reach, shifted := information*(p.sdA*p.sdA+p.sdD*p.sdD/2), 0.0
	if p.sdD > 0 {
		shifted = (math.Ln2 + p.direction*p.direction) / 2
	}
	return fastmath.Exp(min(best, shifted+best*reach/(1+reach)))
}

func (p *normalPrior) logEvidence(l *likelihood) float64 {
	exponent, inverse := p.fit(l)
	return exponent + fastmath.Log(inverse)/2
}

// draw takes v from its marginal posterior, and u given v.
func (p *normalPrior) draw(l *likelihood, random *rand.Rand) effect {
	uu, uv, _, det, u, v := p.update(l)
	if p.sdD > 0 {
		v = (v*uu-u*uv)/det + random.NormFloat64()*math.Sqrt(uu/det)
	}
	u = (u-uv*v)/uu + random.NormFloat64()/math.Sqrt(uu)
	return effect{float32(p.sdA * u), float32(p.sdD * v)}
}
