package port

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// itemOf returns the item of a file that the trees have, or that this run has made.
func (m *migrator) itemOf(file *graph.Node) *Item {
	if m.byFileName[file.FileName()] == nil {
		m.byFileName[file.FileName()] = &Item{Name: file.Spec().Name, State: Present, Path: file.Path(), spec: file.Spec()}
	}
	return m.byFileName[file.FileName()]
}

// reuse lets an existing file take the place of a base.
func (m *migrator) reuse(base, existing *graph.Node) *Item {
	if existing.Err() != nil {
		item := m.unreadableItem(base.Spec().Name, existing)
		item.base, item.Base = base, base.Path()
		return item
	}
	item := m.itemOf(existing)
	if item.base == nil && base != existing {
		item.base, item.Base = base, base.Path()
		item.remarks.Add(bump.Downgrade(item.Name, base.Spec().Version, item.spec.Version)...)
	}
	m.carry(item, base, existing)
	return item
}

// builds returns the readable files of a software at some levels, with those that this run has made.
func (m *migrator) builds(software string, levels []easyconfig.Toolchain) (builds []*graph.Node) {
	for _, entry := range m.tree().Entries(software) {
		if node := m.Old.Node(entry); slices.ContainsFunc(levels, entry.IsNamedFor) && slices.Contains(levels, node.Spec().Toolchain) {
			builds = append(builds, node)
		}
	}
	return builds
}

// counts reports whether a build of the target may stand for a base. One that this run has made from the base's own
// generation does not, as that generation had a reason for its two builds. A copy counts as the file that it hides.
func (m *migrator) counts(build, base *graph.Node) bool {
	item := m.byFileName[build.FileName()]
	return !build.Entry().IsOverlay() || item.Carry != nil || item.base.Generation() != base.Generation()
}

// existing returns the build among some levels that makes a port needless, or nil. Of several, it is
// the one with the base's version, or else the newest.
func (m *migrator) existing(asked job, levels []easyconfig.Toolchain) *graph.Node {
	base := asked.base.Spec()
	wanted := asked.version
	if wanted == "" {
		wanted, _ = m.askedVersion(asked.base, base.Toolchain.IsSystem())
	}
	if base.Toolchain.IsSystem() {
		wanted = cmp.Or(wanted, base.Version)
	}
	builds := slices.DeleteFunc(m.builds(base.Name, levels), func(build *graph.Node) bool {
		spec := build.Spec()
		return cmp.Or(wanted, spec.Version) != spec.Version || !m.solver.Alike(spec, base) || !m.counts(build, asked.base) ||
			m.suffixBreaksPin(build) || spec.Toolchain.Name != base.Toolchain.Name && m.hadBuildAt(asked.base, spec.Toolchain.Name)
	})
	builds = m.preferSites(asked.base, builds)
	if unread := m.unreadable(base, levels); unread != nil && len(builds) == 0 {
		return unread
	}
	if at := slices.IndexFunc(builds, func(build *graph.Node) bool { return build.Spec().Version == base.Version }); at >= 0 {
		return builds[at]
	}
	return newest(builds)
}

// unreadable returns a file that cannot be read, and that by its name is a build like a base at one of some levels.
func (m *migrator) unreadable(base easyconfig.Spec, levels []easyconfig.Toolchain) *graph.Node {
	for _, entry := range m.before.Entries(base.Name) {
		for _, level := range levels {
			if spec, ok := entry.SpecByName(base.Name, level); ok && !level.IsSystem() && m.solver.Alike(spec, base) && m.Old.Node(entry).Err() != nil {
				return m.Old.Node(entry)
			}
		}
	}
	return nil
}

// suffixBreaksPin tells a build for another CUDA than the pinned one, which is a file of another name.
func (m *migrator) suffixBreaksPin(build *graph.Node) bool {
	return slices.ContainsFunc(build.Edges(), func(e graph.Edge) bool {
		dep := e.Spec()
		return strings.Contains(build.Spec().Suffix, "-"+dep.Name+"-") && cmp.Or(m.pinOf(dep), dep.Version) != dep.Version
	})
}

// hadBuildAt reports whether a base's generation has the same variant at another level too, as with and without MPI.
// A build at that level then replaces that one, and not the base.
func (m *migrator) hadBuildAt(base *graph.Node, toolchain string) bool {
	return slices.ContainsFunc(m.before.Entries(base.Spec().Name), func(entry *tree.Entry) bool {
		if !strings.Contains(entry.FileName, "-"+toolchain+"-") {
			return false
		}
		other := m.Old.Node(entry)
		return other.Spec().Toolchain.Name == toolchain && other.Generation() == base.Generation() && m.solver.Alike(other.Spec(), base.Spec())
	})
}

// levelsNear returns those at which a base may be found in the target: its own and the lower ones. An input may also have
// moved up within its family.
func (m *migrator) levelsNear(target easyconfig.Toolchain) []easyconfig.Toolchain {
	if target.IsZero() {
		return nil
	}
	levels, _ := m.tree().Hierarchy(target)
	if len(m.route) > 1 || target.IsSystem() {
		return levels
	}
	for _, top := range facts.MainToolchains() {
		if all, _ := m.tree().Hierarchy(easyconfig.Toolchain{Name: top, Version: m.To}); slices.Contains(all, target) {
			return all
		}
	}
	return levels
}

// successorOf returns the build that the solver will take in place of a software that some levels lack, or nil.
func (m *migrator) successorOf(software string, levels []easyconfig.Toolchain) *graph.Node {
	if len(levels) == 0 || m.Pins[software] != "" || m.before.FindToolchain(m.Core) == nil || m.builds(software, levels) != nil {
		return nil
	}
	if successor := m.solver.Successor(software, levels[0]); successor.Clear {
		return newest(m.builds(successor.Name, levels))
	}
	return nil
}

func newest(builds []*graph.Node) *graph.Node {
	if len(builds) == 0 {
		return nil
	}
	return slices.MaxFunc(builds, func(a, b *graph.Node) int { return version.Compare(a.Spec().FullVersion(), b.Spec().FullVersion()) })
}
