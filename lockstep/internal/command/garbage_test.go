package command

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

func TestTheHeapMayDoubleWhereItHoldsPointersAndGrowsByAFifthWhereItDoesNot(t *testing.T) {
	awaitPercent := func(least, most uint64) {
		t.Helper()
		percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for range 1000 {
			runtime.GC()
			time.Sleep(time.Millisecond) // for the cleanup's turn
			metrics.Read(percent)
			if got := percent[0].Value.Uint64(); got >= least && got <= most {
				return
			}
		}
		t.Fatalf("the heap may grow by %d%%, and not by %d%% to %d%%", percent[0].Value.Uint64(), least, most)
	}
	debug.SetGCPercent(100)
	paceGarbage(100)
	snapshot := make([]byte, 64<<20)
	awaitPercent(20, 22)
	runtime.KeepAlive(snapshot)
	links := make([]*int, 8<<20)
	awaitPercent(95, 100)
	runtime.KeepAlive(links)
}
