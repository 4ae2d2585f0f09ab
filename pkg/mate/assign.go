package mate

import (
	"cmp"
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
	a := &assignment{costs: costs, capacity: capacity, price: make([]float64, sires), damsOf: make([][]int, sires), moves: make([][]float64, sires)}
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
	// moves[from][to] is the least cost of passing one dam between two sires. A row is empty when out of date.
	moves [][]float64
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

func (a *assignment) movesFrom(sire int) []float64 {
	if len(a.moves[sire]) == 0 {
		moves := a.moves[sire]
		for range a.price {
			moves = append(moves, math.Inf(1))
		}
		for _, dam := range a.damsOf[sire] {
			for to, cost := range a.costs[dam] {
				if cost -= a.costs[dam][sire]; cost < moves[to] {
					moves[to] = cost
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
		sire, from int32
		distance   float64
	}
	open := make([]step, len(a.price))
	for sire := range open {
		open[sire] = step{int32(sire), -1, math.Inf(1)}
	}
	var settled []step
	for last, base, moves := int32(-1), 0.0, a.costs[dam]; ; {
		nearest, least := -1, math.Inf(1)
		for k := range open {
			s := &open[k]
			if distance := base + moves[s.sire] + a.price[s.sire]; distance < s.distance {
				s.distance, s.from = distance, last
			}
			if s.distance < least || s.distance == least && nearest >= 0 && len(a.damsOf[s.sire]) < a.capacity {
				nearest, least = k, s.distance
			}
		}
		if nearest < 0 {
			return false
		}
		last, settled = open[nearest].sire, append(settled, open[nearest])
		if len(a.damsOf[last]) < a.capacity {
			// A sire was settled after the one that he was reached from, so one pass backwards follows the chain.
			for _, s := range slices.Backward(settled) {
				if a.price[s.sire] += least - s.distance; s.sire == last {
					a.pass(dam, int(s.from), int(s.sire))
					last = s.from
				}
			}
			return true
		}
		open = slices.Delete(open, nearest, nearest+1)
		base, moves = least-a.price[last], a.movesFrom(int(last))
	}
}

// pass gives a sire the dam that is cheapest to take from another or, if there is none, the new one.
func (a *assignment) pass(dam, from, to int) {
	if from >= 0 {
		dam = slices.MinFunc(a.damsOf[from], func(x, y int) int {
			return cmp.Compare(a.costs[x][to]-a.costs[x][from], a.costs[y][to]-a.costs[y][from])
		})
		a.damsOf[from] = slices.DeleteFunc(a.damsOf[from], func(other int) bool { return other == dam })
	}
	a.damsOf[to], a.moves[to] = append(a.damsOf[to], dam), a.moves[to][:0]
}
