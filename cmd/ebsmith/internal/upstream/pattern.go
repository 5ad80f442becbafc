package upstream

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// A pattern says how a project spells versions in the names of its tags, files or folders.
// It is learnt from the name that holds the version in use.
type pattern struct {
	prefix, suffix string
	dot            string // what stands for a dot
	sample         string // the version that it was learnt from
}

// patternOf finds a version in a name, as in "boost_1_88_0.tar.gz".
func patternOf(name, sample string) (pattern, bool) {
	for _, dot := range []string{".", "_", "-", "+"} {
		spelt := strings.ReplaceAll(sample, ".", dot)
		for at := 0; spelt != "" && at+len(spelt) <= len(name); at++ {
			p := pattern{name[:at], name[at+len(spelt):], dot, sample}
			if strings.HasPrefix(name[at:], spelt) && p.standsAlone() {
				return p, true
			}
		}
	}
	return pattern{}, false
}

// standsAlone reports whether the version is whole: 1.2 is not in 11.2, nor in 1.2.3.
func (p pattern) standsAlone() bool {
	before := p.prefix
	if p.dot == "." {
		before = strings.TrimSuffix(before, ".")
	}
	after := strings.TrimPrefix(p.suffix, p.dot)
	return (before == "" || !text.IsDigit(before[len(before)-1])) && (after == "" || !text.IsDigit(after[0]))
}

// match returns the version in a name, if it is a final release of the same series of names.
func (p pattern) match(name string) (string, bool) {
	spelt, ok := between(name, p.prefix, p.suffix)
	if !ok {
		// Projects take up and drop the "v" of their tags.
		spelt, ok = between(strings.TrimPrefix(name, "v"), "", p.suffix)
		if !ok || strings.TrimPrefix(p.prefix, "v") != "" {
			return "", false
		}
	}
	found := strings.ReplaceAll(spelt, p.dot, ".")
	return found, found == p.sample || requirement.IsSafeName(found) && p.resembles(found) && !version.IsPrerelease(found)
}

// resembles tells versions from what else may stand in their place, such as "1.2-win64",
// "nightly" or the date of a snapshot.
func (p pattern) resembles(found string) bool {
	sample, dated := version.WithoutMonthName(p.sample)
	if dated {
		found, _ = version.WithoutMonthName(found)
	}
	if isDate(found) != isDate(sample) || text.IsDigit(found[0]) != text.IsDigit(sample[0]) {
		return false
	}
	own, other := words(sample), words(found)
	if len(other) == 0 {
		return text.IsDigit(found[len(found)-1]) && strings.Count(found, "-") <= strings.Count(sample, "-")
	}
	// A single letter counts like a number, as in 1.1.1w, 9f and 2024a.
	return slices.EqualFunc(own, other, func(a, b string) bool { return a == b || len(a) == 1 && len(b) == 1 }) ||
		len(own) == 0 && len(other) == 1 && (other[0] == "post" || other[0] == "update" || len(other[0]) == 1 && isRevision(found))
}

// isRevision reports whether a version ends in a number with one letter attached.
func isRevision(v string) bool {
	return len(v) > 1 && !text.IsDigit(v[len(v)-1]) && text.IsDigit(v[len(v)-2])
}

func isDate(v string) bool { return len(v)-len(strings.TrimLeft(v, "0123456789")) >= 6 }

func words(v string) []string {
	return strings.FieldsFunc(v, func(r rune) bool { return !unicode.IsLetter(r) })
}

// matches returns the versions in those names that match, newest first.
func (p pattern) matches(names []string) []string {
	var versions []string
	for _, name := range names {
		if found, ok := p.match(name); ok {
			versions = append(versions, found)
		}
	}
	slices.Sort(versions)
	versions = slices.Compact(versions)
	slices.SortStableFunc(versions, func(a, b string) int { return version.Compare(b, a) })
	return versions
}

func between(s, prefix, suffix string) (string, bool) {
	s, hasPrefix := strings.CutPrefix(s, prefix)
	s, hasSuffix := strings.CutSuffix(s, suffix)
	return s, hasPrefix && hasSuffix && s != ""
}
