// Package parallel spreads work over a bounded number of goroutines, and counts it.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for each index below count. A panic reaches the caller, who can report it.
func Each(count int, work func(i int)) { Within(count, runtime.GOMAXPROCS(0), work) }

// Within is Each with a given number of goroutines.
func Within(count, goroutines int, work func(i int)) {
	if count == 1 {
		work(0)
		return
	}
	var next atomic.Int64
	var panicked atomic.Pointer[any]
	var workers sync.WaitGroup
	for range min(count, goroutines) {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(&cause)
				}
			}()
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
}

// Progress hears how many of some jobs are done. It is called from many goroutines, and may be nil.
type Progress func(done, total int)

// Counter returns the function to call as each of total jobs ends.
func (p Progress) Counter(total int) (tick func()) {
	if p == nil {
		return func() {}
	}
	var done atomic.Int64
	return func() { p(int(done.Add(1)), total) }
}
