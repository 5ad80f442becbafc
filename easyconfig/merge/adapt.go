package merge

import (
	"errors"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// adapted returns the new file, with what would mean something else in the target written as the target needs it.
func (c Change) adapted(target *easyconfig.File) *easyconfig.File {
	c.New = c.withOwnVersions(target)
	for _, adapt := range []func(*easyconfig.File) []text.Edit{c.movedDependencies, c.patchNames} {
		if file, err := c.New.Apply(adapt(target)...); err == nil {
			c.New = file
		}
	}
	return c.New
}

// withOwnVersions gives an added dependency the version and suffix that a target with another toolchain has for it already,
// wherever they are written: in a variable, or in the branch of a CPU family.
func (c Change) withOwnVersions(target *easyconfig.File) *easyconfig.File {
	if !c.isElsewhere(target) {
		return c.New
	}
	file := c.New
	for _, arch := range c.New.Arches() {
		old, oldErr := c.Old.ForArch(arch)
		now, newErr := file.ForArch(arch)
		own, ownErr := target.ForArch(arch)
		if errors.Join(oldErr, newErr, ownErr) != nil {
			continue
		}
		for i, dep := range now.Dependencies() {
			_, isOld := old.Dependency(dep.Name)
			has, ok := own.Dependency(dep.Name)
			if isOld || !ok || has.Role != dep.Role || has.Toolchain.Name != dep.Toolchain.Name {
				continue
			}
			for field := 1; field <= 2; field++ {
				theirs, ours := now.Dependencies()[i].Entry.Index(field), has.Entry.Index(field)
				if theirs.Kind() != easyconfig.String || ours.Kind() != easyconfig.String || theirs.Text() == ours.Text() {
					continue
				}
				if edits, err := now.SetString(theirs, ours.Text()); err == nil {
					edited, err := now.Apply(edits...)
					if err == nil && edited.FileName() == now.FileName() && len(edited.Dependencies()) == len(now.Dependencies()) && !c.editsOld(now, edits) {
						now = edited
					}
				}
			}
		}
		file = now
	}
	if file, err := file.ForArch(c.New.Options().Arch); err == nil {
		return file
	}
	return c.New
}

// editsOld reports whether edits touch a line that is not new, such as that of a variable which the old file has too.
func (c Change) editsOld(file *easyconfig.File, edits []text.Edit) bool {
	return slices.ContainsFunc(edits, func(edit text.Edit) bool {
		src := file.Source()
		return strings.Contains(c.Old.Source(), src[text.LineStart(src, edit.Start):text.LineEnd(src, edit.End)])
	})
}

// movedDependencies gives a dependency that only goes from one list to another the target's version and comment.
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
		has, ok := own[name]
		if !ok || old[name].Spec != now.Spec || old[name].Role == now.Role {
			continue
		}
		if has.Spec != now.Spec {
			edits = append(edits, text.Edit{Span: now.Entry.Site(), New: has.Entry.Site().Of(target.Source())})
		}
		if !strings.Contains(restOfLine(c.Old, old[name].Entry), "#") {
			edits = append(edits, withTrail(c.New, now.Entry, restOfLine(target, has.Entry))...)
		}
	}
	return edits
}

func restOfLine(file *easyconfig.File, item easyconfig.Value) string {
	end := item.Site().End
	return strings.TrimRight(file.Source()[end:text.LineEnd(file.Source(), end)], " \r")
}

// withTrail returns the edit that gives an item the comment of another line, if nothing else follows it on its own.
func withTrail(file *easyconfig.File, item easyconfig.Value, other string) []text.Edit {
	rest, trail := restOfLine(file, item), strings.TrimPrefix(other, ",")
	if rest != "" && rest != "," || !strings.HasPrefix(strings.TrimSpace(trail), "#") {
		return nil
	}
	end := item.Site().End + len(rest)
	return []text.Edit{{Span: text.Span{Start: end, End: end}, New: trail}}
}

// patchNames writes out the names of added patches, where the target's version would make others of them.
func (c Change) patchNames(target *easyconfig.File) (edits []text.Edit) {
	was, lists := sumsByFile(c.Old), map[string]*easyconfig.SourceList{}
	for _, list := range target.SourceLists() {
		lists[PartKey(list.Owner.Name)] = list
	}
	for _, patch := range c.New.Sources() {
		name, owner := patch.Spec.Get("name").Or(patch.Spec.Index(0)).Or(patch.Spec), PartKey(patch.List.Owner.Name)
		if _, old := was[fileOf(patch)]; old || !patch.IsPatch() || patch.IsURL() || lists[owner] == nil {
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
