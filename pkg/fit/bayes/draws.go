package bayes

import (
	"math/rand/v2"

	"github.com/gsim/gsim/pkg/internal/fastmath"
)

// draw is the random numbers of one marker's update.
type draw struct {
	chiSquared5, normal float32
	sixthDegree         float32 // turns chiSquared5 into a χ²(6)
	squaredOdds         float32 // (u/(1-u))² of a uniform u
}

const drawBatch = 4096

// drawQueue makes draws ahead of their use, on another core if there is one.
type drawQueue struct {
	full, empty    chan []draw
	current, ready []draw
}

func newDrawQueue(source *rand.PCG) *drawQueue {
	const batches = 8
	q := &drawQueue{full: make(chan []draw, batches), empty: make(chan []draw, batches)}
	for range batches {
		q.empty <- make([]draw, drawBatch)
	}
	go func() {
		for batch := range q.empty {
			fillDraws(batch, source)
			q.full <- batch
		}
	}()
	return q
}

// fillDraws uses that -2 log u is χ²(2), and takes two uniforms from each word.
func fillDraws(batch []draw, source *rand.PCG) {
	uniforms := func() (float64, float64) {
		word := source.Uint64()
		return (float64(uint32(word)) + 0.5) / (1 << 32), (float64(uint32(word>>32)) + 0.5) / (1 << 32)
	}
	random := rand.New(source)
	for k := range batch {
		first, second := uniforms()
		third, u := uniforms()
		one := fastmath.Square(random.NormFloat64())
		batch[k] = draw{
			chiSquared5: float32(one + max(-2*fastmath.Log(first*second), 1e-6)),
			sixthDegree: float32(-2*fastmath.Log(third) - one),
			normal:      float32(random.NormFloat64()),
			squaredOdds: float32(fastmath.Square(u / (1 - u))),
		}
	}
}

// take returns between 1 and limit draws, which are valid until the next call.
func (q *drawQueue) take(limit int) []draw {
	if len(q.ready) == 0 {
		if q.current != nil {
			q.empty <- q.current
		}
		q.current = <-q.full
		q.ready = q.current
	}
	taken := q.ready[:min(limit, len(q.ready))]
	q.ready = q.ready[len(taken):]
	return taken
}

func (q *drawQueue) stop() { close(q.empty) }
