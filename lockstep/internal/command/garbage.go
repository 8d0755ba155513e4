package command

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Between collections the heap may grow by as much as a collection has to scan, as is Go's default, but only by
// leastGarbagePercent of the rest. That is mostly a big world's snapshots, which hold no pointers, and would double.
const leastGarbagePercent, mostGarbagePercent = 20, 100

// paceGarbage sets that growth, now and after each collection. It stops if the program has set another than the last.
func paceGarbage(last int) {
	samples := []metrics.Sample{{Name: "/gc/scan/heap:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	percent := garbagePercent(samples[0].Value.Uint64(), samples[1].Value.Uint64())
	found := debug.SetGCPercent(percent)
	if found != last {
		debug.SetGCPercent(found)
		return
	}
	runtime.AddCleanup(new(*byte), paceGarbage, percent)
}

func garbagePercent(scanned, live uint64) int {
	share := min(float64(scanned)/float64(max(live, 1)), 1)
	return leastGarbagePercent + int(share*(mostGarbagePercent-leastGarbagePercent))
}
