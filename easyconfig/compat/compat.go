// Package compat knows which versions of a software stack work together, such as CUDA and GCC.
//
// The rules are data, each with a reason and a source. Some are built in, and a site adds its own in the
// same format, which docs/compatibility.md describes.
package compat

import (
	"fmt"
	"slices"
	"strings"
)

// Capability names one value of cuda_compute_capabilities, where other items name software.
const Capability = "cuda_compute_capabilities"

// Item is one member of a stack: the software being built, its compiler, a dependency, a Python
// extension or a compute capability.
type Item struct {
	Name, Version string
}

// String returns the item as a message names it.
func (i Item) String() string { return label(i.Name) + " " + i.Version }

func label(name string) string {
	if name == Capability {
		return "compute capability"
	}
	return name
}

// Kind says what breaking a rule means.
type Kind string

// The kinds of rule.
const (
	Required  Kind = "required"    // the combination does not build or run
	Qualified Kind = "qualified"   // the maker has not tested it
	EndOfLife Kind = "end-of-life" // it works, but gets no more fixes
)

// Violation is an item that lies outside the versions which a rule asks for.
type Violation struct {
	Rule    string // the rule's name in its file
	Kind    Kind
	Because []Item // the items that made the rule apply
	Found   Item   // the item that breaks it

	wanted         string // the versions that would do
	reason, source string
}

// String says what is wrong, why, and who says so.
func (v Violation) String() string {
	subject, name := describe(v.Because), label(v.Found.Name)
	var fault string
	switch {
	case v.Kind == EndOfLife:
		fault = fmt.Sprintf("%s is past its end of life, use %s", v.Found, v.wanted)
	case subject == "":
		fault = fmt.Sprintf("%s should be %s, not %s", name, v.wanted, v.Found.Version)
	case v.Kind == Qualified:
		fault = fmt.Sprintf("%s is qualified with %s %s, not %s", subject, name, v.wanted, v.Found.Version)
	default:
		fault = fmt.Sprintf("%s needs %s %s, not %s", subject, name, v.wanted, v.Found.Version)
	}
	return fmt.Sprintf("%s: %s (%s)", fault, v.reason, v.source)
}

// describe lists items as in "PyTorch 2.9.0 with compute capability 10.0, 12.0".
func describe(items []Item) string {
	var s strings.Builder
	for i, item := range items {
		switch {
		case i == 0:
			s.WriteString(item.String())
		case item.Name == items[i-1].Name:
			s.WriteString(", " + item.Version)
		default:
			s.WriteString(" with " + item.String())
		}
	}
	return s.String()
}

// Rules is a set of rules. The zero value holds the built-in ones, which are read at first use.
// It is safe for concurrent use.
type Rules struct {
	extended *ruleSet
}

func (r Rules) set() *ruleSet {
	if r.extended != nil {
		return r.extended
	}
	return builtin()
}

// Check returns the violations in a stack, in the order of the rules. A name may occur several times.
// A rule says nothing of software that the stack lacks, nor of a version that it cannot compare.
func (r Rules) Check(stack []Item) []Violation {
	set := r.set()
	known := make(members, 0, 8)
	for _, item := range stack {
		name, ok := set.names[item.Name]
		if ok && len(known) < maxMembers && !known.hasVersion(name, item.Version) {
			known = append(known, member{name, item})
		}
	}
	if len(known) == 0 {
		return nil
	}
	var violations []Violation
	for _, rule := range set.rules {
		violations = append(violations, rule.check(known)...)
	}
	return violations
}

// Relate reports whether one rule names both of two kinds of software, which may be the same.
func (r Rules) Relate(a, b string) bool {
	set := r.set()
	first, second := set.names[a], set.names[b]
	if first == "" || second == "" {
		return false
	}
	for _, rule := range set.rules {
		if rule.names(first) && rule.names(second) {
			return true
		}
	}
	return false
}

// member is an item under the name that the rules use for it.
type member struct {
	name string
	item Item
}

type members []member

// maxMembers bounds the work on an absurd stack. A real one has about ten items that any rule names.
const maxMembers = 256

func (m members) hasVersion(name, version string) bool {
	return slices.ContainsFunc(m, func(one member) bool { return one.name == name && one.item.Version == version })
}

func (m members) has(c condition) bool {
	return slices.ContainsFunc(m, func(one member) bool { return one.name == c.name })
}

// where returns the items of the condition's software that certainly do, or certainly do not, meet it.
func (m members) where(c condition, meets bool) []Item {
	var items []Item
	for _, one := range m {
		if one.name != c.name {
			continue
		}
		if ok, known := c.allows(one.item.Version); known && ok == meets {
			items = append(items, one.item)
		}
	}
	return items
}

type rule struct {
	name, reason, source string
	kind                 Kind
	when, require        []condition
}

func (r *rule) check(stack members) []Violation {
	// Names first: comparing versions costs far more, and most rules are about other software.
	for _, c := range r.when {
		if !stack.has(c) {
			return nil
		}
	}
	if !slices.ContainsFunc(r.require, stack.has) {
		return nil
	}
	var because []Item
	for _, c := range r.when {
		items := stack.where(c, true)
		if len(items) == 0 {
			return nil
		}
		because = append(because, items...)
	}
	var violations []Violation
	for _, c := range r.require {
		for _, found := range stack.where(c, false) {
			// With two versions of one software, only the one that the rule is about can break it.
			if r.isAbout(c.name) && !slices.Contains(because, found) {
				continue
			}
			violations = append(violations, Violation{r.name, r.kind, because, found, c.String(), r.reason, r.source})
		}
	}
	return violations
}

func (r *rule) names(name string) bool {
	return r.isAbout(name) || slices.ContainsFunc(r.require, func(c condition) bool { return c.name == name })
}

func (r *rule) isAbout(name string) bool {
	return slices.ContainsFunc(r.when, func(c condition) bool { return c.name == name })
}
