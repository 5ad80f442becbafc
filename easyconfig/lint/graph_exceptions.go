package lint

import (
	_ "embed" // for upstream's exceptions
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

// A VariantException lets a variant of a dependency stand beside another in one generation. Its fields
// are patterns as in [path.Match], and one that is left out matches anything.
type VariantException struct {
	Dependency string  `toml:"dependency"`
	Version    string  `toml:"version"`
	Suffix     *string `toml:"suffix"`
	// Users are the names of the files that may use the variant, directly or not. In them, {version}
	// stands for the variant's version and {series} for its first two numbers.
	Users []string `toml:"users"`
}

// Validate reports a missing dependency or a malformed pattern.
func (e VariantException) Validate() error {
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

// A variant is a version of a dependency with its suffix, whatever the toolchain.
type variant struct{ version, suffix string }

func (v variant) String() string { return v.version + v.suffix }

// builtinException adds the conditions that only upstream's list needs.
type builtinException struct {
	VariantException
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

func (e *builtinException) isFor(v variant) bool {
	if e.key != nil {
		return e.key.MatchString("version: " + v.version + "; versionsuffix: " + v.suffix)
	}
	return fits(e.Version, v.version) && (e.Suffix == nil || *e.Suffix == v.suffix || *e.Suffix != "" && fits(*e.Suffix, v.suffix))
}

// admits reports whether the file is one of those that may use the variant.
func (e *builtinException) admits(v variant, file string) bool {
	if e.key != nil {
		return slices.ContainsFunc(e.users, func(user *regexp.Regexp) bool { return user.MatchString(file) })
	}
	return len(e.Users) == 0 || slices.ContainsFunc(e.Users, func(pattern string) bool {
		pattern = strings.ReplaceAll(pattern, "{version}", v.version)
		return fits(strings.ReplaceAll(pattern, "{series}", series(v.version)), file)
	})
}

// series cuts a version down to its first two numbers.
func series(version string) string {
	major, rest, dotted := strings.Cut(version, ".")
	if !dotted {
		return version
	}
	minor, _, _ := strings.Cut(rest, ".")
	return version[:len(major)+1+len(minor)]
}

// exceptionLists is the form of graph_exceptions.toml.
type exceptionLists struct {
	Wrapped      []string           `toml:"wrapped"`
	TwoAndThree  []string           `toml:"two_and_three"`
	Allow        []builtinException `toml:"allow"`
	Alternatives []builtinException `toml:"alternatives"`
	Later        []builtinException `toml:"later"`
}

//go:embed graph_exceptions.toml
var exceptionsSource string

var upstreamExceptions = sync.OnceValue(func() (lists exceptionLists) {
	if _, err := toml.Decode(exceptionsSource, &lists); err != nil {
		panic("lint: graph_exceptions.toml: " + err.Error())
	}
	for _, list := range [][]builtinException{lists.Alternatives, lists.Later} {
		for i := range list {
			list[i].EvenLast = true
		}
	}
	return lists
})

// builtinAlternatives returns those of the release of 5.2.1, or those of the later trees.
func builtinAlternatives(later bool) *Alternatives {
	lists := upstreamExceptions()
	if !later {
		return &Alternatives{lists.Alternatives}
	}
	return &Alternatives{slices.DeleteFunc(slices.Concat(lists.Alternatives, lists.Later), func(e builtinException) bool { return e.Withdrawn })}
}

// A variantPolicy says which variants of one dependency may stand side by side.
type variantPolicy struct {
	wrapped, twoAndThree bool
	exceptions           []*builtinException
}

func newVariantPolicy(name string, site []VariantException, alternatives *Alternatives) *variantPolicy {
	lists := upstreamExceptions()
	policy := &variantPolicy{wrapped: slices.Contains(lists.Wrapped, name), twoAndThree: slices.Contains(lists.TwoAndThree, name)}
	for _, e := range site {
		if fits(e.Dependency, name) {
			policy.exceptions = append(policy.exceptions, &builtinException{VariantException: e})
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

// excuses reports whether an exception lets a file use a variant, whatever the other variants are.
func (p *variantPolicy) excuses(v variant, file string) bool {
	return slices.ContainsFunc(p.exceptions, func(e *builtinException) bool {
		return !e.OnlyOne && !e.OneVersion && !e.EvenLast && e.isFor(v) && e.admits(v, file)
	})
}

// favours reports whether an exception for certain users of a variant counts the file among them.
func (p *variantPolicy) favours(v variant, file string) bool {
	return slices.ContainsFunc(p.exceptions, func(e *builtinException) bool {
		return len(e.Users)+len(e.users) > 0 && e.isFor(v) && e.admits(v, file)
	})
}

// usage maps each variant of a dependency to the names of the files that use it.
type usage map[variant][]string

// clashing returns the variants that may not stand side by side, or nothing if all is well.
func (p *variantPolicy) clashing(used usage) []variant {
	all := make([]variant, 0, len(used))
	for v := range used {
		all = append(all, v)
	}
	slices.SortFunc(all, func(a, b variant) int { return strings.Compare(a.String(), b.String()) })
	left := slices.DeleteFunc(slices.Clone(all), func(v variant) bool {
		return slices.ContainsFunc(all, func(wrapper variant) bool { return p.wraps(wrapper, v) })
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

func (e *builtinException) setAside(left []variant, used usage) []variant {
	if e.OneVersion && slices.ContainsFunc(left, func(v variant) bool { return v.version != left[0].version }) {
		return left
	}
	kept := slices.DeleteFunc(slices.Clone(left), func(v variant) bool {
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

// wraps reports whether one variant is only a short name for the other, as Java 11 is for 11.0.27.
func (p *variantPolicy) wraps(wrapper, v variant) bool {
	return p.wrapped && strings.HasPrefix(v.version, wrapper.version+".")
}

// arePythonPair reports whether one variant is for Python 2 and the other for Python 3.
func (p *variantPolicy) arePythonPair(a, b variant) bool {
	inOrder := func(two, three variant) bool {
		if p.twoAndThree {
			return strings.HasPrefix(two.version, "2.") && strings.HasPrefix(three.version, "3.")
		}
		return strings.HasPrefix(two.suffix, "-Python-2.") && three.suffix == ""
	}
	return inOrder(a, b) || inOrder(b, a)
}
