package bump

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// dependencies returns those that easyconfigs provide.
func (u *update) dependencies() []easyconfig.Dependency {
	return slices.DeleteFunc(slices.Clone(u.File.Dependencies()), func(dep easyconfig.Dependency) bool { return dep.External })
}

// problem puts the file's dependencies to the solver, one want for each.
func (u *update) problem() solve.Problem {
	problem := solve.Problem{Self: u.File.Spec(), Was: u.Base.Spec(), Bounds: u.request.Bounds}
	problem.Self.Toolchain = u.target
	for _, capability := range u.File.Param("cuda_compute_capabilities").Items() {
		problem.Capabilities = append(problem.Capabilities, capability.Text())
	}
	deps := u.dependencies()
	ties := u.ties(deps)
	for i, dep := range deps {
		want := solve.Want{Spec: dep.Spec, Tie: ties[i], Iteration: dep.Iteration}
		want.Toolchain = u.toolchainFor(dep)
		want.Pin, want.Because = u.pin(dep)
		if u.settled != nil && u.settled[i] {
			want.Pin = dep.Version
		} else if want.Pin == "" && want.Tie == 0 && u.leavesAlone(dep) {
			want.Pin, want.Because = dep.Version, "no pin concerns it"
		}
		if u.added[dep.Name] && dep.Version == placeholder {
			want.Version = ""
		}
		if plain, ok := withoutCUDA(want.Suffix); ok && u.dropsCUDA() {
			want.Suffix = plain
		} else if before, ok := u.Base.Dependency(dep.Name); ok && u.added[facts.GPUToolkit] {
			want.Suffix = before.Suffix // not the file's own, which has just grown
		}
		if name := u.request.Replace[dep.Name]; name != "" && name != u.File.Name() {
			want = solve.Want{Spec: easyconfig.Spec{Name: name}, Iteration: dep.Iteration, Pin: cmp.Or(u.request.VersionOf(name), u.request.Pins[name])}
			want.Because = "in the place of " + dep.Name + ", " + asAsked
		}
		problem.Wants = append(problem.Wants, want)
	}
	untiePins(problem.Wants)
	return problem
}

// untiePins frees a want from one before it that shares its variable but has another pin. Its version is then written out.
func untiePins(wants []solve.Want) {
	first := map[int]string{}
	for i, want := range wants {
		if first[want.Tie] = cmp.Or(first[want.Tie], want.Pin); want.Pin != "" && want.Pin != first[want.Tie] {
			wants[i].Tie = 0
		}
	}
}

// toolchainFor moves a toolchain that a dependency names along with the file's own. In a toolchain's file it follows its pin.
func (u *update) toolchainFor(dep easyconfig.Dependency) easyconfig.Toolchain {
	named, from := dep.Toolchain, u.Base.Toolchain()
	switch asked := cmp.Or(u.request.VersionOf(named.Name), u.request.Pins[named.Name]); {
	case asked != "" && u.target.IsSystem() && from.IsSystem() && !named.IsSystem():
		return easyconfig.Toolchain{Name: named.Name, Version: asked}
	case named.IsZero() || u.target == from:
		return named
	case u.target.IsSystem():
		return easyconfig.Toolchain{}
	case named.IsSystem():
		return named
	}
	levels, _ := u.tree.Hierarchy(from)
	core, _ := u.tree.Core(u.target)
	if beside, ok := u.tree.OnCore(named.Name, core); ok && !slices.Contains(levels, named) {
		return beside
	}
	return Counterpart(u.tree, named, u.target)
}

// pin returns the version that a dependency must get, if any, and the reason.
func (u *update) pin(dep easyconfig.Dependency) (version, because string) {
	written := dep.VersionValue
	if _, cuda, ok := facts.CutGPU(u.target.Version); ok && dep.Name == facts.GPUToolkit && u.request.VersionOf(dep.Name) == "" {
		return cuda, "the one that the toolchain has"
	}
	switch {
	case u.request.VersionOf(dep.Name) != "":
		return u.request.VersionOf(dep.Name), asAsked
	case u.pinOf(dep) != "":
		return u.pinOf(dep), "pinned"
	case strings.Contains(written.Text(), "%(version"), written.Span() == u.File.Param("version").Span():
		return dep.Version, "tied to this file's version"
	case u.templateOf(written.Text()) != "":
		return "", ""
	}
	for _, other := range u.File.Dependencies() {
		asked := cmp.Or(u.request.VersionOf(other.Name), u.pinOf(other))
		if asked != "" && other.Version == dep.Version && u.solver.Leader(dep.Name) == other.Name {
			return asked, "in step with " + other.Name
		}
	}
	if _, ok := u.atDefinition(written, dep.Version+"1", identity()...); !ok || written.Text() != "" && written.Text() != dep.Version {
		return dep.Version, "computed as " + written.Site().Of(u.File.Source())
	}
	return "", ""
}

// pinOf returns the version that Pins has for a dependency, unless that is of another project with the same name.
func (u *update) pinOf(dep easyconfig.Dependency) string {
	if pin := u.request.Pins[dep.Name]; pin != "" && (u.added[dep.Name] || u.solver.SameProject(dep.Name, dep.Version, pin)) {
		return pin
	}
	return ""
}

// leavesAlone reports whether the request is only for pins and replacements, none of which a dependency has to follow.
func (u *update) leavesAlone(dep easyconfig.Dependency) bool {
	r := u.request
	if len(r.Pins)+len(r.Replace) == 0 || r.Toolchain+r.Version != "" || r.Suffix != nil || len(r.Deps)+len(r.Drop)+len(r.Bounds) > 0 {
		return false
	}
	return !slices.ContainsFunc(u.File.Dependencies(), func(other easyconfig.Dependency) bool {
		follows := strings.Contains(dep.Suffix, "-"+other.Name+"-") || dep.Toolchain.Name == other.Name
		return follows && cmp.Or(u.pinOf(other), other.Version) != other.Version
	})
}

// templateOf returns the software whose version a text such as %(pyver)s stands for, or "".
func (u *update) templateOf(written string) string {
	for software, prefix := range u.File.Options().Facts.SoftwareTemplates() {
		if written == "%("+prefix+"ver)s" {
			return software
		}
	}
	return ""
}

// ties numbers the groups of dependencies whose version is defined in one place.
func (u *update) ties(deps []easyconfig.Dependency) []int {
	places, users := make([]text.Span, len(deps)), map[text.Span]int{}
	for i, dep := range deps {
		places[i] = dep.VersionValue.Span()
		if leader, ok := u.File.Dependency(u.templateOf(dep.VersionValue.Text())); ok {
			places[i] = leader.VersionValue.Span()
		}
		if places[i] != u.File.Param("version").Span() {
			users[places[i]]++
		}
	}
	ties := make([]int, len(deps))
	for i, place := range places {
		if users[place] > 1 {
			ties[i] = place.End
		}
	}
	return ties
}
