package port

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
	"github.com/ebsmith/ebsmith/easyconfig/version"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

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
	if empty := emptySums(node); empty > 0 {
		item.remarks.Open(remark.Checksum, "fill in %s with: ebsmith checksum %s", words.Count(empty, "missing checksum"), m.Short(item.Path))
	}
}

func emptySums(node *graph.Node) (count int) {
	if src, _ := node.Entry().Source(); !strings.Contains(src, "''") && !strings.Contains(src, `""`) {
		return 0
	}
	file, err := node.Entry().Peek()
	if err != nil {
		return 0
	}
	for _, list := range file.SourceLists() {
		for sum := range list.Checksums.Strings() {
			if sum.Text() == "" {
				count++
			}
		}
	}
	return count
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
		item.Origin = m.likeliestBase(node, item.Origin)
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
		case origin != nil || emptySums(e.To) > 0:
			m.itemOf(e.To).Origin, brought = origin, true
		}
	}
	return brought
}

// likeliestBase doubts a base of another version. The file may have come of a build of its own version, and only stand for that base.
func (m *migrator) likeliestBase(node, base *graph.Node) *graph.Node {
	spec := node.Spec()
	if base == nil || base.Spec().Version == spec.Version {
		return base
	}
	distance := func(other *graph.Node) int {
		from, _ := other.Entry().Source() // each has been read for the graph
		to, _ := node.Entry().Source()
		return textdiff.Distance(from, to)
	}
	for _, entry := range m.before.ReadEntries(spec.Name) {
		other := m.Old.Node(entry)
		if other.Err() == nil && other.Generation() != m.To && other.Spec().Version == spec.Version && other.Path() != node.Path() &&
			m.solver.Alike(other.Spec(), spec) && distance(other) < distance(base) {
			base = other
		}
	}
	return base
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

// repair ports the dependencies that a present file lacks, and reports whether it lacked any.
func (m *migrator) repair(item *Item, node *graph.Node) (lacked bool) {
	for _, e := range node.Edges() {
		if e.To != nil || strings.Contains(e.Spec().FileName(), "%(") { // such a template gets its value in a build
			continue
		}
		lacked = true
		if base := m.baseOf(e.Spec()); base != nil {
			item.repairs = append(item.repairs, m.itemFor(job{base: base, version: e.Spec().Version}))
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
