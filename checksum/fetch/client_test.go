package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestAttempts(t *testing.T) {
	for _, test := range []struct {
		status     int
		retryAfter string
		hits       int32
		says       string
	}{
		{http.StatusNotFound, "", 1, "HTTP 404 Not Found"},
		{http.StatusForbidden, "", 1, "HTTP 403"},
		{http.StatusPartialContent, "", 1, "HTTP 206"},
		{http.StatusBadGateway, "", 3, "HTTP 502 Bad Gateway (3 attempts)"},
		{http.StatusTooManyRequests, "soon", 3, "HTTP 429"},
		{http.StatusTooManyRequests, "3600", 1, "a pause of 1h0m0s"},
		{http.StatusServiceUnavailable, time.Now().Add(time.Hour).UTC().Format(http.TimeFormat), 1, "asks for a pause"},
	} {
		address, hits := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", test.retryAfter)
			w.WriteHeader(test.status)
		})
		_, err := testClient(Options{}).Get(t.Context(), address, nil)
		wantError(t, err, test.says)
		if status := new(StatusError); !errors.As(err, &status) || status.Code != test.status || hits.Load() != test.hits {
			t.Errorf("status %d: %v after %d requests, want %d", test.status, err, hits.Load(), test.hits)
		}
	}
}

func TestCancellingEndsAPause(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	tries := 0
	err := New(Options{}).retry(ctx, func() error {
		tries++
		time.AfterFunc(20*time.Millisecond, cancel)
		return &StatusError{Code: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"59"}}}
	})
	if !errors.Is(err, context.Canceled) || tries != 1 {
		t.Errorf("got %v after %d tries", err, tries)
	}
}

func TestHeaders(t *testing.T) {
	address, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("If-None-Match") != "" {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		fmt.Fprintln(w, r.UserAgent(), r.Header.Get("Accept"), r.Header.Get("Accept-Encoding"))
	})
	client := testClient(Options{})
	document, err := client.Get(t.Context(), address, http.Header{"Accept": {"application/json"}})
	if err != nil || string(document.Body) != "EasyBuild application/json identity\n" || document.NotModified {
		t.Errorf("got %+v, %v", document, err)
	}
	if document, err = client.Get(t.Context(), address, http.Header{"If-None-Match": {`"a"`}}); err != nil || !document.NotModified {
		t.Errorf("got %+v, %v", document, err)
	}
}

func TestCredentialsStayWithTheirHost(t *testing.T) {
	tell := func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		fmt.Fprintf(w, "%s:%s%s", user, password, r.Referer())
	}
	other, _ := serve(t, tell)
	home, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/away":
			http.Redirect(w, r, other, http.StatusFound)
		case "/here":
			http.Redirect(w, r, "http://"+r.Host+"/file", http.StatusFound)
		default:
			tell(w, r)
		}
	})
	for path, want := range map[string]string{"/file": "ann:secret", "/here": "ann:secret", "/away": ":"} {
		document, err := testClient(Options{}).Get(t.Context(), strings.Replace(home, "//", "//ann:secret@", 1)+path, nil)
		if err != nil || string(document.Body) != want {
			t.Errorf("%s: got %+v, %v; want %q", path, document, err, want)
		}
	}
}

func TestAddressesThatAreRefused(t *testing.T) {
	address, hits := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
	})
	for address, says := range map[string]string{
		"gopher://example.invalid/a":             "not an http, https or ftp URL",
		"http://ann:se/cret@example.invalid":     "http://***@example.invalid: not a valid URL",
		address + "?to=gopher://example.invalid": "redirected to something other",
		address + "?to=/":                        "more than 10 redirects",
	} {
		_, err := testClient(Options{}).Get(t.Context(), address, nil)
		wantError(t, err, says)
	}
	hits.Store(0)
	if _, err := testClient(Options{Offline: true}).Get(t.Context(), address, nil); !errors.Is(err, ErrOffline) || hits.Load() > 0 {
		t.Errorf("offline: %v after %d requests", err, hits.Load())
	}
}

func TestConnectionsPerHostHoldAcrossRedirects(t *testing.T) {
	var open, peak atomic.Int32
	full := make(chan struct{})
	fill := sync.OnceFunc(func() { close(full) })
	store, _ := serve(t, func(http.ResponseWriter, *http.Request) {
		now := open.Add(1)
		defer open.Add(-1)
		if now > peak.Load() {
			peak.Store(now)
		}
		if now == connectionsPerHost {
			time.AfterFunc(20*time.Millisecond, fill)
		}
		<-full
	})
	client := testClient(Options{})
	var requests sync.WaitGroup
	for range 3 {
		front, _ := serve(t, http.RedirectHandler(store, http.StatusFound).ServeHTTP)
		for range 10 {
			requests.Go(func() {
				if _, err := client.Get(t.Context(), front, nil); err != nil {
					t.Error(err)
				}
			})
		}
	}
	requests.Wait()
	if peak.Load() > connectionsPerHost {
		t.Errorf("%d requests at once", peak.Load())
	}
}

func TestHostThatNeverAnswersIsGivenUp(t *testing.T) {
	address, hits := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	client := testClient(Options{})
	var err error
	for range 20 {
		_, err = client.Get(t.Context(), address, nil)
	}
	wantError(t, err, "the host seems to be down")
	if hits.Load() != unansweredLimit {
		t.Errorf("%d requests, want %d", hits.Load(), unansweredLimit)
	}
}

func TestFTPProxy(t *testing.T) {
	proxy, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, r.RequestURI, r.Header.Get("Proxy-Authorization"))
	})
	t.Setenv("ftp_proxy", strings.Replace(proxy, "http://", "ann:secret@", 1))
	t.Setenv("no_proxy", "other.invalid, .inside.invalid")
	const address = "ftp://example.invalid/pub/a.tgz"
	document, err := testClient(Options{}).Get(t.Context(), address, nil)
	if err != nil || string(document.Body) != address+" Basic YW5uOnNlY3JldA==\n" {
		t.Errorf("got %+v, %v", document, err)
	}
	if through, err := ftpProxy("ftp.inside.invalid"); through != nil || err != nil {
		t.Errorf("no_proxy was ignored: %v, %v", through, err)
	}
}
