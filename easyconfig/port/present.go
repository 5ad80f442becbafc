package port

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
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
func (m *migrator) existing(asked port, levels []easyconfig.Toolchain) *graph.Node {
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
	if m.depth > 1 || target.IsSystem() {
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

// checkPresent looks for work that is left in the files that exist, as after a run that was offline. What one of them lacks is made.
func (m *migrator) checkPresent(ctx context.Context) {
	checked := map[*Item]bool{}
	for more := true; more && ctx.Err() == nil; {
		more = false
		g := graph.New(m.tree())
		for _, item := range slices.Backward(m.needed()) { // users first, as they tell the origins of the others
			if item.State != Present || checked[item] {
				continue
			}
			checked[item] = true
			if node := g.Node(m.tree().Find(item.spec)); node != nil {
				m.checkSums(item, node)
				more = m.claim(item, node) || more
				more = m.repair(item, node) || more
			}
		}
	}
}

func (m *migrator) checkSums(item *Item, node *graph.Node) {
	if src, _ := node.Entry().Source(); !strings.Contains(src, "''") && !strings.Contains(src, `""`) {
		return
	}
	file, err := node.Entry().Peek()
	if err != nil {
		return
	}
	empty := 0
	for _, list := range file.SourceLists() {
		for sum := range list.Checksums.Strings() {
			if sum.Text() == "" {
				empty++
			}
		}
	}
	if empty > 0 {
		item.remarks.Open(remark.Checksum, "fill in %d missing checksum%s with: ebsmith checksum %s", empty, strings.Repeat("s", min(empty-1, 1)), m.Short(item.Path))
	}
}

// claim marks a present file that is still the migration's own, and tells its dependencies which files they stand for.
// It reports whether that has brought further items: files outside the generations, and those that cannot be read.
func (m *migrator) claim(item *Item, node *graph.Node) (brought bool) {
	item.Origin = cmp.Or(item.base, item.Origin)
	if m.IsUnmerged == nil || item.Origin == nil && item.spec.Toolchain.IsSystem() && node.Generation() != m.To {
		return false
	}
	if m.IsUnmerged(node) {
		item.Unmerged = node
		m.checkPins(item, node)
		if item.Origin == nil {
			item.Origin = m.baseOf(node.Spec())
		}
	}
	for _, e := range node.Edges() {
		if e.To == nil {
			continue
		}
		origin, known := counterpart(item.Origin, &e), m.byFileName[e.To.FileName()]
		switch {
		case known != nil:
			known.Origin = cmp.Or(known.Origin, origin)
		case !m.IsUnmerged(e.To):
		case e.To.Err() != nil:
			item.repairs, brought = append(item.repairs, m.unreadableItem(e.Spec().Name, e.To)), true
		case origin != nil:
			m.itemOf(e.To).Origin, brought = origin, true
		}
	}
	return brought
}

// checkPins tells of a file that was written before a pin was given. It is never overwritten, so a person must move it.
func (m *migrator) checkPins(item *Item, node *graph.Node) {
	for _, e := range node.Edges() {
		if e.To == nil || item.Carry != nil || e.Kind == graph.Multi || e.To.Spec().Toolchain.IsSystem() || e.To.DefinesToolchain() {
			continue
		}
		if dep, pin := e.Spec(), m.pinOf(e.To.Spec()); pin != "" && pin != dep.Version {
			item.remarks.Open(remark.Dependency, "it has %s %s, which is now pinned to %s; follow that with: ebsmith bump --in-place --pin %[1]s=%[3]s %s",
				dep.Name, dep.Version, pin, m.Short(item.Path))
		}
	}
}

// counterpart returns the other file that a base has in place of a dependency, or nil.
func counterpart(base *graph.Node, dep *graph.Edge) *graph.Node {
	if base == nil {
		return nil
	}
	for _, e := range base.Edges() {
		if e.To != nil && e.To.Err() == nil && e.Spec().Name == dep.Spec().Name && e.To.Path() != dep.To.Path() &&
			e.To.Spec().Toolchain.IsSystem() == dep.To.Spec().Toolchain.IsSystem() {
			return e.To
		}
	}
	return nil
}

// unreadableItem returns the one blocked item of a file that exists but cannot be read.
func (m *migrator) unreadableItem(software string, file *graph.Node) *Item {
	if m.unread[file.Path()] == nil {
		m.unread[file.Path()] = m.block(&Item{Name: software, Base: file.Path()}, file.Path(), m.Short(file.Err().Error()))
	}
	return m.unread[file.Path()]
}

// repair ports the dependencies that a present file lacks, and reports whether it lacked any.
func (m *migrator) repair(item *Item, node *graph.Node) (lacked bool) {
	for _, e := range node.Edges() {
		if e.To != nil || strings.Contains(e.Spec().FileName(), "%(") { // such a template gets its value in a build
			continue
		}
		lacked = true
		if base := m.baseOf(e.Spec()); base != nil {
			item.repairs = append(item.repairs, m.ensure(port{base, e.Spec().Version}))
		}
		if dep := e.Spec(); m.tree().Resolve(item.spec.Toolchain, dep) == nil {
			item.remarks.Open(remark.Missing, "no easyconfig provides %s %s%s, which it needs", dep.Name, dep.Version, dep.Suffix)
		}
	}
	return lacked
}

// baseOf returns the file of another generation from which to make a dependency, or nil.
func (m *migrator) baseOf(dep easyconfig.Spec) (base *graph.Node) {
	for _, entry := range m.before.ReadEntries(dep.Name) {
		node := m.Old.Node(entry)
		spec := node.Spec()
		fits := node.Err() == nil && node.Generation() != m.To && m.solver.Alike(spec, dep) &&
			(node.DefinesToolchain() || spec.Toolchain.IsSystem() == dep.Toolchain.IsSystem())
		if fits && (base == nil || cmp.Or(version.Compare(node.Generation(), base.Generation()), version.Compare(spec.Version, base.Spec().Version)) > 0) {
			base = node
		}
	}
	return base
}
