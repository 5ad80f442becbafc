package tree

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// Toolchains returns the versions of a toolchain that have an easyconfig, oldest first. Of a declared one, those that files use count too.
func (t *Tree) Toolchains(name string) []easyconfig.Toolchain {
	var toolchains []easyconfig.Toolchain
	for _, entry := range t.Entries(name) {
		toolchains = append(toolchains, easyconfig.Toolchain{
			Name: name, Version: strings.TrimSuffix(strings.TrimPrefix(entry.FileName, name+"-"), ".eb"),
		})
	}
	if t.options.Facts.IsDeclared(name) {
		toolchains = append(toolchains, t.used.Get(name, func() []easyconfig.Toolchain { return t.usedVersions(name) })...)
	}
	slices.SortFunc(toolchains, func(a, b easyconfig.Toolchain) int { return version.Compare(a.Version, b.Version) })
	return slices.Compact(toolchains)
}

// usedVersions reads one file for each.
func (t *Tree) usedVersions(name string) (used []easyconfig.Toolchain) {
	for _, entry := range t.All() {
		if !strings.Contains(entry.FileName, "-"+name+"-") || slices.ContainsFunc(used, entry.IsNamedFor) {
			continue
		}
		if toolchain := entry.Summary().Spec.Toolchain; toolchain.Name == name {
			used = append(used, toolchain)
		}
	}
	return used
}

// Releases returns the versions of the declared toolchains, oldest first. Each serves a site as a generation.
func (t *Tree) Releases() (names []string) {
	for _, name := range t.options.Facts.DeclaredToolchains() {
		for _, toolchain := range t.Toolchains(name) {
			names = append(names, toolchain.Version)
		}
	}
	slices.SortFunc(names, version.Compare)
	return slices.Compact(names)
}

// Generations returns the names of all generations, such as 2024a or 2026.1, oldest first.
func (t *Tree) Generations() []string {
	var names []string
	t.List(facts.CommonToolchains()...)
	for _, family := range facts.CommonToolchains() {
		for _, toolchain := range t.Toolchains(family) {
			names = append(names, toolchain.Version)
		}
	}
	slices.SortFunc(names, version.Compare)
	return slices.Compact(names)
}

// GenerationOf returns the generation of a toolchain, or "". The toolchain's version decides, then the
// tree's toolchain files, then the table of released generations. A trial run such as 2024.05 is a
// generation only if no released one has its compiler.
func (t *Tree) GenerationOf(toolchain easyconfig.Toolchain) string {
	if toolchain.IsZero() || toolchain.IsSystem() {
		return ""
	}
	return t.generations.Get(toolchain, func() string {
		if facts.IsGeneration(toolchain.Version) {
			return toolchain.Version
		}
		top := t.topVersion(toolchain)
		if facts.IsGeneration(top) {
			return top
		}
		core, _ := t.Core(toolchain)
		return cmp.Or(releasedWith(core), releasedWith(toolchain), top)
	})
}

func releasedWith(compiler easyconfig.Toolchain) string {
	return facts.GenerationWith(compiler.Name, func(version string) bool { return version == compiler.Version })
}

// topVersion returns that of the common toolchain above a toolchain, or "". Where several
// share its GCCcore, as a release and its trial run do, that is the newest that foss has.
func (t *Tree) topVersion(toolchain easyconfig.Toolchain) string {
	if slices.Contains(facts.CommonToolchains(), toolchain.Name) {
		return toolchain.Version
	}
	core, ok := t.Core(toolchain)
	if !ok && t.options.Facts.IsDeclared(toolchain.Name) {
		return toolchain.Version
	}
	if !ok {
		return ""
	}
	for _, family := range facts.CommonToolchains() {
		for _, top := range slices.Backward(t.Toolchains(family)) {
			if other, _ := t.Core(top); other == core {
				return top.Version
			}
		}
	}
	return ""
}

// InGeneration returns the version that a toolchain has in a generation. A toolchain outside the
// common hierarchies belongs to it if it lies on the same GCCcore; of several, the newest is taken.
func (t *Tree) InGeneration(name, generation string) (toolchain easyconfig.Toolchain, ok bool) {
	var core easyconfig.Toolchain
	for _, family := range append(facts.CommonToolchains(), name) {
		top := easyconfig.Toolchain{Name: family, Version: generation}
		if t.FindToolchain(top) == nil {
			continue
		}
		levels, _ := t.Hierarchy(top)
		if i := slices.IndexFunc(levels, func(level easyconfig.Toolchain) bool { return level.Name == name }); i >= 0 {
			return levels[i], true
		}
		if core.IsZero() {
			core, _ = t.Core(top)
		}
	}
	if toolchain, ok = t.OnCore(name, core); !ok && t.options.Facts.IsDeclared(name) && slices.Contains(t.Releases(), generation) {
		return easyconfig.Toolchain{Name: name, Version: generation}, true
	}
	return toolchain, ok
}

// OnCore returns the newest version of a toolchain that lies on a GCCcore.
func (t *Tree) OnCore(name string, core easyconfig.Toolchain) (toolchain easyconfig.Toolchain, ok bool) {
	for _, candidate := range slices.Backward(t.Toolchains(name)) {
		if other, ok := t.Core(candidate); ok && other == core {
			return candidate, true
		}
	}
	return easyconfig.Toolchain{}, false
}
