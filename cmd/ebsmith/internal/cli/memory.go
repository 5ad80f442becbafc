package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// bytesPerInput is about what linting an easyconfig of the real tree allocates.
	bytesPerInput = 37 << 10
	// baseBytes has room for the dependencies of a few files.
	baseBytes = 48 << 20
	// leastGoal is the heap at which Go first collects at 100 percent. It scales with the percentage.
	leastGoal = 4 << 20
	// tightGrowth is by how many percent the heap may grow between later collections.
	tightGrowth = 25
	// looserGrowth suits a run that lets most of what it reads go again.
	looserGrowth = 70
)

// paceCollector fits the garbage collector to a run that keeps nearly all that it reads. Collecting
// is futile until the inputs are loaded, and letting the heap double after that would waste as much again.
func paceCollector(inputs, growth int) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent((baseBytes + bytesPerInput*inputs) / (leastGoal / 100))
	// An object that nothing refers to signals the first collection.
	runtime.AddCleanup(new([64]byte), func(growth int) { debug.SetGCPercent(growth) }, growth)
}
