package migrate

import (
	"maps"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// withLeaders spreads a pin to the software with which its own moves in step, unless that has one.
func (s *setting) withLeaders(pins map[string]string) map[string]string {
	for _, software := range slices.Sorted(maps.Keys(pins)) {
		_, isToolchain := s.w.Parse.Facts.Toolchain(software)
		if leader := s.solver.Leader(software); !isToolchain && leader != "" && pins[leader] == "" {
			pins[leader] = pins[software]
		}
	}
	return pins
}

// pinOf returns the pin of a build's software, unless that is of another project with the same name.
func (s *setting) pinOf(spec easyconfig.Spec) string {
	if pin := s.pins[spec.Name]; pin != "" && s.solver.SameProject(spec.Name, spec.Version, pin) {
		return pin
	}
	return ""
}

// askedVersion returns the version that the caller wants in place of a base's, whatever the target has, or "". That is its pin or
// its leader's. For software outside the generations, the newest release may count too.
func (p *porter) askedVersion(base *graph.Node, orLatest bool) (version, why string) {
	spec := base.Spec()
	if pin := p.pinOf(spec); pin != "" {
		return pin, "pinned"
	}
	if leader := p.leaderOf(base); leader != nil && p.pinOf(leader.Spec()) != "" {
		return p.pinOf(leader.Spec()), "in step with " + leader.Spec().Name
	}
	if orLatest {
		return p.newestOf(base)
	}
	return "", ""
}

// versionFor returns the version of a port, or "" for the base's.
func (p *porter) versionFor(asked port, target easyconfig.Toolchain) (version, why string) {
	base := asked.base
	version, why = p.askedVersion(base, target.IsSystem())
	switch {
	case asked.version != "" && asked.version != version:
		return asked.version, "the one that a present file asks for"
	case version != "" || target.IsSystem():
		return version, why
	}
	if version := p.versionInTarget(base); version != "" {
		return version, "the one that " + p.To + " has in another build"
	}
	if leader := p.leaderOf(base); leader != nil {
		if led := p.ensure(port{base: leader}); led != nil && led.State != Blocked {
			return led.spec.Version, "in step with " + led.Name
		}
	}
	return p.newestOf(base)
}

// versionInTarget keeps another variant or level from bringing a second version into the generation.
func (p *porter) versionInTarget(base *graph.Node) (newest string) {
	old := base.Spec()
	for _, entry := range p.solver.Tree.Entries(old.Name) {
		build := p.old.Node(entry)
		spec := build.Spec()
		core, _ := p.solver.Tree.Core(spec.Toolchain)
		if isInTarget := core == p.core && (!core.IsZero() || spec.Toolchain.Version == p.To); !isInTarget || !p.counts(build, base) || !p.solver.SameProject(old.Name, old.Version, spec.Version) {
			continue
		}
		if spec.Version == old.Version {
			return old.Version
		}
		if newest == "" || version.Compare(spec.Version, newest) > 0 {
			newest = spec.Version
		}
	}
	return newest
}

// leaderOf returns the build in a base's generation with which it was in step, or nil.
func (p *porter) leaderOf(base *graph.Node) *graph.Node {
	spec := base.Spec()
	leader := p.solver.Leader(spec.Name)
	if leader == "" || base.DefinesToolchain() {
		return nil
	}
	for _, e := range base.Edges() {
		if e.To != nil && e.Spec().Name == leader && e.Spec().Version == spec.Version {
			return e.To
		}
	}
	return p.old.Node(p.w.Tree.Resolve(spec.Toolchain, easyconfig.Spec{Name: leader, Version: spec.Version}))
}
