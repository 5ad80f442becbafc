package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// A Failure says what an address answered instead of the file.
type Failure struct {
	URL string // without credentials
	Err error
}

func (f *Failure) Error() string { return f.URL + ": " + f.Err.Error() }

// Unwrap returns the cause.
func (f *Failure) Unwrap() error { return f.Err }

// A StatusError is an HTTP answer that brings no file.
type StatusError struct {
	Code   int
	Header http.Header
}

func (e *StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.Code, http.StatusText(e.Code)))
}

// WithoutURL strips the wrapper in which net/http repeats the address.
func WithoutURL(err error) error {
	if wrapper := (*url.Error)(nil); errors.As(err, &wrapper) {
		return wrapper.Err
	}
	return err
}
