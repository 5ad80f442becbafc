package survey

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// A Trial is one reading of a build, on a machine that lacks some things and has all else.
type Trial struct {
	*Survey
	// Reach tells whether the build comes to the present place, and Switch is the option that decides that.
	Reach  Truth
	Switch string
	// Consulted is the option on which the present statement has depended so far.
	Consulted string

	full      *Trial // that in which nothing is missing, if this is another
	missing   map[thing]bool
	lookups   []*lookup
	byThing   map[thing]*lookup
	stops     map[string]Truth // by place
	stopped   bool
	installed []Item
}

// A thing is what a look-up asks for.
type thing struct {
	kind             requirement.Kind
	name, min, below string
}

type lookup struct {
	requirement.Requirement
	thing   thing
	reach   Truth
	insists bool // the build surely stops here without it
	asked   bool
	given   bool // it is never taken to be missing
}

// NewTrial returns a trial in which nothing is missing.
func (s *Survey) NewTrial() *Trial {
	return &Trial{Survey: s, Reach: Yes, byThing: map[thing]*lookup{}, stops: map[string]Truth{}}
}

func (t *Trial) record(r requirement.Requirement) *lookup {
	key := thing{r.Kind, r.Name, r.Bounds.Min, r.Bounds.Below}
	l := t.byThing[key]
	if l == nil {
		checkCount(len(t.lookups))
		l = &lookup{thing: key}
		t.byThing[key], t.lookups = l, append(t.lookups, l)
	}
	if l.Name == "" || t.Reach > l.reach {
		r.Switch = cmp.Or(t.Consulted, t.Switch)
		l.Requirement, l.reach = r, t.Reach
	}
	return l
}

var sorts = map[requirement.Kind]facts.Sort{
	requirement.PkgConfig: facts.PackageName, requirement.CMakePackage: facts.PackageName,
	requirement.Library: facts.LibraryName, requirement.Header: facts.HeaderName, requirement.Program: facts.ProgramName,
}

// OnLinux tells whether the system has a thing. If no dependency could change that, the answer is settled.
func (s *Survey) OnLinux(kind requirement.Kind, name string) (found Truth, settled bool) {
	sort, sorted := sorts[kind]
	known, asked := s.onLinux[thing{kind: kind, name: name}]
	if asked {
		return known.found, known.settled
	}
	s.Spend(32 * (bytesPerStep + len(name)))
	switch {
	case name == "" || !IsKnown(name):
		known = answer{Maybe, true}
	case kind == requirement.Header && path.Ext(name) == "" && slices.Contains([]string{".", "tr1", "ext", "experimental"}, path.Dir(name)):
		known = answer{Maybe, true} // of C++ itself
	case sorted && facts.IsForeign(sort, name):
		known = answer{No, true}
	case sorted && facts.SystemBrings(sort, name):
		known = answer{Yes, true}
		if strings.Contains(name, "/") || strings.Contains(name, "intrin") || strings.HasPrefix(name, "arm_") {
			known.found = Maybe // the table has patterns for these, which match those of other machines too
		}
	}
	if s.onLinux == nil {
		s.onLinux = map[thing]answer{}
	}
	s.onLinux[thing{kind: kind, name: name}] = known
	return known.found, known.settled
}

type answer struct {
	found   Truth
	settled bool
}

// Look looks for a thing, or for one of its Others. If insists holds, the build stops when that fails.
func (t *Trial) Look(r requirement.Requirement, insists Truth) Truth {
	var open []string
	best := No
	for _, name := range append([]string{r.Name}, r.Others...) {
		if found, settled := t.OnLinux(r.Kind, name); settled {
			best = max(best, found)
		} else {
			open = append(open, name)
		}
	}
	if len(open) == 0 || best == Yes {
		return best
	}
	if r.Name, r.Others = open[0], nil; len(open) > 1 {
		r.Others = open[1:]
	}
	l := t.record(r)
	if insists = min(insists, best.Not()); insists == Yes && t.Reach == Yes && !l.asked {
		l.insists = true // after an earlier look-up, the build might not have come here without it
	}
	l.asked = l.asked || t.Reach != No
	if !t.missing[l.thing] {
		return Yes
	}
	t.Under(insists, func() { t.Stop(r.Place()) })
	return best
}

// Use notes a thing that the build uses here, without asking whether it is there. It has its Necessity at most.
func (t *Trial) Use(r requirement.Requirement) { t.record(r).given = true }

// Install notes what is installed here. Only what is sure counts.
func (t *Trial) Install(sort Sort, name string) {
	if t.Reach == Yes && IsKnown(name) {
		t.installed = append(t.installed, Item{sort, name})
	}
}

// A halt unwinds a trial that has surely failed.
type halt struct{}

// Stop says that the build fails at a place. If it does so even when nothing is missing, that proves nothing, and it goes on.
func (t *Trial) Stop(place string) {
	if t.Reach == No {
		return
	}
	t.stops[place] = max(t.stops[place], t.Reach)
	if t.Reach == Yes && t.full != nil && t.full.stops[place] != Yes {
		panic(halt{})
	}
}

// Under reads what happens only if a condition holds. What never happens is read once, to learn what an option turns off.
func (t *Trial) Under(condition Truth, read func()) {
	reach, option := t.Reach, t.Switch
	t.Reach, t.Switch = min(reach, condition), cmp.Or(t.Consulted, option)
	if reach == No {
		t.Switch = option
	}
	if t.Reach != No || t.full == nil && t.Switch != "" {
		read()
	}
	t.Reach, t.Switch = reach, option
}

func (s *Survey) try(read func(*Trial), full *Trial, missing map[thing]bool) (t *Trial) {
	t = s.NewTrial()
	t.full, t.missing = full, missing
	depth := s.depth
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case halt:
			t.stopped, s.depth = true, depth
		default:
			panic(cause)
		}
	}()
	read(t)
	return t
}

// mayStop reports whether a trial may fail at a place where another does not.
func (t *Trial) mayStop(other *Trial) bool {
	for place, reach := range t.stops {
		if reach > other.stops[place] {
			return true
		}
	}
	return false
}

// Explore learns what a build needs by reading it many times. First all is found. Then one thing after another is taken away
// for good, unless the build would stop. It returns that first trial, and the last that passed.
func (s *Survey) Explore(read func(*Trial)) (full, bare *Trial) {
	full = s.try(read, nil, nil)
	e := exploration{Survey: s, read: read, full: full, bare: full, missing: map[thing]bool{}, doubtful: map[thing]bool{}, queued: map[thing]bool{}}
	e.enqueue(full)
	for i := 0; i < len(e.queue); i++ {
		e.takeAway(e.queue[i])
	}
	for _, l := range e.queue {
		if r, counts := e.judge(l); counts {
			s.Add(r)
		}
	}
	for _, l := range full.lookups {
		if l.reach == No && l.Switch != "" && !e.queued[l.thing] {
			l.Necessity = requirement.Off
			s.Add(l.Requirement)
		}
	}
	always := map[Item]bool{}
	for _, item := range e.bare.installed {
		always[item] = true
	}
	s.Installed = slices.DeleteFunc(full.installed, func(item Item) bool { return !always[item] })
	return full, e.bare
}

type exploration struct {
	*Survey
	read       func(*Trial)
	full, bare *Trial
	queue      []*lookup
	queued     map[thing]bool
	missing    map[thing]bool // in the bare trial
	doubtful   map[thing]bool // the build may stop without these
}

func (e *exploration) enqueue(t *Trial) {
	for _, l := range t.lookups {
		if l.reach != No && !e.queued[l.thing] {
			checkCount(len(e.queue))
			e.queued[l.thing], e.queue = true, append(e.queue, l)
		}
	}
}

// without tries the bare machine, less one thing and with some others.
func (e *exploration) without(gone thing, back ...thing) *Trial {
	e.Spend(bytesPerStep * len(e.missing))
	missing := maps.Clone(e.missing)
	missing[gone] = true
	for _, key := range back {
		delete(missing, key)
	}
	return e.try(e.read, e.full, missing)
}

func (e *exploration) takeAway(l *lookup) {
	if now := e.bare.byThing[l.thing]; l.given || now != nil && now.insists {
		return
	}
	if t := e.without(l.thing); !t.stopped {
		e.missing[l.thing], e.doubtful[l.thing] = true, t.mayStop(e.bare)
		e.bare = t
		e.enqueue(t)
	}
}

// judge tells how pressing a look-up is. One that is made only after another has failed counts only as its alternative.
func (e *exploration) judge(l *lookup) (r requirement.Requirement, counts bool) {
	r = l.Requirement
	first, last := cmp.Or(e.full.byThing[l.thing], &lookup{}), cmp.Or(e.bare.byThing[l.thing], &lookup{})
	switch {
	case l.given:
		if first.reach != Yes || last.reach != Yes {
			r.Necessity = max(r.Necessity, requirement.Optional, NecessityAt(l.reach))
		}
		return r, true
	case first.insists && last.insists:
		return r, true
	case !e.missing[l.thing] && (last.insists || e.without(l.thing).stopped):
		if first.insists || e.try(e.read, e.full, map[thing]bool{l.thing: true}).stopped {
			return r, true
		}
		return e.withAlternatives(l), true
	}
	r.Necessity = requirement.Optional
	if l.reach == Maybe || e.doubtful[l.thing] {
		r.Necessity = requirement.Unknown
	}
	return r, first.reach != No || r.Necessity == requirement.Unknown
}

// withAlternatives returns the requirement for a last resort, led by what the build would rather have.
func (e *exploration) withAlternatives(resort *lookup) requirement.Requirement {
	var choices []*lookup
	for _, l := range e.queue {
		if l == resort || e.missing[l.thing] && !e.without(resort.thing, l.thing).stopped {
			choices = append(choices, l)
		}
	}
	r := choices[0].Requirement
	if len(choices) == 1 { // only several things together replace it
		r.Necessity = requirement.Unknown
	}
	r.Others = slices.Clone(r.Others)
	for _, l := range choices[1:] {
		if l.Bounds.String() != r.Bounds.String() {
			r.Bounds = requirement.Bounds{}
		}
		for _, name := range append([]string{l.Name}, l.Others...) {
			if name != r.Name && !slices.Contains(r.Others, name) {
				r.Others = append(r.Others, name)
			}
		}
	}
	return r
}

// PkgConfig is the requirement of a build that asks pkg-config. It is optional, as most systems have one of their own.
func PkgConfig(file string, line int) requirement.Requirement {
	return requirement.Requirement{
		Name: facts.Pkgconf, Necessity: requirement.Optional, Build: true, File: file, Line: line, Reason: file + " looks for libraries with pkg-config",
	}
}
