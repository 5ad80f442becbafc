package fetch

import (
	"context"
	"fmt"
	"sync"
	"time"
)

const (
	connectionsPerHost = 8

	// A host that leaves this many requests in a row without any answer is taken to be down. Otherwise a bundle of a
	// thousand extensions would wait out three timeouts for each of them.
	unansweredLimit = connectionsPerHost * attempts
	downFor         = time.Minute
)

// A host is the gate that every request to one server passes. It bounds the open requests, and remembers whether
// the server answers and what it has said about its rate limit.
type host struct {
	name  string
	slots chan struct{}

	mu          sync.Mutex
	unanswered  int
	lastError   error
	lastTry     time.Time
	pausedUntil time.Time
	recent      []time.Time // when the last queries with a Rate were let through
}

// enter takes a slot, and waits until the request may be sent. The rate is nil for a request that is no query.
func (h *host) enter(ctx context.Context, rate *Rate) error {
	select {
	case h.slots <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	wait, err := h.schedule(rate)
	if wait > 0 {
		err = sleep(ctx, wait)
	}
	if err != nil {
		h.leave()
	}
	return err
}

func (h *host) leave() { <-h.slots }

// schedule returns how long the next request must wait, or why it is not to be sent at all.
func (h *host) schedule(rate *Rate) (time.Duration, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	wait := max(0, time.Until(h.pausedUntil))
	switch {
	case h.unanswered >= unansweredLimit && time.Since(h.lastTry) < downFor:
		return 0, permanent{fmt.Errorf("the host seems to be down: %w", h.lastError)}
	case rate == nil:
		return 0, nil
	case wait > maxPause:
		return 0, permanent{fmt.Errorf("%s: %w until %s", h.name, ErrRateLimit, h.pausedUntil.Format("15:04"))}
	case rate.Requests <= 0:
		return wait, nil
	case len(h.recent) >= rate.Requests:
		h.recent = h.recent[len(h.recent)-rate.Requests:]
		wait = max(wait, time.Until(h.recent[0].Add(rate.Per)))
	}
	h.recent = append(h.recent, time.Now().Add(wait))
	return wait, nil
}

// pause holds back the queries to the host.
func (h *host) pause(length time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if until := time.Now().Add(length); until.After(h.pausedUntil) {
		h.pausedUntil = until
	}
}

// record counts the requests in a row that the host has left unanswered.
func (h *host) record(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err == nil || !isTransient(err) {
		h.unanswered = 0
		return
	}
	h.unanswered++
	h.lastError, h.lastTry = err, time.Now()
}
