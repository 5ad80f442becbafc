// Package parallel spreads work over a bounded number of goroutines, and counts it.
package parallel

import (
	"fmt"
	"sync"
	"sync/atomic"
)

// Each calls work for each index below count, in at most that many goroutines. A panic
// reaches the caller, to be reported like any other.
func Each(count, goroutines int, work func(i int)) {
	var (
		workers sync.WaitGroup
		next    atomic.Int64
		failure atomic.Pointer[string]
	)
	for range min(count, goroutines) {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					message := fmt.Sprint(cause)
					failure.Store(&message)
				}
			}()
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
	if message := failure.Load(); message != nil {
		panic(*message)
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
