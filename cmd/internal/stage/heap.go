package stage

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync"
)

var hugePagesOnce = sync.OnceFunc(preferHugePages)

// prepareHeap asks for huge pages, which takes 2 ms. A job on small files alone is spared that until its first collection.
func prepareHeap(operands []string) {
	mayBeLarge := func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20
	}
	if len(operands) == 0 || slices.ContainsFunc(operands, mayBeLarge) {
		hugePagesOnce()
	}
}

// paceCollector sets, after each garbage collection, how far the heap may grow before the next. Genotypes and matrices cost
// the collector nothing, so they need not be allowed to double; the names of many markers cost it much.
func paceCollector() {
	const leastSlack = 64 << 20
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(samples)
	live, scanned := samples[0].Value.Uint64(), samples[1].Value.Uint64()
	slack := max(leastSlack, live/4, min(6*scanned, live*3))
	// The percentage also scales the least heap, of 4 MB.
	debug.SetGCPercent(int(100 * slack / max(live, 4<<20)))
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		hugePagesOnce()
		paceCollector()
	}, struct{}{})
}
