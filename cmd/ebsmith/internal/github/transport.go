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
	attempts       = 3 // for a request that fails for no lasting reason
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
	sleep   func(context.Context, time.Duration) error
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	var waited time.Duration
	for failures, limits := 0, 0; ; {
		response, body, err := t.send(request)
		var pause time.Duration
		switch {
		case err == nil && rateLimited(response, body):
			// The request was turned away, so even a POST may be sent again.
			pause = rateLimitPause(response.Header, limits)
			limits++
			waited += pause
			if waited > t.maxWait {
				return nil, t.limitError(pause)
			}
			t.notify(fmt.Sprintf("GitHub's rate limit is reached; waiting %s", pause))
		case err != nil || response.StatusCode >= http.StatusInternalServerError:
			failures++
			if failures == attempts || request.Method == http.MethodPost {
				return response, err
			}
			pause = backoff(failures)
		default:
			// With this header go-github would fail the next request itself, without waiting.
			response.Header.Del("X-RateLimit-Reset")
			return response, nil
		}
		if err := t.sleep(request.Context(), pause); err != nil {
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

func backoff(failures int) time.Duration { return time.Second / 2 << failures }

// sleep pauses, unless the context ends first.
func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
