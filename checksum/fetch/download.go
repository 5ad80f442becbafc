package fetch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A Request names a file to store.
type Request struct {
	// Path is where the file goes. Missing folders are made.
	Path string
	// URLs are tried in order until one gives the file.
	URLs []string
	// Mirror, if set, is tried last, unless the file is behind a login: its very name may be private.
	Mirror string
	// Git, if set, is cloned and packed instead. That takes the git program, and xz for a compressed archive.
	Git *Git
	// Keep, if set, is shown the complete file under a temporary name, and decides whether it takes the place of Path.
	Keep func(staged, sha256 string) bool
}

// A Result describes a file that arrived whole.
type Result struct {
	SHA256   string
	URL      string     // the address that gave it, without credentials
	Mirrored bool       // that address is the mirror
	Dead     []*Failure // what the addresses before it answered
}

// An UnavailableError says that no address gave the file, and what each one answered.
type UnavailableError struct {
	Failures []*Failure
}

func (e *UnavailableError) Error() string {
	if len(e.Failures) == 0 {
		return "there is no address to download it from"
	}
	answers := make([]string, len(e.Failures))
	for i, failure := range e.Failures {
		answers[i] = failure.Error()
	}
	return strings.Join(answers, "; ")
}

// A StoreError is a failure of the local disk, which no other address would mend.
type StoreError struct {
	Path string
	Err  error
}

func (e *StoreError) Error() string { return fmt.Sprintf("cannot store %s: %v", e.Path, e.Err) }

// Unwrap returns the cause.
func (e *StoreError) Unwrap() error { return e.Err }

// Download streams a file to disk and hashes it on the way. Path never holds part of a file, however the program
// ends. An answer that is cut short, empty, or a web page in place of an archive counts as a dead address. PyPI's
// legacy addresses are looked up in its index. An address that has failed to give a file is not asked for it again
// within a minute.
//
// The error is [ErrOffline], an [*UnavailableError], a [*StoreError], that of the context, or says why a git source
// cannot be packed.
func (c *Client) Download(ctx context.Context, request Request) (Result, error) {
	defer c.options.Progress(Progress{Path: request.Path, Done: true})
	if request.Git != nil {
		return c.pack(ctx, request)
	}
	if c.options.Offline {
		return Result{}, ErrOffline
	}
	c.options.Progress(Progress{Path: request.Path, Size: -1})
	var dead []*Failure
	for i, address := range append(slices.Clip(request.URLs), request.Mirror) {
		mirrored := i == len(request.URLs)
		if mirrored && (address == "" || slices.ContainsFunc(dead, (*Failure).isPrivate)) {
			break
		}
		key := origin{address, request.Path}
		if last, failed := c.dead.Load(key); failed && time.Since(last.(lastFailure).at) < downFor {
			dead = append(dead, last.(lastFailure).Failure)
			continue
		}
		sum, err := c.downloadFrom(ctx, address, request)
		var disk *StoreError
		switch {
		case err == nil:
			return Result{SHA256: sum, URL: text.Redact(address), Mirrored: mirrored, Dead: dead}, nil
		case ctx.Err() != nil:
			return Result{}, ctx.Err()
		case errors.As(err, &disk):
			return Result{}, disk
		}
		failure := &Failure{URL: text.Redact(address), Err: err}
		c.dead.Store(key, lastFailure{failure, time.Now()})
		dead = append(dead, failure)
	}
	return Result{}, &UnavailableError{Failures: dead}
}

// An origin includes the path, because the file's name decides what content is acceptable.
type origin struct{ address, path string }

type lastFailure struct {
	*Failure
	at time.Time
}

func (c *Client) downloadFrom(ctx context.Context, address string, request Request) (sum string, err error) {
	address, published := c.resolvePyPI(ctx, address)
	err = c.request(ctx, address, nil, func(response *http.Response) error {
		body := bufio.NewReaderSize(response.Body, 64<<10)
		if err := checkBeginning(request.Path, body); err != nil {
			if redirected := response.Request.Response != nil; redirected && isLogin(response.Request.URL) {
				return permanent{fmt.Errorf("%w: %w", errLogin, err)}
			}
			return err
		}
		staged, err := stage(request.Path)
		if err != nil {
			return err
		}
		defer staged.discard()
		progress := Progress{Path: request.Path, Size: response.ContentLength}
		if _, err := body.WriteTo(io.MultiWriter(staged, &meter{progress, c.options.Progress})); err != nil {
			return err
		}
		_ = response.Body.Close() // the next request need not wait for the disk
		if sum = staged.sum(); published != "" && sum != published {
			return fmt.Errorf("the file's SHA256 is %s, but the index lists %s", sum, published)
		}
		if endsWithConnection(response) && isCutShort(staged.file.File, 8<<30) {
			return errCut
		}
		return staged.commit(request.Keep)
	})
	return sum, err
}

// meter reports the bytes that pass through it.
type meter struct {
	Progress
	report func(Progress)
}

func (m *meter) Write(p []byte) (int, error) {
	m.Received += int64(len(p))
	m.report(m.Progress)
	return len(p), nil
}
