package fetch

import (
	"errors"
	"net/http"
	"net/textproto"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

var errLogin = errors.New("redirected to a login")

// isPrivate reports whether a failed address is behind a login: it has credentials, or the server asked for some.
func (f *Failure) isPrivate() bool {
	const ftpNotLoggedIn, ftpNeedsAccount = 530, 532
	var (
		status *StatusError
		reply  *textproto.Error
	)
	switch {
	case strings.Contains(f.URL, text.Hidden), errors.Is(f.Err, errLogin):
		return true
	case errors.As(f.Err, &status):
		return status.Code == http.StatusUnauthorized || status.Code == http.StatusForbidden
	case errors.As(f.Err, &reply):
		return reply.Code == ftpNotLoggedIn || reply.Code == ftpNeedsAccount
	}
	return false
}

// isLogin reports whether an address is that of a page to sign in at.
func isLogin(address *url.URL) bool {
	place := strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(address.Hostname() + address.Path))
	return slices.ContainsFunc(strings.FieldsFunc(place, func(r rune) bool { return !unicode.IsLetter(r) }), func(word string) bool {
		return slices.Contains([]string{"login", "logon", "signin", "sso", "saml", "auth", "oauth", "authorize", "idp", "shibboleth"}, word)
	})
}
