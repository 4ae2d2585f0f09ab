// Package memory refuses, before it starts, work that the machine cannot hold.
package memory

import (
	"fmt"
	"math"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Limit is the least of the machine's memory, the container's or batch job's allowance, and GOMEMLIMIT.
var Limit = sync.OnceValue(func() float64 {
	limit := float64(debug.SetMemoryLimit(-1))
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := source(); err == nil {
			limit = math.Min(limit, float64(bytes))
		}
	}
	return limit
})

// Check returns an error if the named job, which needs so many bytes, cannot fit.
func Check(bytes float64, job string) error {
	if bytes <= Limit() {
		return nil
	}
	return fmt.Errorf("%s would take %.3g GB of memory, and there are %.3g GB; use fewer individuals or a larger machine",
		job, bytes/1e9, Limit()/1e9)
}
