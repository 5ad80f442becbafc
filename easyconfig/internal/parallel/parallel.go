// Package parallel spreads work over the CPUs.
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
