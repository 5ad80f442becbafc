package merge

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// adapted returns the new file, with what would mean something else in the target written as the target needs it.
func (c Change) adapted(target *easyconfig.File) *easyconfig.File {
	for _, adapt := range []func(*easyconfig.File) []text.Edit{c.movedDependencies, c.patchNames} {
		if file, err := c.New.Apply(adapt(target)...); err == nil {
			c.New = file
		}
	}
	return c.New
}

// movedDependencies gives a dependency that only goes from one list to another the target's version.
func (c Change) movedDependencies(target *easyconfig.File) (edits []text.Edit) {
	byName := func(file *easyconfig.File) map[string]easyconfig.Dependency {
		deps := map[string]easyconfig.Dependency{}
		for _, dep := range file.Dependencies() {
			if dep.Role <= easyconfig.Build {
				deps[dep.Name] = dep
			}
		}
		return deps
	}
	old, own := byName(c.Old), byName(target)
	for name, now := range byName(c.New) {
		if has, ok := own[name]; ok && old[name].Spec == now.Spec && old[name].Role != now.Role && has.Spec != now.Spec {
			edits = append(edits, text.Edit{Span: now.Entry.Site(), New: has.Entry.Site().Of(target.Source())})
		}
	}
	return edits
}

// patchNames writes out the names of added patches, where the target's version would make others of them.
func (c Change) patchNames(target *easyconfig.File) (edits []text.Edit) {
	was, lists := sumsByFile(c.Old), map[string]*easyconfig.SourceList{}
	for _, list := range target.SourceLists() {
		lists[list.Owner.Name] = list
	}
	for _, patch := range c.New.Sources() {
		name, owner := patch.Spec.Get("name").Or(patch.Spec.Index(0)).Or(patch.Spec), patch.List.Owner.Name
		if _, old := was[summedFile{owner, patch.Name}]; old || !patch.IsPatch() || patch.IsURL() || lists[owner] == nil {
			continue
		}
		written := strings.ReplaceAll(name.Text(), "%(version)s", patch.List.Resolve("%(version)s"))
		if lists[owner].Resolve(written) != patch.Name {
			written = patch.Name
		}
		if lists[owner].Resolve(name.Text()) != patch.Name || !name.IsLiteral() && c.New.Version() != target.Version() {
			edits = append(edits, text.Edit{Span: name.Site(), New: c.New.Quote(written)})
		}
	}
	return edits
}
