package cmake

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// This file holds the variables, and the means to try several branches from one state and join what they leave.

// A scope holds the variables of a folder or a function.
type scope struct {
	values  map[string]string
	parent  *scope
	isEnded bool
}

func newScope(parent *scope) *scope { return &scope{values: map[string]string{}, parent: parent} }

func (s *scope) get(name string) string {
	for ; s != nil; s = s.parent {
		if value, found := s.values[name]; found {
			return value
		}
	}
	return undefined
}

type slot struct {
	scope *scope
	name  string
}

// A change is an entry of the journal: what a slot held before.
type change struct {
	slot
	before string
}

// An outcome is what a branch has changed.
type outcome map[slot]string

func (r *run) put(s *scope, name, value string) {
	if !r.spend(2+(len(name)+len(value))/bytesPerStep) || !r.fits(len(value)) {
		return
	}
	before := s.get(name)
	// Projects gather thousands of file names one by one, which would take quadratic time.
	if added, isExtended := strings.CutPrefix(value, before); isExtended && added != "" && len(before) > maxFollowedBytes {
		if value = before; !strings.HasSuffix(before, unknown) {
			value += added[:1] + unknown
		}
	}
	if r.doubts > 0 { // nothing else is ever taken back
		r.journal = append(r.journal, change{slot{s, name}, before})
	}
	s.values[name] = value
}

// fits reports whether a text of that length may be made, and ends the run if not.
func (r *run) fits(length int) bool {
	if length > maxValueBytes {
		r.giveUp(fmt.Sprintf("a value grows beyond %d MiB", maxValueBytes>>20))
	}
	return length <= maxValueBytes
}

func (r *run) set(name, value string) { r.put(r.scope, name, value) }

// setAbove sets a variable of the caller, which the current scope does not see.
func (r *run) setAbove(name, value string) {
	if r.scope.parent != nil {
		r.set(name, r.scope.get(name))
		r.put(r.scope.parent, name, value)
	}
}

// since returns the changes after some length of the journal.
func (r *run) since(mark int) outcome {
	changed := outcome{}
	r.spend(2 * (len(r.journal) - mark))
	for _, c := range r.journal[mark:] {
		if !c.scope.isEnded {
			changed[c.slot] = c.scope.get(c.name)
		}
	}
	return changed
}

// undo takes those changes back, and returns them.
func (r *run) undo(mark int) outcome {
	changed := r.since(mark)
	for i := len(r.journal) - 1; i >= mark; i-- {
		c := r.journal[i]
		c.scope.values[c.name] = c.before
	}
	r.journal = r.journal[:mark]
	return changed
}

// join makes the state what holds after any one of some outcomes.
func (r *run) join(outcomes []outcome) {
	joined := outcome{}
	for _, o := range outcomes {
		for s, value := range o {
			if _, isDone := joined[s]; isDone || s.scope.isEnded {
				continue
			}
			for _, other := range outcomes {
				second, isChanged := other[s]
				if !isChanged {
					second = s.scope.get(s.name)
				}
				if !r.spend(1 + len(second)/bytesPerStep) {
					return
				}
				value = either(value, second)
			}
			joined[s] = value
		}
	}
	for s, value := range joined {
		r.put(s.scope, s.name, value)
	}
}

// stored returns a variable that the project or the command line has set.
func (r *run) stored(name string) string {
	value := r.scope.get(name)
	if value == undefined {
		value = r.cache.get(name)
	}
	if !r.spend(len(value)/bytesPerStep + r.depth/16) {
		return unknown
	}
	return value
}

var (
	setByCMake = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^CMAKE_(.*_VERSION|(C|CXX|Fortran|CUDA|ASM|HOST|SYSTEM|SHARED|STATIC|EXE|MODULE_LINKER|LIBRARY|PLATFORM)_.*|.*_(PROGRAM|COMMAND)|AR|RANLIB|LINKER|ROOT|SYSTEM)$`)
	})
	foundPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`_(LIBRARY|LIBRARIES|LIBS|INCLUDES?|DIRS?|EXECUTABLE|COMPILER|CONFIG)$`)
	})
)

// variable returns a variable's value, or undefined. Those that a package may have set are unknown.
func (r *run) variable(name string) string {
	if !isKnown(name) {
		return unknown
	}
	value := r.stored(name)
	delete(r.unread, name)
	if r.isTesting && (r.options[name] || r.defines[name] != "" && !strings.HasPrefix(name, "CMAKE_") || value == undefined && !strings.HasPrefix(name, "CMAKE_") && r.nameMatches(switchLike(), name)) {
		r.tested = append(r.tested, name)
		if r.ignoresOptions || r.isBlind && value == undefined {
			return unknown
		}
	}
	if value != undefined {
		return value
	}
	if strings.HasPrefix(name, "CMAKE_") && r.nameMatches(setByCMake(), name) && !r.lacksLanguageOf(name) {
		return unknown
	}
	lower := strings.ToLower(name[:min(len(name), maxNameBytes)])
	for end := range len(lower) {
		if lower[end] != '_' {
			continue
		}
		switch found := isOn(r.packages.get(lower[:end])); {
		case found == no:
		case found == yes && strings.HasSuffix(name, "_FOUND"):
			return "TRUE"
		case found == yes && r.nameMatches(foundPath(), name):
			return something
		default:
			return unknown
		}
	}
	return undefined
}

// lacksLanguageOf reports whether a variable describes the compiler of a language that is not enabled.
func (r *run) lacksLanguageOf(name string) bool {
	language, _, found := strings.Cut(strings.TrimPrefix(name, "CMAKE_"), "_COMPILER")
	return found && r.cache.get("CMAKE_"+language+"_COMPILER_LOADED") == undefined
}

// text returns a variable as ${name} does.
func (r *run) text(name string) string { return defined(r.variable(name)) }

func defined(value string) string {
	if value == undefined {
		return ""
	}
	return value
}

// expand replaces the references and escapes of an argument.
func (r *run) expand(a argument) string {
	if a.isBracket || !strings.ContainsAny(a.text, `$\`) {
		r.spend(len(a.text) / bytesPerStep)
		return a.text
	}
	type reference struct {
		kind  string
		start int
	}
	var open []reference
	out := make([]byte, 0, 64)
	for s := a.text; s != ""; {
		n := 1
		switch {
		case s[0] == '\\' && len(s) > 1:
			n = 2
			if i := strings.IndexByte("nrt;\n", s[1]); i >= 0 {
				out = append(out, [...]string{"\n", "\r", "\t", `\;`, ""}[i]...)
			} else {
				out = append(out, s[1])
			}
		case s[0] == '$' && (strings.HasPrefix(s, "${") || strings.HasPrefix(s, "$ENV{") || strings.HasPrefix(s, "$CACHE{")):
			n = strings.IndexByte(s, '{') + 1
			open = append(open, reference{s[1 : n-1], len(out)})
		case s[0] == '}' && len(open) > 0:
			last := open[len(open)-1]
			value := r.referred(last.kind, string(out[last.start:]))
			if !r.spend(1+len(value)/bytesPerStep) || !r.fits(len(out)+len(value)) {
				return unknown
			}
			open, out = open[:len(open)-1], append(out[:last.start], value...)
		default:
			out = append(out, s[0])
		}
		s = s[n:]
	}
	r.spend(len(a.text) / bytesPerStep)
	return string(out)
}

func (r *run) referred(kind, name string) string {
	switch kind {
	case "ENV": // modules may set any
		return unknown
	case "CACHE":
		return defined(r.cache.get(name))
	}
	if value := r.macro.get(name); value != undefined { // only ${name} reaches the argument of a macro
		return value
	}
	return r.text(name)
}

// arguments expands those of a command, and tells which were quoted.
func (r *run) arguments(c *command) (all words, quoted []bool) {
	length := 0
	for _, a := range c.args {
		text := r.expand(a)
		switch length += len(text); {
		case !r.fits(length):
			return nil, nil
		case a.isQuoted:
			all, quoted = append(all, text), append(quoted, true)
		case text != "" && !strings.Contains(text, ";"):
			all, quoted = append(all, text), append(quoted, false)
		default:
			for _, item := range items(text) {
				if item != "" {
					all, quoted = append(all, item), append(quoted, false)
				}
			}
		}
	}
	r.spend(1 + (len(all)+len(c.args))/4)
	return all, quoted
}
