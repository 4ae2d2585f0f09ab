package mate

import (
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/progress"
)

// assign gives each dam a sire, who takes at most capacity dams, so that the sum of costs[dam][sire] is least.
// An infinite cost forbids a pair. It returns a dam for whom no place can be made, or -1.
//
// This is the transportation problem, solved exactly by successive shortest paths. Each sire has a price, and every
// placed dam is with her cheapest sire at those prices. A new dam displaces others along the cheapest chain that ends at a sire with room.
func assign(costs [][]float64, capacity int, report progress.Reporter) (sireOf []int, stuck int) {
	sires, dams := len(costs[0]), len(costs)
	a := &assignment{costs: costs, capacity: capacity, price: make([]float64, sires), damsOf: make([][]int, sires), moves: make([][]move, sires)}
	// If every place is taken in the end, any prices may start, and those that level the sires keep the chains short.
	// A few dams that cost nothing bring that about.
	if spare := sires*capacity - dams; spare < sires {
		a.levelPrices()
		a.costs = append(slices.Clip(costs), slices.Repeat([][]float64{make([]float64, sires)}, spare)...)
	}
	task := report.Start("planning", len(a.costs))
	defer task.Done()
	for dam := range a.costs {
		if !a.place(dam) {
			return nil, dam
		}
		task.Advance(1)
	}
	sireOf = make([]int, len(a.costs))
	for sire, own := range a.damsOf {
		for _, dam := range own {
			sireOf[dam] = sire
		}
	}
	return sireOf[:dams], -1
}

type assignment struct {
	costs    [][]float64
	capacity int
	price    []float64
	damsOf   [][]int
	// moves[from][to] is the cheapest way to pass one dam between two sires. A row is empty when out of date.
	moves [][]move
}

type move struct {
	dam  int
	cost float64
}

func (a *assignment) levelPrices() {
	for sire := range a.price {
		sum, count := 0.0, 0
		for _, row := range a.costs {
			if !math.IsInf(row[sire], 1) {
				sum, count = sum+row[sire], count+1
			}
		}
		a.price[sire] = -sum / float64(max(1, count))
	}
}

func (a *assignment) movesFrom(sire int) []move {
	if len(a.moves[sire]) == 0 {
		moves := slices.Repeat([]move{{cost: math.Inf(1)}}, len(a.price))
		for _, dam := range a.damsOf[sire] {
			for to, cost := range a.costs[dam] {
				if cost -= a.costs[dam][sire]; cost < moves[to].cost {
					moves[to] = move{dam, cost}
				}
			}
		}
		a.moves[sire] = moves
	}
	return a.moves[sire]
}

// place runs Dijkstra's search from a new dam, and reports whether it reached a sire with room.
func (a *assignment) place(dam int) bool {
	type step struct {
		distance  float64
		dam, from int
		settled   bool
	}
	steps := make([]step, len(a.price))
	for sire := range steps {
		steps[sire] = step{distance: a.costs[dam][sire] + a.price[sire], dam: dam, from: -1}
	}
	full := func(sire int) bool { return len(a.damsOf[sire]) == a.capacity }
	for {
		nearest, least := -1, math.Inf(1)
		for sire := range steps {
			if s := &steps[sire]; !s.settled && (s.distance < least || s.distance == least && nearest >= 0 && !full(sire)) {
				nearest, least = sire, s.distance
			}
		}
		if nearest < 0 {
			return false
		}
		if !full(nearest) {
			for sire, s := range steps {
				if s.settled {
					a.price[sire] += least - s.distance
				}
			}
			for sire := nearest; sire >= 0; sire = steps[sire].from {
				a.pass(steps[sire].dam, steps[sire].from, sire)
			}
			return true
		}
		steps[nearest].settled = true
		for to, m := range a.movesFrom(nearest) {
			if distance := least + m.cost + a.price[to] - a.price[nearest]; distance < steps[to].distance && !steps[to].settled {
				steps[to] = step{distance: distance, dam: m.dam, from: nearest}
			}
		}
	}
}

func (a *assignment) pass(dam, from, to int) {
	a.damsOf[to], a.moves[to] = append(a.damsOf[to], dam), nil
	if from >= 0 {
		a.damsOf[from] = slices.DeleteFunc(a.damsOf[from], func(other int) bool { return other == dam })
	}
}
