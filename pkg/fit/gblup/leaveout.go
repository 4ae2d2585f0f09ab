package gblup

import "github.com/gsim/gsim/pkg/internal/parallel"

// leaveOneOut takes each record's own part out of its individual's prediction of a term, at the variances of
// the whole fit. Without record i, Py becomes Py - P[:, i]·Py[i]/P[i, i].
func (m *model) leaveOneOut(s *solution, term int, individuals []int, predictions []float64) {
	parallel.For(len(individuals), func(i int) {
		kp := 0.0
		for j := range individuals {
			kp += m.terms[term].k.At(i, j) * m.p.At(i, j)
		}
		// A record that alone determines a fixed effect has no part in any prediction.
		if s.diagonal[i]*s.theta[len(m.terms)]*m.r[i] > 1e-12 {
			predictions[individuals[i]] -= s.theta[term] * kp * s.py[i] / s.diagonal[i]
		}
	})
}
