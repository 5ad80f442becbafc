package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// transport applies the limits to each hop of a request, so that they also hold for the hosts that redirects lead to.
type transport struct {
	http    *http.Transport
	timeout time.Duration

	mu    sync.Mutex
	hosts map[string]*host
}

func newTransport(timeout time.Duration) *transport {
	return &transport{
		http: &http.Transport{
			Proxy:               httpProxy,
			DisableCompression:  true, // or a .tar.gz labelled as gzip-encoded would be hashed unpacked
			ForceAttemptHTTP2:   true,
			MaxConnsPerHost:     connectionsPerHost,
			MaxIdleConnsPerHost: connectionsPerHost,
			IdleConnTimeout:     time.Minute,
			TLSHandshakeTimeout: timeout,
		},
		timeout: timeout,
		hosts:   map[string]*host{},
	}
}

func httpProxy(request *http.Request) (*url.URL, error) {
	if request.URL.Opaque != "" {
		return nil, nil // an FTP request that is already addressed to its proxy
	}
	return http.ProxyFromEnvironment(request)
}

// RoundTrip holds a slot at the host until the body is closed. The wait for it does not count towards the timeout.
func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	host := t.host(request.URL.Host)
	rate, _ := request.Context().Value(rateKey{}).(*Rate)
	if err := host.enter(request.Context(), rate); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(request.Context())
	body := &watchedBody{ctx: ctx, timeout: t.timeout}
	body.alarm = time.AfterFunc(t.timeout, func() { cancel(silence(t.timeout)) })
	body.release = sync.OnceFunc(func() {
		body.alarm.Stop()
		cancel(nil)
		host.leave()
	})

	send := t.http.RoundTrip
	if request.URL.Scheme == "ftp" {
		send = t.sendFTP
	}
	response, err := send(request.WithContext(ctx))
	if err != nil {
		err = body.explain(err)
	}
	host.record(err)
	if err != nil {
		body.release()
		return nil, err
	}
	if pause, asked := pauseAfter(response.StatusCode, response.Header); asked && rate != nil {
		host.pause(pause)
	}
	body.body, response.Body, response.Request = response.Body, body, request
	return response, nil
}

func (t *transport) host(name string) *host {
	name = strings.ToLower(name)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.hosts[name] == nil {
		t.hosts[name] = &host{name: name, slots: make(chan struct{}, connectionsPerHost)}
	}
	return t.hosts[name]
}

// watchedBody ends its request when the server stays silent for too long.
type watchedBody struct {
	body    io.ReadCloser
	ctx     context.Context
	alarm   *time.Timer
	timeout time.Duration
	release func()
}

// Read runs the alarm only while it waits, so that a slow disk is not blamed on the server.
func (b *watchedBody) Read(p []byte) (int, error) {
	b.alarm.Reset(b.timeout)
	n, err := b.body.Read(p)
	b.alarm.Stop()
	if err != nil && !errors.Is(err, io.EOF) {
		err = b.explain(err)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.release()
	return b.body.Close()
}

// explain replaces the error with which a request ended by the reason for it.
func (b *watchedBody) explain(err error) error {
	switch {
	case b.ctx.Err() != nil:
		return context.Cause(b.ctx)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCut
	}
	return err
}

func silence(timeout time.Duration) error { return fmt.Errorf("no data for %s", timeout) }

var errCut = errors.New("the connection closed before the answer was complete")
