package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/textproto"
	"time"
)

const attempts = 3

// permanent marks an error that another attempt would only repeat.
type permanent struct{ error }

func (p permanent) Unwrap() error { return p.error }

// A Backoff is the one way to try again: three attempts, with a pause between them that doubles.
type Backoff struct {
	// Pause comes before the second attempt.
	Pause time.Duration
	// Sleep waits, unless the context ends first.
	Sleep func(context.Context, time.Duration) error
}

// NewBackoff returns one that starts with a second, by the real clock.
func NewBackoff() Backoff { return Backoff{Pause: time.Second, Sleep: sleep} }

// Retry calls try until it no longer asks to be called again, or has had its attempts, and returns its last error.
// A [*StatusError] may ask for a longer pause.
func (b Backoff) Retry(ctx context.Context, try func(attempt int) (again bool, err error)) error {
	for attempt := 1; ; attempt++ {
		again, err := try(attempt)
		if !again || attempt == attempts {
			return err
		}
		wait := b.Pause << (attempt - 1)
		if status := (*StatusError)(nil); errors.As(err, &status) {
			asked, _ := retryAfter(status.Header)
			wait = max(wait, asked)
		}
		if wait > maxPause {
			return fmt.Errorf("%w (the server asks for a pause of %s)", err, wait.Round(time.Second))
		}
		if err := b.Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// retry repeats a transfer after a transient failure.
func (c *Client) retry(ctx context.Context, transfer func() error) error {
	return c.backoff.Retry(ctx, func(attempt int) (bool, error) {
		switch err := transfer(); {
		case err != nil && ctx.Err() != nil:
			return false, ctx.Err()
		case err == nil || !isTransient(err):
			return false, err
		case attempt == attempts:
			return false, fmt.Errorf("%w (%d attempts)", err, attempts)
		default:
			return true, err
		}
	})
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// isTransient reports whether the same request could succeed a moment later.
func isTransient(err error) bool {
	var (
		status      *StatusError
		reply       *textproto.Error
		lookup      *net.DNSError
		certificate *tls.CertificateVerificationError
	)
	switch {
	case errors.As(err, new(permanent)), errors.As(err, &certificate):
		return false
	case errors.As(err, &status):
		return status.Code >= http.StatusInternalServerError || status.Code == http.StatusTooManyRequests
	case errors.As(err, &reply):
		return reply.Code/100 == 4 // in FTP it is the 4xx replies that are transient
	case errors.As(err, &lookup):
		return !lookup.IsNotFound
	}
	return true
}
