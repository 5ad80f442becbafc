package origin

import (
	"cmp"
	"errors"
	"maps"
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

	deps     []bump.Dep
	reasons  map[string]string      // why a dependency that the user did not name is there
	limits   needs.Limits           // the versions that the source asks of a dependency
	newest   map[string]solve.Bound // those whose newest build is needed for one of its packages
	unmet    []ask                  // what the build looks for, and this toolchain cannot give
	raisedBy string                 // why it needs a toolchain with more than a compiler
	lacking  remark.List            // dependencies of which the tree has no easyconfig at all

	solved       *bump.Result
	requirements []requirement.Requirement
	unread       remark.List // requirements that could not be read
	gaps         []needs.Gap
	higher       map[string]string // the toolchain that would close a gap
}

func (c *creation) newAttempt(template string, filled *fill.Form, on candidate) *attempt {
	a := &attempt{
		creation: c, candidate: on, template: template, filled: filled,
		reasons: map[string]string{}, limits: needs.Limits{}, newest: map[string]solve.Bound{}, higher: map[string]string{},
	}
	for _, need := range filled.Needs {
		asked := slices.ContainsFunc(c.Request.Deps, func(dep bump.Dep) bool { return dep.Name == need.Name })
		switch {
		case facts.ComesWithToolchain(need.Name, on.toolchain.Name):
			continue
		case !asked && len(c.Tree.Entries(need.Name)) == 0:
			// The rules of a release do not know what a template asks for. Where they name it too, it is told once.
			a.lacking.Add(remark.Remark{
				Kind: remark.Requirement, Open: true, Subject: need.Name, Text: "add " + need.Name + ", of which no tree has an easyconfig: " + need.Why(),
			})
			continue
		}
		if option := need.Bounds.LiftedBy; option != "" {
			need.Reason = need.Why() + " unless configopts has -D" + option + "=" + facts.OldestCMakePolicy
		}
		a.limits.Add(need.Name, need)
		a.add(bump.Dep{Name: need.Name, Build: need.Build}, need.Why())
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

// complete finds the dependencies. What is optional comes last, so that it can never stand in the way of the rest.
func (a *attempt) complete() error {
	optional, err := a.supply()
	if err == nil {
		err = a.settle()
	}
	if err != nil {
		return err
	}
	return a.takeOptional(optional)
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
		if gap.File != "" {
			reason = gap.Why()
		}
		if a.add(bump.Dep{Name: name, Build: gap.Build}, reason) {
			changed = true
		} else if gap.Have.By != "" && a.newest[name].Allows == nil { // the usual version is too old, and the newest is not
			a.newest[name], a.reasons[name], changed = solve.Bound{Allows: func(v string) bool { return v == gap.Offer.Version() }, Reason: reason}, reason, true
		}
	}
	return changed
}

func (a *attempt) skeleton(toolchain easyconfig.Toolchain) (*easyconfig.File, error) {
	file, err := easyconfig.Parse("template "+a.template+", filled in", a.filled.Text(toolchain), a.Parse)
	if err != nil {
		return nil, err
	}
	suffix := ""
	if at := slices.IndexFunc(a.deps, func(dep bump.Dep) bool { return facts.CustomarySuffix(dep.Name) != "" && !dep.Build }); at >= 0 {
		suffix = facts.CustomarySuffix(a.deps[at].Name)
	}
	if file, err = withDefault(file, "versionsuffix", suffix); err != nil {
		return nil, err
	}
	return withDefault(file, "start_dir", a.filled.StartDir)
}

// withDefault sets a parameter that the template has left out, if there is a value for it.
func withDefault(file *easyconfig.File, name, value string) (*easyconfig.File, error) {
	if value == "" || file.Param(name).Exists() {
		return file, nil
	}
	edits, err := file.SetParam(name, file.Quote(value))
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
	request.Toolchain, request.Bounds = "", maps.Clone(a.newest)
	maps.Copy(request.Bounds, a.limits.Bounds())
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

// flaws counts what is wrong with the dependencies that are listed.
func (a *attempt) flaws() int {
	_, open := a.solved.Remarks.Texts()
	count := len(open)
	for _, dep := range a.solved.File.Dependencies() {
		if a.limits.On(dep.Name).Excludes(dep.Version) {
			count++
		}
	}
	return count
}

// faults weighs what is amiss. A missing dependency outweighs packages, which can still become extensions, and what is optional.
func (a *attempt) faults() int {
	const heavy = 100
	weight := heavy*a.flaws() + len(a.gaps)
	for _, k := range a.lacks() {
		if weight++; k.Necessity == requirement.Required {
			weight += heavy
		}
	}
	return weight
}
