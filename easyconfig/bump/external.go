package bump

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// setExternalModules moves those that have a version, such as rocm/6.0.3. No easyconfig provides them, so the
// target's other files are the only evidence.
func (u *update) setExternalModules() error {
	from, to := releaseOf(u.Base), releaseOf(u.File)
	release, _, _ := strings.Cut(u.Base.Version(), "-") // a revision may follow
	if from.IsSystem() && to.IsSystem() && slices.Contains(u.tree.Releases(), release) {
		from.Name, from.Version, to.Name, to.Version = u.Base.Name(), release, u.File.Name(), u.File.Version()
	}
	for i := range u.File.Dependencies() {
		dep := u.File.Dependencies()[i]
		if !dep.External || dep.Version == "" || !slices.ContainsFunc(u.Base.Dependencies(), func(old easyconfig.Dependency) bool { return old.Spec == dep.Spec }) {
			continue // one that differs has followed a variable
		}
		wanted, why := u.externalVersion(dep, from, to)
		if wanted == "" && from != to {
			u.Remarks.Note(remark.Version, "the external module %s/%s stays, as no file of %s names a version of it; --pin %[1]s=VERSION gives another",
				dep.Name, dep.Version, to.Version)
		}
		if wanted == "" || wanted == dep.Version {
			continue
		}
		count := len(u.File.Dependencies())
		if err := u.apply(u.setText(dep.Entry.Index(0).Or(dep.Entry.Get("name")), dep.Name+"/"+wanted, identity()...)); err != nil {
			return err
		}
		if len(u.File.Dependencies()) != count {
			return fmt.Errorf("%s: which dependencies it has depends on the version of %s", u.Base.Path(), dep.Name)
		}
		u.choose(dep.Name, dep.Version, wanted, why)
	}
	return nil
}

// releaseOf returns the toolchain that a file defines, or else the one that it uses.
func releaseOf(file *easyconfig.File) easyconfig.Toolchain {
	if file.DefinesToolchain() {
		return easyconfig.Toolchain{Name: file.Name(), Version: file.Version()}
	}
	return file.Toolchain()
}

// externalVersion returns "" if nothing tells.
func (u *update) externalVersion(dep easyconfig.Dependency, from, to easyconfig.Toolchain) (wanted, why string) {
	switch {
	case u.request.VersionOf(dep.Name) != "":
		return u.request.VersionOf(dep.Name), asAsked
	case u.request.Pins[dep.Name] != "":
		return u.request.Pins[dep.Name], "pinned"
	case from == to || to.IsSystem():
		return "", ""
	}
	uses := externalUses(u.tree, dep.Name, to)
	// A vendor numbers its modules by its release. That one has a compiler's version may be chance.
	if core, _ := u.tree.Core(from); len(uses) == 0 && dep.Version == from.Version && from.Name == to.Name && core.IsZero() {
		return to.Version, "in step with the toolchain"
	}
	if len(uses) == 0 {
		return "", ""
	}
	wanted = slices.MaxFunc(slices.Collect(maps.Keys(uses)), func(a, b string) int { return cmp.Or(uses[a]-uses[b], version.Compare(a, b), cmp.Compare(a, b)) })
	return wanted, "the one that " + to.Version + " uses most"
}

// externalUses counts, by version of an external module, the files that name it for a toolchain, its lower levels or their siblings.
func externalUses(t *tree.Tree, module string, toolchain easyconfig.Toolchain) map[string]int {
	levels, _ := t.Hierarchy(toolchain)
	versions := []string{toolchain.Version}
	for _, level := range levels {
		if !level.IsSystem() {
			versions = append(versions, level.Version)
		}
	}
	var entries []*tree.Entry
	for _, entry := range t.All() {
		if !entry.IsOverlay() && slices.ContainsFunc(versions, func(v string) bool { return strings.Contains(entry.FileName, "-"+v) }) {
			entries = append(entries, entry)
		}
	}
	tree.SummariseAll(entries)
	uses := map[string]int{}
	for _, entry := range entries {
		if !entry.Summary().HasExternal {
			continue
		}
		file, _ := entry.Load() // it has a summary
		if dep, ok := file.Dependency(module); ok && dep.External && dep.Version != "" && slices.Contains(versions, releaseOf(file).Version) {
			uses[dep.Version]++
		}
	}
	return uses
}
