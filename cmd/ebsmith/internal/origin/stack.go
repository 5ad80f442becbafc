package origin

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// A stack is the draft on one toolchain, with the dependencies found so far.
type stack struct {
	Request
	candidate

	deps    []bump.Dep
	reasons map[string]string // why a dependency that the user did not name is there
	bounds  map[string]string // the versions that the source wants of a dependency
	lacking []string          // needs of which the tree has no easyconfig at all

	solved *bump.Result
	wishes []extension.Wish
	unread []string // requirements that could not be read
	gaps   []extension.Gap
	higher map[string]string // the toolchain that would close a gap
}

func (r Request) newStack(c candidate) *stack {
	s := &stack{Request: r, candidate: c, reasons: map[string]string{}, bounds: map[string]string{}, higher: map[string]string{}}
	for _, need := range r.Draft.Needs {
		asked := slices.ContainsFunc(r.Bump.Deps, func(dep bump.Dep) bool { return dep.Name == need.Name })
		switch {
		case need.Name == "binutils" && c.toolchain.Name != "GCCcore": // any other has it already
			continue
		case !asked && len(r.Solver.Tree.Entries(need.Name)) == 0:
			s.lacking = append(s.lacking, fmt.Sprintf("add %s, of which no tree has an easyconfig: %s", need.Name, need.Reason))
			continue
		case need.AtLeast != "":
			s.bounds[need.Name] = ">= " + need.AtLeast
		}
		s.add(bump.Dep{Name: need.Name, Build: need.Build}, need.Reason)
	}
	for _, dep := range r.Bump.Deps {
		s.add(dep, "")
		delete(s.reasons, dep.Name)
	}
	return s
}

// add lists a dependency and reports whether that is news. One that is needed at run time too is listed only so.
func (s *stack) add(dep bump.Dep, reason string) bool {
	i := slices.IndexFunc(s.deps, func(have bump.Dep) bool { return have.Name == dep.Name })
	if i < 0 {
		s.deps, s.reasons[dep.Name] = append(s.deps, dep), reason
		return true
	}
	before := s.deps[i]
	s.deps[i].Version, s.deps[i].Build = cmp.Or(dep.Version, before.Version), before.Build && dep.Build
	return s.deps[i] != before
}

// settle solves until the packages that the software requires call for no further easyconfig.
func (s *stack) settle() error {
	for {
		if err := s.solve(); err != nil {
			return err
		}
		if s.readWishes(); len(s.wishes) == 0 {
			return nil
		}
		s.gaps = extension.Gaps(s.solved.File, s.Solver.Tree, s.Draft.Language, s.wishes)
		if !s.fill(s.gaps) {
			return nil
		}
	}
}

// fill takes the offers that help, and reports whether there were any. Each helps once, so settling ends.
func (s *stack) fill(gaps []extension.Gap) (changed bool) {
	for _, gap := range gaps {
		if gap.Offer == nil || gap.Have.By != "" && !gap.Fits {
			continue
		}
		name, reason := gap.Offer.Name(), "for "+gap.String()
		if s.add(bump.Dep{Name: name, Build: gap.Build}, reason) {
			changed = true
		} else if gap.Have.By != "" && s.bounds[name] == "" { // the usual version is too old, and the newest is not
			s.bounds[name], s.reasons[name], changed = gap.Offer.Version(), reason, true
		}
	}
	return changed
}

func (s *stack) skeleton(toolchain easyconfig.Toolchain) (*easyconfig.File, error) {
	file, err := easyconfig.Parse("template "+s.Template.Name+", filled in", s.Draft.Fill(toolchain), s.Solver.Tree.Options())
	usesJava := slices.ContainsFunc(s.deps, func(dep bump.Dep) bool { return dep.Name == "Java" && !dep.Build })
	if err != nil || !usesJava || file.Param("versionsuffix").Exists() {
		return file, err
	}
	edits, err := file.SetParam("versionsuffix", file.Quote("-Java-%(javaver)s"))
	if err != nil {
		return nil, err
	}
	return file.Apply(edits...)
}

func (s *stack) solve() error {
	skeleton, err := s.skeleton(s.toolchain)
	if err != nil {
		return err
	}
	// What the source wants of a version counts like a preference in the settings, but after those.
	preferred := s.Solver.Prefer
	defer func() { s.Solver.Prefer = preferred }()
	s.Solver.Prefer = maps.Clone(s.bounds)
	maps.Copy(s.Solver.Prefer, preferred)

	request := s.Bump
	request.Toolchain = ""
	request.Deps = slices.SortedStableFunc(slices.Values(s.deps), func(a, b bump.Dep) int { return rank(a) - rank(b) })
	s.solved, err = bumpFile(s.Solver, skeleton, request)
	return err
}

// rank orders dependencies for adding. By custom CUDA leads, and a list of build dependencies that comes second
// gets a paragraph of its own.
func rank(dep bump.Dep) int {
	switch {
	case dep.Build:
		return 2
	case dep.Name == "CUDA":
		return 0
	}
	return 1
}

// bumpFile makes a refusal an error, as there is no other file to go on with.
func bumpFile(solver *solve.Solver, file *easyconfig.File, request bump.Request) (*bump.Result, error) {
	result, err := bump.File(solver, file, request)
	if err == nil && result.File == nil {
		err = errors.New(strings.Join(result.Open, "; "))
	}
	return result, err
}

// bounded reports whether it was the source's wish, posing as a preference, that decided a version.
func (s *stack) bounded(choice solve.Choice) bool {
	return s.Solver.Prefer[choice.Subject] == "" && strings.HasPrefix(choice.Reason, "preferred")
}

func (s *stack) interpreter() string {
	dep, _ := s.solved.File.Dependency(s.Draft.Language)
	return dep.Version
}

// readWishes parses the requirements, which may depend on the version of the interpreter.
func (s *stack) readWishes() {
	s.wishes, s.unread = nil, nil
	wish := func(requirements []upstream.Requirement, build bool) {
		for _, r := range requirements {
			if r.Name == "oldest-supported-numpy" { // only pins numpy, for the sake of portable wheels
				r = upstream.Requirement{Name: "numpy"}
			}
			if r.Name != s.Draft.Language {
				s.wishes = append(s.wishes, extension.Wish{Requirement: r, Build: build})
			}
		}
	}
	if s.Listed != nil {
		wish(s.Listed.Requires, false)
	}
	env := pep.Environment{Python: s.interpreter(), Arch: s.solved.File.Options().Arch}
	for _, line := range s.Draft.Requirements {
		if s.Listed != nil && !line.Build {
			continue
		}
		read := upstream.RRequirements
		if s.Draft.Language == "Python" {
			read = func(line string) ([]upstream.Requirement, error) { return upstream.PythonRequirement(line, env) }
		}
		requirements, err := read(line.Text)
		if wish(requirements, line.Build); err != nil {
			s.unread = append(s.unread, fmt.Sprintf("the requirement %q is left out: %v", line.Text, err))
		}
	}
}

// tooOld names the dependencies that are below what the source asks for.
func (s *stack) tooOld() (open []string) {
	for _, need := range s.Draft.Needs {
		dep, listed := s.solved.File.Dependency(need.Name)
		bound, err := version.ParseConstraint(">= " + need.AtLeast)
		if ok, known := bound.Allows(dep.Version); listed && err == nil && known && !ok {
			open = append(open, fmt.Sprintf("%s %s is too old: %s", need.Name, dep.Version, need.Reason))
		}
	}
	return open
}

// faults weighs what is amiss. A missing dependency outweighs packages, which can still become extensions.
func (s *stack) faults() int {
	const heavy = 100
	return heavy*(len(s.solved.Open)+len(s.tooOld())) + len(s.gaps)
}
