package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// The memory that a run may fill before it is worth collecting garbage. Most runs end below it.
const (
	roomForQueries = 128 << 20
	roomForFiles   = 200 << 20
)

// paceCollector fits the garbage collector to a run that reads many files and then ends, unless the user has set it.
func paceCollector(room int64) {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		paced.Do(func() {
			debug.SetGCPercent(-1)
			limitMemory(room)
		})
	}
}

var paced sync.Once

// limitMemory sets a soft limit, and raises it as more stays in use.
func limitMemory(limit int64) {
	debug.SetMemoryLimit(limit)
	// An object that nothing refers to signals the end of the next collection.
	runtime.AddCleanup(new([64]byte), func(live []metrics.Sample) {
		metrics.Read(live)
		limitMemory(max(limit, 2*int64(live[0].Value.Uint64())))
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}
