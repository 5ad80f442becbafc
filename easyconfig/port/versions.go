package port

import (
	"maps"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// WithLeaders spreads a pin to the software with which its own moves in step, unless that has one.
func WithLeaders(solver *solve.Solver, pins map[string]string) map[string]string {
	for _, software := range slices.Sorted(maps.Keys(pins)) {
		_, isToolchain := solver.Tree().Options().Facts.Toolchain(software)
		if leader := solver.Leader(software); !isToolchain && leader != "" && pins[leader] == "" {
			pins[leader] = pins[software]
		}
	}
	return pins
}

// pinOf returns the pin of a build's software, unless that is of another project with the same name.
func (m *migrator) pinOf(spec easyconfig.Spec) string {
	if pin := m.Pins[spec.Name]; pin != "" && m.solver.SameProject(spec.Name, spec.Version, pin) {
		return pin
	}
	return ""
}

// askedVersion returns the version that the caller wants in place of a base's, whatever the target has, or "". That is its pin or
// its leader's. For software outside the generations, the newest release may count too.
func (m *migrator) askedVersion(base *graph.Node, orLatest bool) (version, why string) {
	spec := base.Spec()
	if pin := m.pinOf(spec); pin != "" {
		return pin, "pinned"
	}
	if leader := m.leaderOf(base); leader != nil && m.pinOf(leader.Spec()) != "" {
		return m.pinOf(leader.Spec()), "in step with " + leader.Spec().Name
	}
	if orLatest {
		return m.newestOf(base)
	}
	return "", ""
}

// versionFor returns the version of a port, or "" for the base's.
func (m *migrator) versionFor(asked job, target easyconfig.Toolchain) (version, why string) {
	base := asked.base
	version, why = m.askedVersion(base, target.IsSystem())
	switch {
	case asked.version != "" && asked.version != version:
		return asked.version, "the one that a present file asks for"
	case version != "" || target.IsSystem():
		return version, why
	}
	if version := m.versionInTarget(base); version != "" {
		return version, "the one that " + m.To + " has in another build"
	}
	if leader := m.leaderOf(base); leader != nil {
		if led := m.itemFor(job{base: leader}); led != nil && led.State != Blocked {
			return led.spec.Version, "in step with " + led.Name
		}
	}
	return m.newestOf(base)
}

// newestOf returns what is known of a base's newest release, and notes that the plan has asked.
func (m *migrator) newestOf(base *graph.Node) (version, why string) {
	m.unsettled[base] = true
	return m.Latest[base].Version, m.Latest[base].Why
}

// versionInTarget keeps another variant or level from bringing a second version into the generation.
func (m *migrator) versionInTarget(base *graph.Node) (newest string) {
	old := base.Spec()
	for _, entry := range m.tree().ReadEntries(old.Name) {
		build := m.Old.Node(entry)
		spec := build.Spec()
		core, _ := m.tree().Core(spec.Toolchain)
		if isInTarget := core == m.Core && (!core.IsZero() || spec.Toolchain.Version == m.To); !isInTarget || !m.counts(build, base) || !m.solver.SameProject(old.Name, old.Version, spec.Version) {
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
func (m *migrator) leaderOf(base *graph.Node) *graph.Node {
	spec := base.Spec()
	leader := m.solver.Leader(spec.Name)
	if leader == "" || base.DefinesToolchain() {
		return nil
	}
	for _, e := range base.Edges() {
		if e.To != nil && e.Spec().Name == leader && e.Spec().Version == spec.Version {
			return e.To
		}
	}
	return m.Old.Node(m.before.Resolve(spec.Toolchain, easyconfig.Spec{Name: leader, Version: spec.Version}))
}
