package port

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/merge"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// Site tells a migration which files are a site's own, and what they were made from.
type Site struct {
	// Has reports whether a path lies in the site's own tree, or among the results.
	Has func(path string) bool
	// Written returns the file that lies where a result would go, or nil.
	Written func(*easyconfig.File) *easyconfig.File
	// Accepted returns a file as the base branch has it, or nil if that is no different or not known.
	Accepted func(*easyconfig.File) *easyconfig.File
	// Upstream holds the later trees.
	Upstream *tree.Tree
	// OriginalOf returns one without a file if upstream has nothing like the site's.
	OriginalOf func(*easyconfig.File) Original
}

// An Original is the file of upstream that a site has changed to get one of its own.
type Original struct {
	File *easyconfig.File
	// Doubt, unless "", tells why some differences may not be the site's doing.
	Doubt string
	// MayBeLater tells that the site's file may be the older of the two, so that what it lacks may be upstream's addition.
	MayBeLater bool
}

// A Carry is what a site had changed in an item's base, made in upstream's file for the target.
type Carry struct {
	// From is the site's old file, and Onto is upstream's new one.
	From, Onto *easyconfig.File
	// Params are those that have the site's values. There are none if only comments have come along.
	Params []string
}

func (m *migrator) isSites(node *graph.Node) bool {
	return m.Site != nil && !node.Entry().IsOverlay() && m.Site.Has(node.Path())
}

// preferSites keeps only the site's own builds, if it has any and the base is its own too.
func (m *migrator) preferSites(base *graph.Node, builds []*graph.Node) []*graph.Node {
	if !m.isSites(base) || !slices.ContainsFunc(builds, m.isSites) {
		return builds
	}
	return slices.DeleteFunc(builds, func(build *graph.Node) bool { return !m.isSites(build) })
}

// carry turns the present item of upstream's file into a copy with what the site has changed in a base.
// If the site has its file for the target already, it only tells what that lacks.
func (m *migrator) carry(item *Item, base, existing *graph.Node) {
	if base == existing || !m.isSites(base) || base.Generation() == m.To || slices.Contains(item.donors, base) {
		return
	}
	item.donors = append(item.donors, base)
	ours, _ := base.Entry().Load() // each has been read for the graph
	theirs := m.Site.Upstream.Find(existing.Spec())
	if theirs == nil || theirs.Summary().Err != nil {
		if present, err := existing.Entry().Load(); err == nil && item.base == base && m.isSites(existing) && m.IsUnmerged(existing) {
			m.checkLateEdit(item, ours, present)
		}
		return
	}
	if later := m.laterInUse(base); later != nil {
		item.remarks.Note(remark.Carried, "the edits of %s stay behind, as later inputs use upstream's %s", base.FileName(), later.FileName())
		return
	}
	onto, _ := theirs.Load()
	present := m.Site.Written(onto)
	if m.isSites(existing) {
		present, _ = existing.Entry().Load()
	} else if present != nil { // the folder for results comes after upstream's tree
		item.Path, existing = present.Path(), m.Old.NodeOf(present)
		m.offer(present)
	}
	if present != nil && item.Carry == nil {
		item.Carry = &Carry{From: ours, Onto: onto}
	}
	if present != nil && (item.Carry.From != ours || !m.IsUnmerged(existing)) {
		return
	}
	e := m.editsOf(base, m.Site.OriginalOf(ours), onto)
	switch {
	case e == nil:
	case present != nil:
		item.remarks.Add(e.openPoints(present)...)
		item.Lacking = e.changedIn(present) // only a note, as a person may have taken them out
		m.checkLateEdit(item, ours, present)
	case item.Carry != nil:
		if item.Result != nil && len(e.changedIn(item.Result.File)) > 0 {
			item.Result.Remarks.Note(remark.Carried, "%s has the edits of %s, and not the other ones of %s", onto.FileName(), item.Carry.From.FileName(), base.FileName())
		}
	default:
		item.base, item.Base, item.Carry = base, base.Path(), &Carry{From: ours, Onto: onto, Params: changedInMeaning(onto, e.merged)}
		if e.original.Doubt != "" {
			item.remarks.Note(remark.Carried, "the edits are all that tells %s from %s, as %s", base.FileName(), m.Short(e.original.File.Path()), e.original.Doubt)
		}
		item.remarks.Add(e.openPoints(e.merged.File)...)
		m.makeCopy(item, e.merged.File)
	}
}

// laterInUse returns a build of upstream's that has taken a base's place in a later generation of the inputs, or nil.
func (m *migrator) laterInUse(base *graph.Node) *graph.Node {
	if m.inUse == nil {
		m.inUse = map[string][]*graph.Node{}
		for _, node := range graph.Closure(graph.All, m.Roots...) {
			m.inUse[node.Spec().Name] = append(m.inUse[node.Spec().Name], node)
		}
	}
	for _, node := range m.inUse[base.Spec().Name] {
		if node.Err() == nil && !m.isSites(node) && node.Generation() != m.To && version.Compare(node.Generation(), base.Generation()) > 0 &&
			m.solver.Alike(node.Spec(), base.Spec()) {
			return node
		}
	}
	return nil
}

// checkLateEdit leaves an open point where a base has gained an edit that neither the base branch nor its present successor has.
func (m *migrator) checkLateEdit(item *Item, ours, present *easyconfig.File) {
	accepted := m.Site.Accepted(ours)
	if accepted == nil {
		return
	}
	if params := changedInMeaning(present, merge.Change{Old: accepted, New: ours, Except: identity}.Onto(present)); params != nil {
		item.remarks.Open(remark.Carried, "%s has an edit of %s that this file lacks; carry it over with cherry-pick --onto, or merge this file without it",
			ours.FileName(), strings.Join(params, ", "))
	}
}

// makeCopy gives an item its merged file, with the target's builds of the dependencies that the site has added.
func (m *migrator) makeCopy(item *Item, merged *easyconfig.File) {
	onto := item.Carry.Onto
	for _, e := range item.base.Edges() {
		theirs, _ := onto.Dependency(e.Spec().Name)
		if dep, isKept := merged.Dependency(e.Spec().Name); isKept && dep.Spec != theirs.Spec && e.To != nil {
			if dep := m.provide(item.base, &e, onto.Toolchain()); dep != nil {
				item.ask(dep)
			}
		}
	}
	result := bump.Carry(m.solver, onto, item.Carry.From, merged, m.Pins)
	if item.State != Blocked {
		m.blockOnFailure(item, &Item{Base: item.Base, remarks: result.Remarks})
	}
	if item.State != Blocked && result.File.FileName() != onto.FileName() {
		m.block(item, item.Base, fmt.Sprintf("the edits of %s would turn %s into %s", item.base.FileName(), onto.FileName(), result.File.FileName()))
	}
	if item.State == Blocked {
		item.Path = ""
		return
	}
	result.Remarks = slices.Concat(item.remarks, result.Remarks)
	item.State, item.Result = Ready, result
	m.offer(result.File)
}

// carryBelow sees to the site's files that the inputs needed, where upstream's new files lead to their successors directly.
func (m *migrator) carryBelow() {
	if m.Site == nil {
		return
	}
	bases := slices.DeleteFunc(graph.Closure(graph.All, m.Roots...), func(base *graph.Node) bool {
		item := m.done[job{base: base}]
		return base.Err() != nil || !m.isSites(base) || item != nil && item.State == Blocked || base.Spec().Toolchain.IsSystem() && !base.DefinesToolchain()
	})
	slices.Reverse(bases)
	for more := len(bases) > 0; more; {
		more = false
		for _, item := range m.needed() {
			for _, base := range bases {
				if item.State == Present && item.donors == nil && item.Name == base.Spec().Name && m.solver.Alike(item.spec, base.Spec()) &&
					(item.spec.Toolchain.Name == base.Spec().Toolchain.Name || !item.spec.Toolchain.IsSystem() && !m.hadBuildAt(base, item.spec.Toolchain.Name)) {
					m.reuse(base, m.Old.Node(m.tree().Find(item.spec)))
					more = more || item.Result != nil
				}
			}
		}
	}
}
