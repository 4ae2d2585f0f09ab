// Package parallel spreads independent pieces of work over GOMAXPROCS goroutines.
//
// Callers cut their work in a way that does not depend on the number of workers,
// which is what makes results the same at any thread count.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work(i) for each i in [0, n), handing out indices in rising order.
func For(n int, work func(i int)) {
	Workers(n, func() func(int) { return work })
}

// Do runs unlike jobs side by side.
func Do(jobs ...func()) {
	For(len(jobs), func(i int) { jobs[i]() })
}

// Workers is For with scratch space: each goroutine calls start once and
// passes its share of the indices to the function that start returns.
func Workers(n int, start func() func(i int)) {
	if n == 0 {
		return
	}
	var next atomic.Int64
	drain := func() {
		work := start()
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			work(int(i))
		}
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(drain)
	}
	drain()
	others.Wait()
}

// Ranges cuts [0, n) into pieces of the given size and calls work(from, to) for each.
func Ranges(n, size int, work func(from, to int)) {
	For((n+size-1)/size, func(i int) { work(i*size, min(n, (i+1)*size)) })
}
