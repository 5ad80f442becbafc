// Package meson follows the files of a Meson project as "meson setup" would, without running anything.
package meson

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// Read reads the project in the starting folder, given the words for "meson setup".
func Read(s *survey.Survey, words []string) {
	if s.File = s.First(s.Start, "meson.build"); s.File == "" {
		return
	}
	s.Within(func() {
		p := &project{Survey: s, parsed: map[string]*node{}, glanced: map[string]bool{}}
		p.readOptions(words)
		p.readWraps()
		s.Explore(func(t *survey.Trial) {
			r := p.newRun(t)
			t.Under(p.understood, func() { r.enter(s.Start) })
		})
		p.noteDocumentTools()
	})
}

// A project is what stays the same from one trial to the next.
type project struct {
	*survey.Survey
	parsed     map[string]*node // by file
	glanced    map[string]bool  // the files of tests that were searched
	defaults   map[string]value // of the project's own options
	given      map[string]string
	understood survey.Truth      // Maybe if a word could be any option
	wraps      map[string]wrap   // by subproject
	providers  map[string]string // the subproject for a dependency
}

func (p *project) file(name string) *node {
	if p.parsed[name] == nil {
		n, err := parse(p.Survey, p.Text(name))
		if err != nil {
			p.Damage(name, err.Error())
			n = &node{form: block}
		}
		p.parsed[name] = n
	}
	return p.parsed[name]
}

// A run is a trial of a project.
type run struct {
	*survey.Trial
	project       *project
	vars          *survey.Scope[value]
	file          string
	entered, own  map[string]bool // folders; and the dependencies and programs that the project overrides
	name, version value
	settings      map[string]string // the project's default_options

	left survey.Truth // of the statements that are being read
	jump distance
}

// A distance tells how far a jump goes.
type distance uint8

const (
	toNextRound distance = iota
	outOfLoop
	outOfFile
)

func (p *project) newRun(t *survey.Trial) *run {
	r := &run{Trial: t, project: p, entered: map[string]bool{}, own: map[string]bool{}}
	r.vars = survey.NewScope(t, r.join, func(name string) value {
		switch name {
		case "meson":
			return object(name)
		case "host_machine", "build_machine", "target_machine":
			return object("machine")
		}
		return value{}
	})
	return r
}

// enter reads the file of a folder.
func (r *run) enter(folder string) {
	file := path.Join(folder, "meson.build")
	if r.entered[file] {
		return
	}
	if r.IsAuxiliary(folder) {
		r.noteExtras(file)
		return
	}
	outer, further := r.file, r.jump
	r.file, r.entered[file] = file, true
	r.evaluate(r.project.file(file))
	r.file, r.entered[file], r.left, r.jump = outer, false, survey.No, further
}

var forTests = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[\w-]*(?:test|example|demo|sample|bench|fuzz)[\w-]*$`)
})

var forDocuments = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:\w+[_-])?(?:docs?|documentation|man|man[_-]?pages)$`)
})

// turned returns the word that turns an option from its default, or "".
func (p *project) turned(option string) string {
	switch v := p.defaults[option]; v.kind {
	case isFeature:
		return "-D" + option + "=disabled"
	case isTruth:
		return "-D" + option + "=" + strconv.FormatBool(v.holds() == survey.No)
	default:
		return ""
	}
}

// noteDocumentTools keeps the programs without which the documents may stop the build, if an option leaves those out.
func (p *project) noteDocumentTools() {
	for _, r := range p.Requires {
		mayStop := r.Necessity == requirement.Required || r.Necessity == requirement.Unknown
		if off := p.turned(r.Switch); off != "" && mayStop && r.Kind == requirement.Program && forDocuments().MatchString(r.Switch) {
			p.Extras = append(p.Extras, requirement.Extra{Requirement: r, Off: off, IsUnsure: r.Necessity == requirement.Unknown})
		}
	}
}

// noteExtras keeps the dependencies that a folder of tests asks for at its top, under no condition.
func (r *run) noteExtras(file string) {
	if r.Reach != survey.Yes || r.project.glanced[file] {
		return
	}
	r.project.glanced[file] = true
	top, err := parse(r.Survey, r.Text(file))
	if err != nil {
		return
	}
	var off string
	if forTests().MatchString(r.Switch) {
		off = r.project.turned(r.Switch)
	}
	for _, n := range top.parts {
		if n.form == choice { // which may leave the folder
			break
		}
		if n.form == assignment {
			n = n.parts[0]
		}
		if n.form != call || n.text != "dependency" || len(n.parts) == 0 || n.parts[0].form != literal || slices.ContainsFunc(n.parts, func(part *node) bool {
			return part.form == keyword && part.text == "required" && (part.parts[0].form != literal || part.parts[0].value.holds() != survey.Yes)
		}) {
			continue
		}
		name := n.parts[0].value.text
		if _, isSettled := r.OnLinux(requirement.PkgConfig, name); !isSettled && !r.own[name] {
			r.Extras = append(r.Extras, requirement.Extra{Requirement: requirement.Requirement{Kind: requirement.PkgConfig, Name: name, File: file, Line: n.line}, Off: off})
		}
	}
}

func (r *run) leave(to distance) {
	if r.left = survey.Yes; r.Reach != survey.No {
		r.jump = max(r.jump, to)
	}
}

// land ends a jump that goes no further than here.
func (r *run) land(at distance) {
	if r.jump <= at {
		r.left, r.jump = survey.No, toNextRound
	}
}

func (r *run) evaluate(n *node) value {
	r.Enter()
	defer r.Leave()
	switch n.form {
	case literal:
		return n.value
	case template:
		return r.format(n.text, r.vars.Get)
	case variable:
		return r.vars.Get(n.text)
	case array:
		return value{kind: isList, items: r.arguments(n.parts).positional}
	case dictionary:
		return value{kind: isDictionary, items: r.arguments(n.parts).positional}
	case call:
		return r.call(n, r.arguments(n.parts))
	case method:
		return r.method(n, r.evaluate(n.parts[0]), r.arguments(n.parts[1:]))
	case index:
		item, _ := r.item(r.evaluate(n.parts[0]), r.evaluate(n.parts[1]))
		return item
	case operation:
		return r.operation(n)
	case assignment:
		r.vars.Set(n.text, r.evaluate(n.parts[0]))
	case block:
		r.vars.Sequence(len(n.parts), &r.left, func(i int) {
			r.Consulted = ""
			r.evaluate(n.parts[i])
		})
	case choice:
		return r.choose(r.evaluate(n.parts[0]).holds(), n.parts[1], n.parts[2])
	case loop:
		r.loop(n)
	case jump:
		r.leave(map[string]distance{"break": outOfLoop}[n.text])
	}
	return value{}
}

func (r *run) choose(condition survey.Truth, then, otherwise *node) value {
	var a, b value
	r.vars.Branch(condition, &r.left, func() { a = r.evaluate(then) }, func() { b = r.evaluate(otherwise) })
	if condition == survey.Maybe {
		return r.join(a, b)
	}
	if condition == survey.Yes {
		return a
	}
	return b
}

func (r *run) operation(n *node) value {
	a := r.evaluate(n.parts[0])
	second := survey.Maybe
	readSecond := func() { second = r.evaluate(n.parts[1]).holds() }
	switch n.text {
	case "and":
		r.Under(a.holds(), readSecond)
		return truth(min(a.holds(), second))
	case "or":
		r.Under(a.holds().Not(), readSecond)
		return truth(max(a.holds(), second))
	}
	return r.operate(n.text, a, r.evaluate(n.parts[1]))
}

func (r *run) loop(n *node) {
	over := r.evaluate(n.parts[0])
	rounds, option := len(over.items)/len(n.names), r.Consulted
	round := func(items []value) {
		r.Consulted = option
		for i, name := range n.names {
			r.vars.Set(name, items[i])
		}
		r.evaluate(n.parts[1])
		r.land(toNextRound)
	}
	r.vars.Sequence(rounds+1, &r.left, func(i int) {
		if i < rounds {
			round(over.items[i*len(n.names):])
		} else if over.open || over.kind != isList && over.kind != isDictionary {
			r.vars.Branch(survey.Maybe, &r.left, func() { round(make([]value, len(n.names))) }, func() {})
		}
	})
	r.land(outOfLoop)
}

type arguments struct {
	positional []value
	named      map[string]value
	open       bool // there may be further named ones
}

func (r *run) arguments(parts []*node) (a arguments) {
	for _, part := range parts {
		if part.form != keyword {
			a.positional = append(a.positional, r.evaluate(part))
			continue
		}
		if a.named == nil {
			a.named = map[string]value{}
		}
		v := r.evaluate(part.parts[0])
		if part.text != "kwargs" {
			a.named[part.text] = v
			continue
		}
		a.open = v.open || v.kind != isDictionary
		for i := 1; i < len(v.items); i += 2 {
			r.Spend(len(v.items[i-1].text))
			a.named[v.items[i-1].text] = v.items[i]
		}
	}
	return a
}

func (a arguments) at(i int) value { return a.or(i, value{}) }

func (a arguments) or(i int, absent value) value {
	if i < len(a.positional) {
		return a.positional[i]
	}
	return absent
}

func (a arguments) get(name string, absent value) value {
	if v, given := a.named[name]; given || a.open {
		return v
	}
	return absent
}

func (r *run) place(n *node) string { return r.file + ":" + strconv.Itoa(n.line) }
