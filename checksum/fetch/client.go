// Package fetch gets files over HTTP, HTTPS, FTP and git without trusting the network.
//
// A [Client] retries after transient failures, keeps to 8 connections a host, gives up on a silent server, and never
// shows a password. [Client.Get] reads a small document into memory, and [Client.Query] does so within a service's
// rate limit. [Client.Download] streams a file of any size to disk, and a [Place] says where EasyBuild would look for it.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const (
	defaultTimeout = 30 * time.Second
	maxRedirects   = 10
	maxDocument    = 64 << 20
)

// ErrOffline is the answer to every request of a client that may not use the network.
var ErrOffline = errors.New("the network is switched off (--offline)")

// Options configure a [Client]. The zero value is ready for use.
type Options struct {
	// Offline forbids every connection.
	Offline bool
	// Timeout bounds a silence of the server, not a whole transfer. Zero means 30 seconds.
	Timeout time.Duration
	// Progress, if set, hears of downloads as they advance. It is called from many goroutines.
	Progress func(Progress)
}

// Progress is the state of one download.
type Progress struct {
	Path     string // where the file will be stored
	Received int64  // bytes so far; starts again from 0 with a new attempt
	Size     int64  // bytes announced, or -1
	Done     bool   // the download has ended, well or not
}

// A Client makes requests. It is safe for concurrent use, and its limits hold across all its users.
// It obeys the variables http_proxy, https_proxy, ftp_proxy and no_proxy.
type Client struct {
	options   Options
	transport *transport
	clones    chan struct{} // a slot for each repository that is being packed
	backoff   Backoff
	dead      sync.Map // from an origin to its lastFailure
}

// New returns a client. It opens no connection yet.
func New(options Options) *Client {
	if options.Timeout <= 0 {
		options.Timeout = defaultTimeout
	}
	if options.Progress == nil {
		options.Progress = func(Progress) {}
	}
	return &Client{
		options:   options,
		transport: newTransport(options.Timeout),
		clones:    make(chan struct{}, parallelClones),
		backoff:   NewBackoff(),
	}
}

// Offline reports whether the client refuses to use the network.
func (c *Client) Offline() bool { return c.options.Offline }

// A Document is a whole answer held in memory.
type Document struct {
	NotModified bool // the answer to a conditional request was 304; Body is empty
	Header      http.Header
	Body        []byte

	address *url.URL // where the redirects ended
}

// Get reads a document of at most 64 MiB. The given header, which may be nil, is laid over EasyBuild's. The body is
// never decoded, so a caller that asks for a Content-Encoding undoes it. An error is a [*Failure], which wraps a
// [*StatusError] if the server refused.
func (c *Client) Get(ctx context.Context, address string, header http.Header) (*Document, error) {
	var document *Document
	err := c.request(ctx, address, header, func(response *http.Response) error {
		body, err := io.ReadAll(io.LimitReader(response.Body, maxDocument+1))
		if err != nil {
			return err
		}
		if len(body) > maxDocument {
			return permanent{fmt.Errorf("the answer is larger than %d MiB", maxDocument>>20)}
		}
		document = &Document{
			address:     response.Request.URL,
			NotModified: response.StatusCode == http.StatusNotModified,
			Header:      response.Header,
			Body:        body,
		}
		return nil
	})
	if err != nil {
		return nil, &Failure{URL: text.Redact(address), Err: err}
	}
	return document, nil
}

// request hands the answer to read. Both are tried again together, because a body can break midway.
func (c *Client) request(ctx context.Context, address string, header http.Header, read func(*http.Response) error) error {
	if c.options.Offline {
		return ErrOffline
	}
	request, err := newRequest(ctx, address, header)
	if err != nil {
		return err
	}
	client := http.Client{Transport: c.transport, CheckRedirect: followRedirect}
	return c.retry(ctx, func() error {
		response, err := client.Do(request)
		if err != nil {
			return WithoutURL(err)
		}
		defer discard(response)
		if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusNotModified {
			return c.refusal(response)
		}
		return read(response)
	})
}

func newRequest(ctx context.Context, address string, header http.Header) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		// The parser's own message may quote a piece of the password.
		return nil, errors.New("not a valid URL")
	}
	if !supported(request.URL) {
		return nil, errors.New("not an http, https or ftp URL")
	}
	// Some servers answer EasyBuild differently from a browser, and it is EasyBuild's download that must match.
	request.Header = http.Header{"User-Agent": {"EasyBuild"}, "Accept": {"*/*"}, "Accept-Encoding": {"identity"}}
	maps.Copy(request.Header, header)
	return request, nil
}

func supported(u *url.URL) bool {
	return u.Hostname() != "" && (u.Scheme == "http" || u.Scheme == "https" || u.Scheme == "ftp")
}

// followRedirect keeps credentials with the host that they were meant for.
func followRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return permanent{fmt.Errorf("more than %d redirects", maxRedirects)}
	}
	if !supported(next.URL) {
		return permanent{errors.New("redirected to something other than an http, https or ftp URL")}
	}
	next.Header.Del("Referer")
	first := via[0].URL
	switch sameSite := next.URL.Host == first.Host && (next.URL.Scheme == first.Scheme || next.URL.Scheme == "https"); {
	case !sameSite:
		next.Header.Del("Authorization")
	case next.URL.User == nil:
		next.URL.User = first.User
	}
	return nil
}

// discard reads the rest of a short refusal before closing it, so that the connection serves the next request.
func discard(response *http.Response) {
	const worthReading = 16 << 10
	if response.ContentLength >= 0 && response.ContentLength <= worthReading {
		_, _ = io.Copy(io.Discard, response.Body)
	}
	_ = response.Body.Close()
}
