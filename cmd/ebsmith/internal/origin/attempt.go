package origin

import (
	"cmp"
	"errors"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin/fill"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
)

// An attempt is a filled-in template on one toolchain, with the dependencies found so far.
type attempt struct {
	*creation
	candidate
	template string // its name
	filled   *fill.Form

	deps    []bump.Dep
	reasons map[string]string      // why a dependency that the user did not name is there
	bounds  map[string]solve.Bound // the versions that the source asks of a dependency
	lacking remark.List            // dependencies of which the tree has no easyconfig at all

	solved       *bump.Result
	requirements []requirement.Requirement
	unread       remark.List // requirements that could not be read
	gaps         []needs.Gap
	higher       map[string]string // the toolchain that would close a gap
}

func (c *creation) newAttempt(template string, filled *fill.Form, on candidate) *attempt {
	a := &attempt{
		creation: c, candidate: on, template: template, filled: filled,
		reasons: map[string]string{}, bounds: map[string]solve.Bound{}, higher: map[string]string{},
	}
	for _, need := range filled.Needs {
		asked := slices.ContainsFunc(c.Request.Deps, func(dep bump.Dep) bool { return dep.Name == need.Name })
		switch {
		case facts.ComesWithToolchain(need.Name, on.toolchain.Name):
			continue
		case !asked && len(c.Tree.Entries(need.Name)) == 0:
			a.lacking.Open(remark.Missing, "add %s, of which no tree has an easyconfig: %s", need.Name, need.Reason)
			continue
		case !need.Bounds.IsZero():
			a.bounds[need.Name] = solve.Bound{Allows: need.Allows, Reason: need.Reason}
		}
		a.add(bump.Dep{Name: need.Name, Build: need.Build}, need.Reason)
	}
	for _, dep := range c.Request.Deps {
		a.add(dep, "")
		delete(a.reasons, dep.Name)
	}
	return a
}

// add lists a dependency and reports whether that is news. One that is needed at run time too is listed only so.
func (a *attempt) add(dep bump.Dep, reason string) bool {
	i := slices.IndexFunc(a.deps, func(have bump.Dep) bool { return have.Name == dep.Name })
	if i < 0 {
		a.deps, a.reasons[dep.Name] = append(a.deps, dep), reason
		return true
	}
	before := a.deps[i]
	a.deps[i].Version, a.deps[i].Build = cmp.Or(dep.Version, before.Version), before.Build && dep.Build
	return a.deps[i] != before
}

// settle solves until the packages that the software requires call for no further easyconfig.
func (a *attempt) settle() error {
	for {
		if err := a.solve(); err != nil {
			return err
		}
		a.readRequirements()
		if len(a.requirements) == 0 {
			return nil
		}
		a.gaps = needs.Gaps(a.solved.File, a.Tree, a.filled.Language, a.requirements)
		if !a.takeOffers(a.gaps) {
			return nil
		}
	}
}

// takeOffers takes the offers that help, and reports whether there were any. Each helps once, so settling ends.
func (a *attempt) takeOffers(gaps []needs.Gap) (changed bool) {
	for _, gap := range gaps {
		if gap.Offer == nil || gap.Have.By != "" && !gap.Fits {
			continue
		}
		name, reason := gap.Offer.Name(), "for "+gap.String()
		if a.add(bump.Dep{Name: name, Build: gap.Build}, reason) {
			changed = true
		} else if gap.Have.By != "" && a.bounds[name].Allows == nil { // the usual version is too old, and the newest is not
			a.bounds[name], a.reasons[name], changed = solve.Bound{Allows: func(v string) bool { return v == gap.Offer.Version() }, Reason: reason}, reason, true
		}
	}
	return changed
}

func (a *attempt) skeleton(toolchain easyconfig.Toolchain) (*easyconfig.File, error) {
	file, err := easyconfig.Parse("template "+a.template+", filled in", a.filled.Text(toolchain), a.Parse)
	at := slices.IndexFunc(a.deps, func(dep bump.Dep) bool { return facts.CustomarySuffix(dep.Name) != "" && !dep.Build })
	if err != nil || at < 0 || file.Param("versionsuffix").Exists() {
		return file, err
	}
	edits, err := file.SetParam("versionsuffix", file.Quote(facts.CustomarySuffix(a.deps[at].Name)))
	if err != nil {
		return nil, err
	}
	return file.Apply(edits...)
}

func (a *attempt) solve() error {
	skeleton, err := a.skeleton(a.toolchain)
	if err != nil {
		return err
	}
	request := a.Request
	request.Toolchain, request.Bounds = "", a.bounds
	request.Deps = slices.SortedStableFunc(slices.Values(a.deps), func(x, y bump.Dep) int { return rank(x) - rank(y) })
	if a.solved, err = bump.File(a.solver, skeleton, request); err == nil && a.solved.File == nil {
		err = errors.New(a.solved.Remarks[0].Text) // a refusal is an error, as there is no other file to go on with
	}
	return err
}

// rank orders dependencies for adding. A list of build dependencies that comes second
// gets a paragraph of its own.
func rank(dep bump.Dep) int {
	switch {
	case dep.Build:
		return 2
	case facts.LeadsDependencies(dep.Name):
		return 0
	}
	return 1
}

func (a *attempt) interpreter() string {
	dep, _ := a.solved.File.Dependency(string(a.filled.Language))
	return dep.Version
}

// readRequirements keeps the requirements that hold for the version of the interpreter.
func (a *attempt) readRequirements() {
	lines := a.filled.Packages
	if a.listed != nil {
		lines = slices.DeleteFunc(slices.Clone(lines), func(line requirement.Requirement) bool { return !line.Build })
	}
	a.requirements, a.unread = requirement.Holding(lines, pep.Environment{Python: a.interpreter(), Arch: a.solved.File.Options().Arch}, nil)
	if a.listed != nil {
		a.requirements = slices.Concat(a.listed.Requires, a.requirements)
	}
}

// outOfBounds names the dependencies that are not as the source asks.
func (a *attempt) outOfBounds() (open remark.List) {
	for _, need := range a.filled.Needs {
		if dep, listed := a.solved.File.Dependency(need.Name); listed && !need.Bounds.IsZero() && a.bounds[need.Name].Excludes(dep.Version) {
			open.Open(remark.Dependency, "%s %s will not do: %s", need.Name, dep.Version, need.Reason)
		}
	}
	return open
}

// faults weighs what is amiss. A missing dependency outweighs packages, which can still become extensions.
func (a *attempt) faults() int {
	const heavy = 100
	_, open := a.solved.Remarks.Texts()
	return heavy*(len(open)+len(a.outOfBounds())) + len(a.gaps)
}
