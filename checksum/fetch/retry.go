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

// retry calls try until it succeeds, fails for good, or has had its attempts.
func retry(ctx context.Context, pause time.Duration, try func() error) error {
	for attempt := 1; ; attempt++ {
		err := try()
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case !isTransient(err):
			return err
		case attempt == attempts:
			return fmt.Errorf("%w (%d attempts)", err, attempts)
		}
		wait := pause
		if status := (*StatusError)(nil); errors.As(err, &status) {
			asked, _ := retryAfter(status.Header)
			wait = max(pause, asked)
		}
		if wait > maxPause {
			return fmt.Errorf("%w (the server asks for a pause of %s)", err, wait.Round(time.Second))
		}
		if err := sleep(ctx, wait); err != nil {
			return err
		}
		pause *= 2
	}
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
