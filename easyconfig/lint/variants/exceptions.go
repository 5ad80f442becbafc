// Package variants says which versions of one dependency may stand side by side in a generation.
package variants

import (
	_ "embed"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

// A Exception lets a variant of a dependency stand beside another in one generation. Its fields
// are patterns as in [path.Match], and one that is left out matches anything.
type Exception struct {
	Dependency string  `toml:"dependency"`
	Version    string  `toml:"version"`
	Suffix     *string `toml:"suffix"`
	// Users are the names of the files that may use the variant, directly or not. In them, {version}
	// stands for the variant's version and {series} for its first two numbers.
	Users []string `toml:"users"`
}

// Validate reports a missing dependency or a malformed pattern.
func (e Exception) Validate() error {
	if e.Dependency == "" {
		return errors.New("it names no dependency")
	}
	patterns := append([]string{e.Dependency, e.Version}, e.Users...)
	if e.Suffix != nil {
		patterns = append(patterns, *e.Suffix)
	}
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q: %w", pattern, err)
		}
	}
	return nil
}

// A Variant is a version of a dependency with its suffix, whatever the toolchain.
type Variant struct{ Version, Suffix string }

func (v Variant) String() string { return v.Version + v.Suffix }

// builtinException adds the conditions that only upstream's list needs.
type builtinException struct {
	Exception
	OnlyOne    bool `toml:"only_one"`    // it holds only if it covers a single variant
	OneVersion bool `toml:"one_version"` // it holds only if all variants differ in nothing but the suffix
	EvenLast   bool `toml:"even_last"`   // it sets aside even the last variant, and none left is a fault
	Withdrawn  bool `toml:"withdrawn"`

	// key and users stand in for the patterns, in an exception from a checkout.
	key   *regexp.Regexp
	users []*regexp.Regexp
}

// fits reports whether an empty or a matching pattern allows s.
func fits(pattern, s string) bool {
	ok, _ := path.Match(pattern, s) // a malformed pattern matches nothing
	return ok || pattern == ""
}

func (e *builtinException) isFor(v Variant) bool {
	if e.key != nil {
		return e.key.MatchString("version: " + v.Version + "; versionsuffix: " + v.Suffix)
	}
	return fits(e.Version, v.Version) && (e.Suffix == nil || *e.Suffix == v.Suffix || *e.Suffix != "" && fits(*e.Suffix, v.Suffix))
}

// admits reports whether the file is one of those that may use the variant.
func (e *builtinException) admits(v Variant, file string) bool {
	if e.key != nil {
		return slices.ContainsFunc(e.users, func(user *regexp.Regexp) bool { return user.MatchString(file) })
	}
	return len(e.Users) == 0 || slices.ContainsFunc(e.Users, func(pattern string) bool {
		pattern = strings.ReplaceAll(pattern, "{version}", v.Version)
		return fits(strings.ReplaceAll(pattern, "{series}", Series(v.Version)), file)
	})
}

// Series cuts a version down to its first two numbers.
func Series(version string) string {
	major, rest, dotted := strings.Cut(version, ".")
	if !dotted {
		return version
	}
	minor, _, _ := strings.Cut(rest, ".")
	return version[:len(major)+1+len(minor)]
}

// exceptionLists is the form of exceptions.toml.
type exceptionLists struct {
	Wrapped      []string           `toml:"wrapped"`
	TwoAndThree  []string           `toml:"two_and_three"`
	Allow        []builtinException `toml:"allow"`
	Alternatives []builtinException `toml:"alternatives"`
	Later        []builtinException `toml:"later"`
}

//go:embed exceptions.toml
var exceptionsSource string

var upstreamExceptions = sync.OnceValue(func() (lists exceptionLists) {
	if _, err := toml.Decode(exceptionsSource, &lists); err != nil {
		panic("lint: exceptions.toml: " + err.Error())
	}
	for _, list := range [][]builtinException{lists.Alternatives, lists.Later} {
		for i := range list {
			list[i].EvenLast = true
		}
	}
	return lists
})

// BuiltinAlternatives returns those of the release of 5.2.1, or those of the later trees.
func BuiltinAlternatives(later bool) *Alternatives {
	lists := upstreamExceptions()
	if !later {
		return &Alternatives{lists.Alternatives}
	}
	return &Alternatives{slices.DeleteFunc(slices.Concat(lists.Alternatives, lists.Later), func(e builtinException) bool { return e.Withdrawn })}
}

// A Policy says which variants of one dependency may stand side by side.
type Policy struct {
	wrapped, twoAndThree bool
	exceptions           []*builtinException
}

// NewPolicy gathers the exceptions for one dependency.
func NewPolicy(name string, site []Exception, alternatives *Alternatives) *Policy {
	lists := upstreamExceptions()
	policy := &Policy{wrapped: slices.Contains(lists.Wrapped, name), twoAndThree: slices.Contains(lists.TwoAndThree, name)}
	for _, e := range site {
		if fits(e.Dependency, name) {
			policy.exceptions = append(policy.exceptions, &builtinException{Exception: e})
		}
	}
	for _, list := range [][]builtinException{lists.Allow, alternatives.exceptions} {
		for i := range list {
			if e := &list[i]; e.Dependency == name || e.Dependency == "*" {
				policy.exceptions = append(policy.exceptions, e)
			}
		}
	}
	return policy
}

// Excuses reports whether an exception lets a file use a variant, whatever the other variants are.
func (p *Policy) Excuses(v Variant, file string) bool {
	return slices.ContainsFunc(p.exceptions, func(e *builtinException) bool {
		return !e.OnlyOne && !e.OneVersion && !e.EvenLast && e.isFor(v) && e.admits(v, file)
	})
}

// Favours reports whether an exception for certain users of a variant counts the file among them.
func (p *Policy) Favours(v Variant, file string) bool {
	return slices.ContainsFunc(p.exceptions, func(e *builtinException) bool {
		return len(e.Users)+len(e.users) > 0 && e.isFor(v) && e.admits(v, file)
	})
}

// Usage maps each variant of a dependency to the names of the files that use it.
type Usage map[Variant][]string

// Clashing returns the variants that may not stand side by side, or nothing if all is well.
func (p *Policy) Clashing(used Usage) []Variant {
	all := make([]Variant, 0, len(used))
	for v := range used {
		all = append(all, v)
	}
	slices.SortFunc(all, func(a, b Variant) int { return strings.Compare(a.String(), b.String()) })
	left := slices.DeleteFunc(slices.Clone(all), func(v Variant) bool {
		return slices.ContainsFunc(all, func(wrapper Variant) bool { return p.Wraps(wrapper, v) })
	})
	// Exceptions apply only while several variants are left. Upstream applies all EvenLast exceptions
	// in one step, so once the first of them has applied, the rest do too, however few variants remain.
	emptying := false
	for _, e := range p.exceptions {
		emptying = e.EvenLast && (emptying || len(left) > 1)
		if emptying || len(left) > 1 {
			left = e.setAside(left, used)
		}
	}
	switch {
	case len(left) == 0:
		return all
	case len(left) == 1, len(left) == 2 && p.arePythonPair(left[0], left[1]):
		return nil
	}
	return left
}

func (e *builtinException) setAside(left []Variant, used Usage) []Variant {
	if e.OneVersion && slices.ContainsFunc(left, func(v Variant) bool { return v.Version != left[0].Version }) {
		return left
	}
	kept := slices.DeleteFunc(slices.Clone(left), func(v Variant) bool {
		return e.isFor(v) && !slices.ContainsFunc(used[v], func(file string) bool { return !e.admits(v, file) })
	})
	switch {
	case e.OnlyOne && len(kept) != len(left)-1:
		return left
	case len(kept) == 0 && !e.EvenLast:
		return left[len(left)-1:]
	}
	return kept
}

// Wraps reports whether one variant is only a short name for the other, as Java 11 is for 11.0.27.
func (p *Policy) Wraps(wrapper, v Variant) bool {
	return p.wrapped && strings.HasPrefix(v.Version, wrapper.Version+".")
}

// arePythonPair reports whether one variant is for Python 2 and the other for Python 3.
func (p *Policy) arePythonPair(a, b Variant) bool {
	inOrder := func(two, three Variant) bool {
		if p.twoAndThree {
			return strings.HasPrefix(two.Version, "2.") && strings.HasPrefix(three.Version, "3.")
		}
		return strings.HasPrefix(two.Suffix, "-Python-2.") && three.Suffix == ""
	}
	return inOrder(a, b) || inOrder(b, a)
}
