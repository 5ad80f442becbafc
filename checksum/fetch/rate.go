package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// maxPause is the longest pause that is sat out when a server asks for one.
const maxPause = time.Minute

// ErrRateLimit says that a service will not answer again soon.
var ErrRateLimit = errors.New("rate limit reached")

// A Rate is the most requests that a service allows within a span of time. The zero value sets no bound.
type Rate struct {
	Requests int
	Per      time.Duration
}

// rateKey carries the *Rate of a query to the transport, in the context of its requests.
type rateKey struct{}

// Query is [Client.Get] for a service with a rate limit. It keeps to the given rate. When a host asks for a pause or
// says that its quota is spent, all queries to it wait, and the refused one is tried again. If the pause is longer
// than a minute, they fail with [ErrRateLimit] instead. Other requests are not held back.
func (c *Client) Query(ctx context.Context, address string, header http.Header, rate Rate) (*Document, error) {
	ctx = context.WithValue(ctx, rateKey{}, &rate)
	document, err := c.Get(ctx, address, header)
	if status := (*StatusError)(nil); errors.As(err, &status) {
		_, paused := pauseAfter(status.Code, status.Header)
		if !paused && status.Code == http.StatusTooManyRequests {
			// Get has already paused and tried again, so the host is left alone for this run.
			target, _ := url.Parse(address) // it has just been asked
			c.transport.host(target.Host).pause(10 * maxPause)
			paused = true
		}
		if paused {
			document, err = c.Get(ctx, address, header)
		}
	}
	if errors.Is(err, ErrRateLimit) {
		return nil, errors.Unwrap(err) // the limit is about the host, not about this address
	}
	return document, err
}

// refusal returns the error for an answer that brings no file. GitHub may tell of a secondary rate limit in words alone,
// and bans a client that goes on, so the host is then left alone for this run.
func (c *Client) refusal(response *http.Response) error {
	status := &StatusError{Code: response.StatusCode, Header: response.Header}
	_, saysHowLong := pauseAfter(status.Code, status.Header)
	if response.Request.Context().Value(rateKey{}) == nil || saysHowLong || status.Code != http.StatusForbidden && status.Code != http.StatusTooManyRequests {
		return status
	}
	if words, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10)); !bytes.Contains(words, []byte("secondary rate limit")) {
		return status
	}
	c.transport.host(response.Request.URL.Host).pause(10 * maxPause)
	return permanent{fmt.Errorf("%s: %w", response.Request.URL.Host, ErrRateLimit)}
}

// pauseAfter returns the pause that an answer to a query imposes on the next ones.
func pauseAfter(code int, header http.Header) (time.Duration, bool) {
	switch code {
	case http.StatusOK, http.StatusNotModified:
		return quotaPause(header)
	case http.StatusForbidden, http.StatusTooManyRequests:
		return AskedPause(header)
	}
	return 0, false
}

// AskedPause returns how long the headers of a refusal ask a client to wait: as Retry-After says, or else until a
// spent quota is renewed. It reports false if they say neither.
func AskedPause(header http.Header) (time.Duration, bool) {
	if pause, asked := retryAfter(header); asked {
		return pause, true
	}
	return quotaPause(header)
}

// retryAfter reads the header Retry-After, which holds seconds or a date.
func retryAfter(header http.Header) (time.Duration, bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(value)
	return max(0, time.Until(date)), err == nil
}

// quotaPause returns the time until a spent quota is renewed, from the headers of GitHub or of GitLab.
func quotaPause(header http.Header) (time.Duration, bool) {
	remaining := cmp.Or(header.Get("X-Ratelimit-Remaining"), header.Get("Ratelimit-Remaining"))
	reset, err := strconv.ParseInt(cmp.Or(header.Get("X-Ratelimit-Reset"), header.Get("Ratelimit-Reset")), 10, 64)
	if remaining != "0" || err != nil {
		return 0, false
	}
	now, err := http.ParseTime(header.Get("Date")) // the reset is by the server's clock, in whole seconds
	if err != nil {
		now = time.Now()
	}
	return time.Duration(min(max(reset-now.Unix(), 0), 24*60*60)+1) * time.Second, true
}
