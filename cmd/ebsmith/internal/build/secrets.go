package build

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const (
	// The short words count only by themselves, or PATH and AUTHOR would be secrets.
	secretName = `(?:[A-Z0-9_]*(?:TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|APIKEY|_KEY)[A-Z0-9_]*|` +
		`(?:[A-Z0-9_]*_)?(?:[A-Z]*PASS|[A-Z]*KEY|PWD?|PAT|AUTH|AUTHORIZATION|BEARER|CREDS?|COOKIE|JWT|DSN|WEBHOOK)\d*(?:_[A-Z0-9_]*)?)`
	// minSecret spares switches and numbers, which would blot out harmless text.
	minSecret = 8
)

var (
	secretVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)^` + secretName + `=([^/].*)`) })
	// In a log only capitals count, as source code has variables named token too.
	secretSetting = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(` + secretName + `=['"]?)[^\s'"$/][^\s'"]{7,}`) })
)

// HideSecrets blots out of the quoted log what a build has printed of variables whose names speak of a secret,
// and of those that are private whatever their names. A diagnosis gets pasted into issues and CI logs.
// The failure may be nil.
func (f *Failure) HideSecrets(environment, private []string) {
	if f == nil {
		return
	}
	var secrets []string
	for _, variable := range environment {
		if m := secretVariable().FindStringSubmatch(variable); m != nil {
			secrets = append(secrets, strings.Split(m[1], "\n")...)
		}
	}
	for _, variable := range private {
		_, value, _ := strings.Cut(variable, "=")
		secrets = append(secrets, strings.Split(value, "\n")...)
	}
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < minSecret })
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // one may be part of another
	hide := func(s string) string {
		for _, secret := range secrets {
			s = strings.ReplaceAll(s, secret, text.Hidden)
		}
		return secretSetting().ReplaceAllString(s, "${1}"+text.Hidden)
	}
	for _, p := range f.Problems {
		p.Subject, p.Cause, p.Cure = hide(p.Subject), hide(p.Cause), hide(p.Cure)
		for i, line := range p.Lines {
			p.Lines[i] = hide(line)
		}
	}
}
