// Package github talks to GitHub's REST API and reads the event that started a
// workflow. No type of go-github leaves it, and no error of it shows the token.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"

	gh "github.com/google/go-github/v62/github"

	"github.com/ebsmith/ebsmith/checksum/fetch"
)

const pageSize = 100 // the most that GitHub allows

// Errors that callers act on, for use with [errors.Is].
var (
	// ErrForbidden means that the token may not do this, as on a fork's pull request.
	ErrForbidden = errors.New("the token is not allowed to do this")
	// ErrNotFound means that the thing does not exist, or is hidden from the token.
	ErrNotFound = errors.New("not found, or hidden from this token")
	// ErrRateLimited means that a limit lasts longer than [Options.MaxWait].
	ErrRateLimited = errors.New("GitHub's rate limit is used up")
)

// Options say how to reach the API.
type Options struct {
	// BaseURL is the value of GITHUB_API_URL; "" is github.com.
	BaseURL string
	// Token is sent to that host alone; "" is anonymous.
	Token string
	// MaxWait is how long one request may wait for rate limits, in all.
	MaxWait time.Duration
	// Notify, if set, is told of each wait and of anything else worth a note.
	Notify func(message string)
}

// A Client is a connection to the API. It waits out rate limits and repeats
// requests that are safe to repeat. It is safe for concurrent use.
type Client struct {
	api       *gh.Client
	transport *transport
}

// New returns a client. It sends nothing yet.
func New(opts Options) (*Client, error) {
	base, err := url.Parse(strings.TrimRight(cmp.Or(opts.BaseURL, "https://api.github.com"), "/") + "/")
	if err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http" {
		return nil, errors.New("GITHUB_API_URL must be a URL such as https://github.example.org/api/v3")
	}
	t := &transport{
		base: base, token: strings.TrimSpace(opts.Token), maxWait: opts.MaxWait, notify: opts.Notify, backoff: fetch.NewBackoff(),
	}
	if t.notify == nil {
		t.notify = func(string) {}
	}
	api := gh.NewClient(&http.Client{Transport: t})
	api.BaseURL, api.UserAgent = base, "ebsmith"
	return &Client{api, t}, nil
}

// An apiError is a failed request, in words that are safe to print.
type apiError struct {
	message string
	cause   error
}

func (e *apiError) Error() string { return e.message }
func (e *apiError) Unwrap() error { return e.cause }

// explain turns an error of go-github, met while doing something ("listing
// comments"), into one of ours. It returns nil for nil.
func (c *Client) explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	if refusal := (*gh.ErrorResponse)(nil); errors.As(err, &refusal) {
		err = refusalError(refusal)
	}
	err = fetch.WithoutURL(err)
	return &apiError{c.Redact(doing + ": " + err.Error()), err}
}

func refusalError(refusal *gh.ErrorResponse) error {
	status := refusal.Response.StatusCode
	answer := fmt.Sprintf("HTTP %d, %q", status, cmp.Or(refusal.Message, http.StatusText(status)))
	// The message of a 422 is always "Validation Failed".
	for _, reason := range refusal.Errors {
		answer += fmt.Sprintf(": %q", cmp.Or(reason.Message, strings.Join(strings.Fields(reason.Resource+" "+reason.Field+" "+reason.Code), " ")))
	}
	switch {
	case status == http.StatusUnauthorized:
		return fmt.Errorf("GITHUB_TOKEN is missing, wrong or expired (%s)", answer)
	case status == http.StatusForbidden:
		return fmt.Errorf("%w (%s)", ErrForbidden, answer)
	case status == http.StatusNotFound:
		return fmt.Errorf("%w (%s)", ErrNotFound, answer)
	case status >= http.StatusInternalServerError:
		return fmt.Errorf("%w (%s)", errNoAnswer, answer)
	}
	return fmt.Errorf("GitHub refused (%s)", answer)
}

// Redact blanks the token out of a text.
func (c *Client) Redact(text string) string {
	if c.transport.token == "" {
		return text
	}
	return strings.ReplaceAll(text, c.transport.token, "***")
}

// post repeats a POST whose reply was lost, unless wentThrough finds that GitHub has carried it out.
func (c *Client) post(ctx context.Context, send func() error, wentThrough func() (bool, error)) error {
	lost := false
	err := c.transport.backoff.Retry(ctx, func(int) (bool, error) {
		if lost {
			if done, err := wentThrough(); done || err != nil {
				lost = false
				return false, err
			}
		}
		err := send()
		lost = lost || errors.Is(err, errNoAnswer)
		return errors.Is(err, errNoAnswer), err
	})
	if err != nil && lost { // even a refusal may then mean that an earlier request went through
		if done, _ := wentThrough(); done {
			return nil
		}
	}
	return err
}

// allPages gathers a list by following GitHub's links to the next page.
func allPages[T any](list func(gh.ListOptions) ([]T, *gh.Response, error)) ([]T, error) {
	var all []T
	for page := 1; ; {
		items, response, err := list(gh.ListOptions{Page: page, PerPage: pageSize})
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if response.NextPage <= page || len(items) == 0 {
			return all, nil
		}
		page = response.NextPage
	}
}

// Token returns GITHUB_TOKEN, or else the one that GitHub's own program has for the API's server, or "".
func Token(ctx context.Context, apiURL string) string {
	if token := os.Getenv("GITHUB_TOKEN"); token != "" {
		return token
	}
	_, host, _ := strings.Cut(ServerURL(apiURL), "://")
	token, err := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname", host).Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(token))
}
