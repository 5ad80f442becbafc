package upstream

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/ebsmith/ebsmith/checksum/fetch"
)

// maxReply bounds a reply once it is unpacked.
const maxReply = 256 << 20

func (c *Client) get(ctx context.Context, address string, header http.Header) ([]byte, error) {
	body, _, err := c.getWithHeader(ctx, address, header)
	return body, err
}

func (c *Client) getJSON(ctx context.Context, address string, into any) error {
	body, err := c.get(ctx, address, nil)
	if err != nil {
		return err
	}
	return decodeJSON(address, body, into)
}

func decodeJSON(address string, body []byte, into any) error {
	if err := json.Unmarshal(body, into); err != nil {
		return fmt.Errorf("%s: not the JSON that the service documents: %w", address, err)
	}
	return nil
}

func (c *Client) getWithHeader(ctx context.Context, address string, header http.Header) ([]byte, http.Header, error) {
	shared, err, _ := c.pending.Do(address, func() (any, error) { return c.reply(ctx, address, header) })
	reply := shared.(*reply)
	switch {
	case err != nil:
		return nil, nil, err
	case reply.Missing:
		return nil, nil, &fetch.Failure{URL: address, Err: ErrNotFound}
	case reply.Header.Get("Content-Encoding") != "gzip" || strings.HasSuffix(address, ".gz"):
		return reply.body, reply.Header, nil
	}
	body, err := gunzip(address, reply.body)
	return body, reply.Header, err
}

// reply answers from the cache where that is allowed, and otherwise asks whether it still holds.
func (c *Client) reply(ctx context.Context, address string, header http.Header) (*reply, error) {
	cached := c.load(address)
	if cached != nil && (c.fetch.Offline() || cached.Checked.After(c.started) || !c.options.Revalidate && cached.isFresh()) {
		return cached, nil
	}
	document, err := c.fetch.Query(ctx, address, requestHeader(address, header, cached), c.rateOf(address))
	var status *fetch.StatusError
	switch {
	case errors.Is(err, fetch.ErrOffline):
		return nil, fmt.Errorf("not in the cache, and %w", fetch.ErrOffline)
	case errors.As(err, &status) && meansMissing(status.Code):
		cached = &reply{Missing: true}
	case err != nil:
		return nil, err
	case !document.NotModified:
		cached = newReply(document)
	case cached == nil:
		return nil, fmt.Errorf("%s: HTTP 304 to a request without a condition", address)
	}
	cached.Checked = time.Now()
	c.store(address, cached)
	return cached, nil
}

// rateOf returns the rate at which the service behind an address may be asked.
func (c *Client) rateOf(address string) fetch.Rate {
	if strings.HasPrefix(address, c.indexes.GitHub+"/repos/") {
		return fetch.Rate{Requests: 850, Per: time.Minute} // GitHub allows 900 reads a minute
	}
	return fetch.Rate{}
}

func meansMissing(code int) bool {
	return code == http.StatusNotFound || code == http.StatusGone || code == http.StatusUnavailableForLegalReasons
}

func requestHeader(address string, given http.Header, cached *reply) http.Header {
	header := http.Header{}
	maps.Copy(header, given)
	header.Set("User-Agent", "ebsmith (release look-up for EasyBuild)")
	if !strings.HasSuffix(address, ".gz") {
		header.Set("Accept-Encoding", "gzip")
	}
	if cached == nil {
		return header
	}
	if tag := cached.Header.Get("Etag"); tag != "" {
		header.Set("If-None-Match", tag)
	} else if date := cached.Header.Get("Last-Modified"); date != "" {
		header.Set("If-Modified-Since", date)
	}
	return header
}

// A transport offers the client's cache and limits to a library that wants an [http.Client].
type transport struct{ client *Client }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	body, header, err := t.client.getWithHeader(request.Context(), request.URL.String(), request.Header)
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Header: header.Clone(), Body: io.NopCloser(bytes.NewReader(body)), Request: request}, nil
}

func gunzip(address string, packed []byte) ([]byte, error) {
	var body []byte
	stream, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(stream, maxReply+1))
	}
	if len(body) > maxReply {
		err = fmt.Errorf("the answer unpacks to more than %d MiB", maxReply>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	return body, nil
}
