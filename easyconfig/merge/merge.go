// Package merge makes the change between two easyconfigs in a third.
//
// It merges what is written, so comments, constants and branches travel, but it pairs things by what they mean:
// parameters, dependencies and extensions by name, dicts by key, lists by item, options by word, and sums by their file.
// The result is then evaluated, and a part that does not mean what the change meant is taken back as a conflict.
package merge

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A Change is what was done to one file. Both sides must have been evaluated without an error.
type Change struct {
	Old, New *easyconfig.File
	// Except names the parameters whose change stays behind.
	Except []string
}

// A Result is a target with a change made in it.
type Result struct {
	// File has every part of the change that fits, and evaluates. It is the target itself if nothing was edited.
	File *easyconfig.File
	// Carried names the parameters whose values are no longer the target's.
	Carried []string
	// Conflicts are the parts that do not fit. There File is as the target was.
	Conflicts []Conflict
}

// Kind tells why a part of a change does not fit.
type Kind int

// The kinds of Conflict.
const (
	Differs Kind = iota + 1 // the target has another value than either side of the change
	Missing                 // the change edits what the target lacks
	Unfit                   // the merged text would not mean what the change means
)

// A Conflict is a part of a change that the target cannot take.
type Conflict struct {
	Kind  Kind
	Param string
	// Path leads on from the parameter, by the names of items and the keys of dicts.
	Path []string
	// Old, New and Target are code on one line, or "" for what is absent.
	Old, New, Target string
}

// IsOfDependency reports whether the conflict lies in the entry of one dependency, which Path then names first.
func (c Conflict) IsOfDependency() bool { return place{c.Param}.holdsDependencies() && len(c.Path) > 0 }

func (c Conflict) String() string {
	place := strings.Join(append([]string{c.Param}, c.Path...), " > ")
	var does string
	switch {
	case c.Param == wholeFile && c.Old == c.New:
		return "the change cannot be made without breaking this file"
	case c.Old == c.New && c.Old != "" && c.Target != "" && c.Target != c.Old:
		return text.Printable(fmt.Sprintf("%s: the change writes %s in another way, which would not keep this file's %s", place, c.Old, c.Target))
	case c.Old == c.New:
		return text.Printable(place + ": the change would break it, or give it a value that nobody wrote")
	case c.Old == "":
		does = "adds " + c.New
	case c.New == "":
		does = "removes " + c.Old
	default:
		does = "turns " + c.Old + " into " + c.New
	}
	has := "has " + c.Target
	switch {
	case c.Target == "":
		has = "lacks that"
	case c.Kind == Unfit:
		has += ", where that would not mean the same"
	}
	return text.Printable(fmt.Sprintf("%s: the change %s, but this file %s", place, does, has))
}

// maxRounds bounds how often a merge starts anew without the parts that did not evaluate as they should.
const maxRounds = 12

// Onto makes the change in a target, which must have been evaluated without an error.
func (c Change) Onto(target *easyconfig.File) Result {
	switch {
	case c.Old.Source() == c.New.Source():
		return Result{File: target}
	case c.Old.Source() == target.Source() && len(c.Except) == 0:
		return resultOf(target, c.New.Source(), nil)
	}
	m := newMerger(c, target)
	unchanged := m.target.src
	var unfit []Conflict
	for range maxRounds {
		m.conflicts = nil
		merged, faults := m.evaluate(m.file())
		if len(faults) > 0 && m.learnOrder(merged) || m.reword(faults) {
			continue
		}
		if len(faults) == 0 {
			src := m.withoutForeignSums(merged)
			if src == unchanged {
				return Result{File: target, Conflicts: append(m.conflicts, unfit...)}
			}
			return resultOf(target, inFormOf(target.Source(), src), append(m.conflicts, unfit...))
		}
		progress := false
		for _, fault := range faults {
			mended, costs := m.leaveOut(fault)
			progress = progress || mended
			if costs {
				unfit = append(unfit, fault.Conflict)
			}
		}
		if !progress {
			break
		}
	}
	return Result{File: target, Conflicts: slices.Concat(m.conflicts, unfit, []Conflict{{Kind: Unfit, Param: wholeFile}})}
}

// wholeFile stands for the parameter in a conflict that belongs to none.
const wholeFile = "the file"

func resultOf(target *easyconfig.File, src string, conflicts []Conflict) Result {
	if src == target.Source() {
		return Result{File: target, Conflicts: conflicts}
	}
	file, err := easyconfig.Parse(target.Path(), src, target.Options())
	if err != nil {
		return Result{File: target, Conflicts: append(conflicts, Conflict{Kind: Unfit, Param: wholeFile})}
	}
	return Result{File: file, Carried: easyconfig.Changed(target, file), Conflicts: conflicts}
}

// A merger holds the three files of one merge.
type merger struct {
	old, new, target *side
	// isCopy tells that the target is the old file's very build, so that all that differs in it is an edit.
	isCopy bool
	// isElsewhere tells that the result will have another toolchain than the new file, and so other versions of dependencies.
	isElsewhere bool
	// versions turns the version of each file into one mark, so that foo-1.0.tar.gz and foo-2.0.tar.gz are alike.
	versions *strings.Replacer
	// keepsSchemes tells that the change is about http and https. Otherwise the two are alike.
	keepsSchemes bool
	// left holds the places whose change stays behind, and lent the variables that the target takes although they are not new.
	left, lent map[string]bool
	// parts holds the names of extensions and components by their keys.
	parts map[string]string
	// order holds the position of each file in its list, once a round has merged the lists.
	order     map[summedFile]int
	conflicts []Conflict
}

func newMerger(c Change, target *easyconfig.File) *merger {
	m := &merger{left: map[string]bool{}, lent: map[string]bool{}, parts: map[string]string{}, versions: strings.NewReplacer()}
	// A shorter version turns up by chance.
	if a, b := c.New.Version(), target.Version(); a != b && min(len(a), len(b)) >= 3 {
		if len(a) < len(b) {
			a, b = b, a
		}
		m.versions = strings.NewReplacer(a, "%(version)s", b, "%(version)s")
	}
	m.isCopy, m.isElsewhere = c.Old.Spec() == target.Spec(), c.isElsewhere(target)
	m.old, m.new, m.target = m.sideOf(c.Old), m.sideOf(c.adapted(target)), m.sideOf(target)
	m.keepsSchemes = changesScheme(c.Old, c.New)
	for _, name := range c.Except {
		m.left[name] = true
	}
	// A value may be spread over statements in any way, so only all of them tell that the target has the change already.
	was, has := m.old.statements(), m.target.statements()
	for name, now := range m.new.statements() {
		at, o, n, t := place{name}, m.old.file.Param(name), m.new.file.Param(name), m.target.file.Param(name)
		if len(was[name]) != len(now) && len(was[name]) > 0 && alike(now, has[name]) || at.holdsOptions() && !at.isRepeated(o, n, t) && m.hasWords(o, n, t) {
			m.left[name] = true
		}
	}
	return m
}

// changesScheme reports whether a change moves an address between http and https on its server.
func changesScheme(old, now *easyconfig.File) bool {
	was, is := text.Distinct(serverPattern.FindAllString(old.Source(), -1)), text.Distinct(serverPattern.FindAllString(now.Source(), -1))
	return slices.ContainsFunc(is, func(server string) bool {
		return slices.ContainsFunc(was, func(other string) bool { return other != server && secure(other) == secure(server) })
	})
}

var serverPattern = regexp.MustCompile(`https?://[^/'"\s]+`)

func secure(s string) string { return strings.ReplaceAll(s, "http://", "https://") }

func (c Change) isElsewhere(target *easyconfig.File) bool {
	follows := target.Toolchain() == c.Old.Toolchain() && !slices.Contains(c.Except, "toolchain")
	return !follows && target.Toolchain() != c.New.Toolchain()
}

// A place is a parameter, and then the names and keys that lead into its value.
type place []string

func (p place) with(name string) place {
	if name == "" {
		return p
	}
	return append(slices.Clip(p), name)
}

func (p place) key() string { return strings.Join(p, "\x00") }

func (p place) last() string {
	if len(p) == 0 {
		return ""
	}
	return p[len(p)-1]
}

func (p place) holdsOptions() bool {
	return strings.HasSuffix(p.last(), "opts") && p.last() != "toolchainopts"
}

// isRepeated reports whether the target has a list of options, one for each round of its build, where the change has one string.
func (p place) isRepeated(o, n, t easyconfig.Value) bool {
	return p.holdsOptions() && t.IsSequence() && !o.IsSequence() && !n.IsSequence()
}

func (p place) holdsDependencies() bool {
	return strings.HasSuffix(p.last(), "dependencies") && p.last() != "osdependencies"
}

func (p place) holdsParts() bool { return p.last() == "exts_list" || p.last() == "components" }

func (p place) holdsPatches() bool { return strings.HasSuffix(p.last(), "patches") }

func (p place) holdsSums() bool { return p.last() == "checksums" }

// holdsNamed reports whether the items of a list are told apart by the name that they begin with.
func (p place) holdsNamed() bool { return p.holdsDependencies() || p.holdsParts() || p.holdsPatches() }

func (p place) parent() place { return p[:max(len(p)-1, 0)] }

func conflictAt(at place, kind Kind, old, now, target string) Conflict {
	if len(at) == 0 {
		at = place{wholeFile}
	}
	return Conflict{kind, at[0], at[1:], gist(old, now, target), gist(now, old, target), gist(target, old, now)}
}

func (m *merger) conflict(at place, old, now, target string) {
	kind := Differs
	if target == "" {
		kind = Missing
	}
	m.conflicts = append(m.conflicts, conflictAt(at, kind, old, now, target))
}

// gist puts code on one line. If it is long, dots stand for the words that the other files have too.
func gist(code string, others ...string) string {
	const short, longest = 60, 240
	words := strings.Fields(code)
	others = slices.DeleteFunc(others, func(other string) bool { return other == "" })
	if len(code) > short && len(others) > 0 {
		holders := map[string]int{}
		for _, other := range others {
			for _, word := range text.Distinct(strings.Fields(other)) {
				holders[word]++
			}
		}
		for i, word := range words {
			if holders[word] == len(others) {
				words[i] = "..."
			}
		}
		if words = slices.Compact(words); len(words) == 1 && words[0] == "..." {
			words = strings.Fields(code)
		}
	}
	line := []rune(strings.Join(words, " "))
	if len(line) > longest {
		return string(line[:longest/2]) + " ... " + string(line[len(line)-longest/2:])
	}
	return string(line)
}

// pick merges what cannot be taken apart, and lets the target win if both have changed it.
func pick[T comparable](old, now, target T) T {
	if target == old {
		return now
	}
	return target
}
