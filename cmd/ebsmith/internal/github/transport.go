package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/ebsmith/ebsmith/checksum/fetch"
)

const (
	requestTimeout = 60 * time.Second
	maxReplySize   = 64 << 20
)

// errNoAnswer means that a request failed in a way that leaves open whether
// GitHub carried it out.
var errNoAnswer = errors.New("no proper answer from GitHub")

// A transport adds the token, waits out rate limits and repeats what is safe to
// repeat. go-github cannot: it takes a 429 for an ordinary error.
type transport struct {
	base    *url.URL
	token   string
	maxWait time.Duration
	notify  func(string)
	backoff fetch.Backoff
}

func (t *transport) RoundTrip(request *http.Request) (response *http.Response, err error) {
	limit := rateLimit{transport: t}
	err = t.backoff.Retry(request.Context(), func(int) (bool, error) {
		response, err = limit.send(request) //nolint:bodyclose // it is in memory
		failed := errors.Is(err, errNoAnswer) || err == nil && response.StatusCode >= http.StatusInternalServerError
		return failed && request.Method != http.MethodPost, err
	})
	if err != nil {
		return nil, err
	}
	// With this header go-github would fail the next request itself, without waiting.
	response.Header.Del("X-RateLimit-Reset")
	return response, nil
}

// A rateLimit counts what one request has waited.
type rateLimit struct {
	*transport
	refusals int
	waited   time.Duration
}

// send waits until GitHub takes a request. One that was turned away may be sent again, even a POST.
func (l *rateLimit) send(request *http.Request) (*http.Response, error) {
	for ; ; l.refusals++ {
		response, body, err := l.transport.send(request)
		if err != nil || !rateLimited(response, body) {
			return response, err
		}
		pause := rateLimitPause(response.Header, l.refusals)
		if l.waited += pause; l.waited > l.maxWait {
			return nil, l.limitError(pause)
		}
		l.notify(fmt.Sprintf("GitHub's rate limit is reached; waiting %s", pause))
		if err := l.backoff.Sleep(request.Context(), pause); err != nil {
			return nil, err
		}
	}
}

// send makes one attempt. It reads the whole reply, so that one that breaks off
// midway counts as a failure.
func (t *transport) send(original *http.Request) (response *http.Response, body []byte, err error) {
	ctx, cancel := context.WithTimeout(original.Context(), requestTimeout)
	defer cancel()
	request := original.Clone(ctx)
	if original.GetBody != nil {
		if request.Body, err = original.GetBody(); err != nil {
			return nil, nil, err
		}
	}
	if t.token != "" && request.URL.Scheme == t.base.Scheme && request.URL.Host == t.base.Host {
		request.Header.Set("Authorization", "Bearer "+t.token)
	}
	response, err = http.DefaultTransport.RoundTrip(request)
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(response.Body, maxReplySize))
		_ = response.Body.Close()
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", errNoAnswer, err)
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, body, nil
}

func (t *transport) limitError(pause time.Duration) error {
	if t.token == "" {
		return fmt.Errorf("%w for another %s; set GITHUB_TOKEN for a higher one", ErrRateLimited, pause)
	}
	return fmt.Errorf("%w for another %s", ErrRateLimited, pause)
}

// rateLimited tells a 403 for too many requests from one for too few rights.
func rateLimited(response *http.Response, body []byte) bool {
	if response.StatusCode != http.StatusForbidden {
		return response.StatusCode == http.StatusTooManyRequests
	}
	return response.Header.Get("Retry-After") != "" || response.Header.Get("X-RateLimit-Remaining") == "0" ||
		bytes.Contains(body, []byte("rate limit")) || bytes.Contains(body, []byte("rate-limits"))
}

// rateLimitPause follows GitHub's guidance: Retry-After, else the time of the
// reset, else a minute that doubles with each earlier refusal.
func rateLimitPause(header http.Header, earlier int) time.Duration {
	if pause, asked := fetch.AskedPause(header); asked {
		return max(pause.Round(time.Second), time.Second)
	}
	return time.Minute << earlier
}
