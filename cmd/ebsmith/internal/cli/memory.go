package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// freeHeap is how large the heap may get before it is worth collecting. Most runs end below it.
	freeHeap = 160 << 20
	// leastGrowth is by how many percent a heap above that may grow between collections. Go's own choice is to let it double.
	leastGrowth = 50
	// leastGoal is the heap at which Go collects at the earliest, at 100 percent. It scales with the percentage.
	leastGoal = 4 << 20
)

// paceCollector fits the garbage collector to a run that reads many files and then ends, unless the user has set it.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		paceNextCollection(0)
	}
}

func paceNextCollection(live int) {
	debug.SetGCPercent(max(leastGrowth, (freeHeap-live)/(max(live, leastGoal)/100)))
	// An object that nothing refers to signals the end of that collection.
	runtime.AddCleanup(new([64]byte), func(sample []metrics.Sample) {
		metrics.Read(sample)
		paceNextCollection(int(sample[0].Value.Uint64()))
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}
