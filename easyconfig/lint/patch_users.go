package lint

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// usedPatches returns the patches of the easyconfigs. Those of a proposed one are proposed too, or left
// out if they are known to be unchanged.
func (l *Linter) usedPatches(units []*unit) []Target {
	perUnit := make([][]Target, len(units))
	tree.Overlap(len(units), func(i int) { perUnit[i] = l.patchesOf(units[i]) })
	patches := slices.Concat(perUnit...)
	var proposed []string
	for _, patch := range patches {
		if patch.Proposed {
			proposed = append(proposed, patch.Path)
		}
	}
	if l.opts.Unchanged == nil || len(proposed) == 0 {
		return patches
	}
	unchanged := l.opts.Unchanged(proposed)
	return slices.DeleteFunc(patches, func(patch Target) bool { return patch.Proposed && unchanged[patch.Path] })
}

func (l *Linter) patchesOf(u *unit) (patches []Target) {
	paths := u.patchPaths()
	unread := slices.DeleteFunc(slices.Clone(paths), l.patches.Has)
	tree.Overlap(len(unread), func(i int) { l.patchAt(unread[i]) })
	for _, patchPath := range paths {
		if l.patchAt(patchPath).exists {
			patch := u.neighbour(patchPath)
			patch.Proposed = u.Proposed
			patches = append(patches, patch)
		}
	}
	return patches
}

// patchPaths returns where the easyconfig's patches should lie.
func (u *unit) patchPaths() []string {
	if u.file == nil || !strings.Contains(u.file.Source(), ".patch") {
		return nil
	}
	if !u.evaluates() {
		return u.patchLiterals()
	}
	var paths []string
	for _, list := range u.file.SourceLists() {
		for _, source := range list.Sources {
			if !source.IsPatch() || !IsLocalPatch(source.Name) {
				continue
			}
			if software, elsewhere := source.Location(); !elsewhere || filepath.IsLocal(software) {
				paths = append(paths, PatchPlace(u.Path, source))
			}
		}
	}
	return paths
}

// patchLiterals finds patches in the bare text, as the tokens may end before them.
func (u *unit) patchLiterals() []string {
	src := u.file.Source()
	name, _, _ := TextualParam(src, "name")
	version, _, _ := TextualParam(src, "version")
	templates := strings.NewReplacer("%(name)s", name, "%(namelower)s", strings.ToLower(name), "%(version)s", version)
	var paths []string
	for piece := range strings.FieldsFuncSeq(src, func(r rune) bool { return r == '\'' || r == '"' }) {
		if IsLocalPatch(piece) && len(piece) <= longestName && len(name)+len(version) <= longestName {
			if patch := templates.Replace(piece); IsLocalPatch(patch) {
				paths = append(paths, Beside(u.Path, patch))
			}
		}
	}
	return paths
}

// longestName is the most bytes that file systems allow in a file's name.
const longestName = 255

// IsLocalPatch reports whether a name is that of a patch that lies with its easyconfig.
func IsLocalPatch(name string) bool {
	return strings.HasSuffix(name, ".patch") && filepath.IsLocal(name)
}

// patchUsers returns the easyconfigs that use a proposed patch, as their checksums may no longer hold.
func (l *Linter) patchUsers() []Target {
	patches, folders := map[string]bool{}, map[string]bool{}
	var candidates []*unit
	for _, u := range l.units {
		if !u.Proposed || !u.isPatch() {
			continue
		}
		patches[u.Path] = true
		if folder := path.Dir(u.Path); !folders[folder] {
			folders[folder] = true
			for _, filePath := range l.mayUsePatchesIn(folder) {
				candidates = append(candidates, &unit{Target: u.neighbour(filePath)})
			}
		}
	}
	tree.Overlap(len(candidates), func(i int) { l.read(candidates[i]) })
	var users []Target
	for _, u := range candidates {
		if slices.ContainsFunc(u.patchPaths(), func(p string) bool { return patches[p] }) {
			users = append(users, u.Target)
		}
	}
	return users
}

// mayUsePatchesIn returns the easyconfigs in a software's folder, and those of the same tree that may
// point to it with alt_location.
func (l *Linter) mayUsePatchesIn(folder string) []string {
	var paths []string
	for _, name := range NamesIn(l.opts.FS, folder, ".eb") {
		paths = append(paths, path.Join(folder, name))
	}
	software := path.Base(folder)
	root, inTree := strings.CutSuffix(folder, easyconfig.Folder(software))
	if !inTree {
		return paths
	}
	for filePath, src := range l.altLocations.Get(root, func() map[string]string { return l.withAltLocation(root) }) {
		if path.Dir(filePath) != folder && strings.Contains(src, software) {
			paths = append(paths, filePath)
		}
	}
	return paths
}

// withAltLocation returns, by path, the text of the easyconfigs below root that mention alt_location.
func (l *Linter) withAltLocation(root string) map[string]string {
	found := map[string]string{}
	top, err := fs.Sub(l.opts.FS, path.Clean(root))
	if err != nil {
		return found
	}
	entries := tree.New(l.opts.Parse, tree.Root{FS: top, Path: root}).All()
	sources := make([]string, len(entries))
	tree.Overlap(len(entries), func(i int) {
		if src, _ := entries[i].Source(); strings.Contains(src, "alt_location") {
			sources[i] = src
		}
	})
	for i, src := range sources {
		if src != "" {
			found[entries[i].Path()] = src
		}
	}
	return found
}
