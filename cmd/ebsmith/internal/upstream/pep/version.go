// Package pep answers questions about Python packages by the packaging standards:
// versions and their specifiers (PEP 440), names (PEP 503), requirements with their
// markers (PEP 508) and the names of wheels (PEP 427).
//
// The deps.dev libraries parse and order. Specifiers are matched here, because their
// ranges are wrong for epochs, local versions and post-releases ("!=1.0" must admit
// 1.0.post1), and so are markers, which they evaluate only inside a gRPC client.
package pep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/facts"

	"deps.dev/util/semver"
)

// Normalize is [facts.PythonName] without the characters that no project's name has, so that it is safe in an address.
func Normalize(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return -1
	}, facts.PythonName(name))
}

// A Version is a valid PEP 440 version.
type Version struct {
	parsed *semver.Version
	canon  string // as in 1!2.0.0rc1.post2.dev3+local
}

// ParseVersion reads a version in any of the spellings that PEP 440 accepts.
func ParseVersion(s string) (Version, error) {
	parsed, err := semver.PyPI.Parse(strings.ToLower(strings.TrimSpace(s)))
	if err != nil || parsed.IsWildcard() {
		return Version{}, fmt.Errorf("%q is not a Python version", s)
	}
	return Version{parsed, parsed.Canon(true)}, nil
}

// Compare returns -1, 0 or +1 as v is older than, equal to or newer than w.
func (v Version) Compare(w Version) int { return v.parsed.Compare(w.parsed) }

// IsPrerelease reports whether v is an alpha, a beta, a candidate or a development release.
func (v Version) IsPrerelease() bool {
	return v.parsed.IsPrerelease() || strings.Contains(v.public().canon, ".dev")
}

func (v Version) isPost() bool { return strings.Contains(v.public().canon, ".post") }

// public returns v without its local part.
func (v Version) public() Version {
	if public, _, local := strings.Cut(v.canon, "+"); local {
		v, _ = ParseVersion(public) // a valid version stays valid without it
	}
	return v
}

// release returns the epoch of v, then its release numbers padded to at least n.
func (v Version) release(n int) []string {
	epoch, rest, found := strings.Cut(v.canon, "!")
	if !found {
		epoch, rest = "0", v.canon
	}
	numbers := append([]string{epoch}, strings.Split(leadingNumbers(rest), ".")...)
	for len(numbers) <= n {
		numbers = append(numbers, "0")
	}
	return numbers
}

// sharesPrefix reports whether v and w agree in the epoch and the first n release numbers.
func (v Version) sharesPrefix(w Version, n int) bool {
	return slices.Equal(v.release(n)[:n+1], w.release(n)[:n+1])
}

func (v Version) sameRelease(w Version) bool {
	return v.sharesPrefix(w, max(len(v.release(0)), len(w.release(0))))
}

func leadingNumbers(s string) string {
	rest := strings.TrimLeft(s, "0123456789.")
	return strings.TrimSuffix(s[:len(s)-len(rest)], ".")
}
