package port

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/merge"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Site tells a migration which files are a site's own, and what they were made from.
type Site struct {
	// Has reports whether a path lies in the site's own tree, or among the results.
	Has func(path string) bool
	// Written returns the file that lies where a result would go, or nil.
	Written func(*easyconfig.File) *easyconfig.File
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
}

// A Carry is what a site had changed in an item's base, made in upstream's file for the target.
type Carry struct {
	// From is the site's old file, and Onto is upstream's new one.
	From, Onto *easyconfig.File
	// Params are those that have the site's values. There are none if only comments have come along.
	Params []string
	// Lacking are those in which an unmerged copy lacks an edit: a person has taken it out, or made it in From since.
	Lacking []string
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
// If the site has that copy already, it only tells which conflicts remain in it.
func (m *migrator) carry(item *Item, base, existing *graph.Node) {
	if base == existing || !m.isSites(base) || base.Generation() == m.To || slices.Contains(item.donors, base) {
		return
	}
	item.donors = append(item.donors, base)
	theirs := m.Site.Upstream.Find(existing.Spec())
	if theirs == nil || theirs.Summary().Err != nil {
		return
	}
	ours, _ := base.Entry().Load() // each has been read for the graph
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
	original := m.Site.OriginalOf(ours)
	if original.File == nil {
		return
	}
	change := merge.Change{Old: m.inStepWith(base, ours, original.File), New: ours, Except: []string{"name", "version", "versionsuffix", "toolchain"}}
	merged := change.Onto(onto)
	merged.Conflicts = slices.DeleteFunc(merged.Conflicts, func(c merge.Conflict) bool { return isOnlyAnotherRelease(change, c) })
	switch {
	case merged.File == onto && len(merged.Conflicts) == 0:
	case present != nil:
		item.remarks.Add(openPoints(change, original, merged, onto, present)...)
		item.Carry.Lacking = change.Onto(present).Carried
	case item.Carry != nil:
		if item.Result != nil && len(change.Onto(item.Result.File).Carried) > 0 {
			item.Result.Remarks.Note(remark.Carried, "%s has the edits of %s, and not the other ones of %s", onto.FileName(), item.Carry.From.FileName(), base.FileName())
		}
	default:
		item.base, item.Base, item.Carry = base, base.Path(), &Carry{From: ours, Onto: onto, Params: merged.Carried}
		if original.Doubt != "" {
			item.remarks.Note(remark.Carried, "the edits are all that tells %s from %s, as %s", base.FileName(), m.Short(original.File.Path()), original.Doubt)
		}
		item.remarks.Add(openPoints(change, original, merged, onto, merged.File)...)
		m.makeCopy(item, merged.File)
	}
}

// inStepWith gives an original the versions that are no edits of the site. Those are all, if it is another build than the site's.
// In a copy they are those of the site's own dependencies, which have successors of their own.
func (m *migrator) inStepWith(base *graph.Node, ours, original *easyconfig.File) *easyconfig.File {
	isCopy := ours.FileName() == original.FileName()
	request := bump.Request{Toolchain: ours.Toolchain().String()}
	for _, e := range base.Edges() {
		old, had := original.Dependency(e.Spec().Name)
		isOwn := e.To != nil && m.isSites(e.To) && !e.To.Spec().Toolchain.IsSystem()
		if had && old.Version != e.Spec().Version && e.Kind != graph.Toolchain && (!isCopy || isOwn) {
			request.Deps = append(request.Deps, bump.Dep{Name: old.Name, Version: e.Spec().Version})
		}
	}
	if isCopy && request.Deps == nil {
		return original
	}
	request.Pins = map[string]string{}
	for _, dep := range original.Dependencies() {
		request.Pins[dep.Name] = dep.Version
		if now, kept := ours.Dependency(dep.Name); kept && dep.External && !isCopy {
			request.Pins[dep.Name] = now.Version
		}
	}
	if result, err := bump.File(m.solver, original, request); err == nil && result.File != nil {
		return result.File
	}
	return original
}

// isOnlyAnotherRelease tells a conflict about the software's own entry in a bundle, which differs in nothing but version and sum.
func isOnlyAnotherRelease(change merge.Change, conflict merge.Conflict) bool {
	options := func(file *easyconfig.File) (codes []string, ok bool) {
		for _, part := range file.Parts() {
			if len(conflict.Path) == 0 || part.Name != conflict.Path[0] || part.Version != file.Version() {
				continue
			}
			for key, value := range part.Options.Entries() {
				if key.Text() != "checksums" {
					codes = append(codes, key.Text(), value.String())
				}
			}
			return codes, true
		}
		return nil, false
	}
	old, inOld := options(change.Old)
	now, inNew := options(change.New)
	isOfParts := conflict.Param == "exts_list" || conflict.Param == "components"
	return isOfParts && inOld && inNew && change.Old.Version() != change.New.Version() && slices.Equal(old, now)
}

// openPoints returns those of a merge that hold for a file: each until a person gives the value another form.
func openPoints(change merge.Change, original Original, merged merge.Result, onto, file *easyconfig.File) (points remark.List) {
	from := filepath.Base(change.New.Path())
	remaining := merged.Conflicts
	if file != merged.File {
		remaining = change.Onto(file).Conflicts
	}
	for _, conflict := range merged.Conflicts {
		if slices.ContainsFunc(remaining, func(still merge.Conflict) bool {
			return still.Param == conflict.Param && slices.Equal(still.Path, conflict.Path) && still.Target == conflict.Target
		}) {
			points.Open(remark.Carried, "an edit of %s does not fit: %s", from, conflict)
		}
	}
	for _, patch := range onto.Sources() {
		isIt := func(source easyconfig.Source) bool { return source.Name == patch.Name }
		if original.Doubt != "" && patch.IsPatch() && !slices.ContainsFunc(slices.Concat(merged.File.Sources(), file.Sources()), isIt) {
			points.Open(remark.Carried, "%s is left out because %s lacks it, but upstream may have added it since; check that", patch.Name, from)
		}
	}
	return slices.Compact(points)
}

// makeCopy gives an item its merged file, with the target's builds of the dependencies that the site has added.
func (m *migrator) makeCopy(item *Item, merged *easyconfig.File) {
	onto := item.Carry.Onto
	for _, e := range item.base.Edges() {
		_, isTheirs := onto.Dependency(e.Spec().Name)
		if _, isKept := merged.Dependency(e.Spec().Name); isKept && !isTheirs && e.To != nil {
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
		return base.Err() != nil || !m.isSites(base) || base.Spec().Toolchain.IsSystem() && !base.DefinesToolchain()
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
