package tree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

type hierarchy struct {
	toolchains []easyconfig.Toolchain
	err        error
}

// Hierarchy returns a toolchain and those below it, in the order in which EasyBuild tries them for
// a dependency. The system toolchain is in no hierarchy but its own. If a toolchain's easyconfig is
// missing or unreadable, it returns what it could tell, and an error. The slice is shared.
func (t *Tree) Hierarchy(toolchain easyconfig.Toolchain) ([]easyconfig.Toolchain, error) {
	found := t.hierarchies.Get(toolchain, func() hierarchy { return t.descend(toolchain) })
	return slices.Clip(found.toolchains), found.err
}

func (t *Tree) descend(toolchain easyconfig.Toolchain) hierarchy {
	found := hierarchy{toolchains: []easyconfig.Toolchain{toolchain}}
	for i := 0; i < len(found.toolchains) && !toolchain.IsSystem(); i++ {
		below, err := t.subtoolchains(found.toolchains[i])
		found.err = cmp.Or(found.err, err)
		for _, sub := range below {
			if !slices.ContainsFunc(found.toolchains, func(known easyconfig.Toolchain) bool { return known.Name == sub.Name }) {
				found.toolchains = append(found.toolchains, sub)
			}
		}
	}
	return found
}

// FindToolchain returns the easyconfig of a toolchain, or nil.
func (t *Tree) FindToolchain(toolchain easyconfig.Toolchain) *Entry {
	return t.Find(easyconfig.Spec{Name: toolchain.Name, Version: toolchain.Version})
}

// HasToolchain reports whether files can be built with a toolchain: it has an easyconfig, or a site has declared that it needs none.
func (t *Tree) HasToolchain(toolchain easyconfig.Toolchain) bool {
	return t.options.Facts.IsDeclared(toolchain.Name) || t.FindToolchain(toolchain) != nil
}

func (t *Tree) subtoolchains(toolchain easyconfig.Toolchain) ([]easyconfig.Toolchain, error) {
	parts, err := t.partsOf(toolchain)
	family, known := t.options.Facts.Toolchain(toolchain.Name)
	names := slices.Clone(family.Subtoolchains)
	if !known && err == nil {
		names = t.lowerLevels(toolchain, parts)
	}
	soon := slices.DeleteFunc(slices.Clone(parts), func(part easyconfig.Toolchain) bool {
		_, isKnown := t.options.Facts.Toolchain(part.Name)
		return part.IsZero() || isKnown && !slices.Contains(names, part.Name)
	})
	for _, name := range names {
		soon = append(soon, easyconfig.Toolchain{Name: name, Version: toolchain.Version})
	}
	t.readAhead(soon)
	// Where the facts lack one of the two, a toolchain lies on those that it is made of.
	for _, part := range parts {
		if _, isKnown := t.options.Facts.Toolchain(part.Name); isKnown && !known || !isKnown && t.isDefined(part) {
			names = append(names, part.Name)
		}
	}
	if slices.Contains(names, facts.GCCcore) && len(names) > len(family.Subtoolchains) { // it is the lowest
		names = append(slices.DeleteFunc(names, func(name string) bool { return name == facts.GCCcore }), facts.GCCcore)
	}
	var below []easyconfig.Toolchain
	for _, name := range names {
		sameVersion := easyconfig.Toolchain{Name: name, Version: toolchain.Version}
		if sameVersion.IsSystem() {
			continue
		}
		if i := slices.IndexFunc(parts, func(part easyconfig.Toolchain) bool { return part.Name == name }); i >= 0 {
			below = append(below, parts[i])
		} else if t.HasToolchain(sameVersion) {
			below = append(below, sameVersion)
		}
	}
	return below, err
}

// isDefined reports whether a file defines a toolchain that the facts lack.
func (t *Tree) isDefined(toolchain easyconfig.Toolchain) bool {
	if entry := t.FindToolchain(toolchain); entry != nil && !toolchain.IsZero() {
		return entry.Summary().DefinesToolchain
	}
	return false
}

// lowerLevels names the toolchains of the same version that have some of a toolchain's parts and no others, as gfbf has those of foss.
func (t *Tree) lowerLevels(toolchain easyconfig.Toolchain, parts []easyconfig.Toolchain) (names []string) {
	for _, entry := range t.All() {
		name, ok := strings.CutSuffix(entry.FileName, "-"+toolchain.Version+".eb")
		lower := easyconfig.Toolchain{Name: name, Version: toolchain.Version}
		if !ok || !t.isDefined(lower) {
			continue
		}
		theirs, _ := t.partsOf(lower)
		isForeign := func(part easyconfig.Toolchain) bool { return !part.IsZero() && !slices.Contains(parts, part) }
		if len(theirs) > 0 && len(theirs) < len(parts) && !slices.ContainsFunc(theirs, isForeign) {
			names = append(names, name)
		}
	}
	return names
}

// partsOf returns all that could be a subtoolchain: the dependencies of a toolchain's easyconfig,
// then their dependencies, each followed by the toolchain that it names.
func (t *Tree) partsOf(toolchain easyconfig.Toolchain) ([]easyconfig.Toolchain, error) {
	entry := t.FindToolchain(toolchain)
	if entry == nil && t.HasToolchain(toolchain) {
		return nil, nil
	}
	if entry == nil {
		return nil, fmt.Errorf("no easyconfig provides the toolchain %s", toolchain)
	}
	own := entry.Summary()
	t.List(own.Software()...)
	var inner []*Entry
	for _, need := range own.Needs {
		if entry := t.Find(need.Spec); entry != nil {
			inner = append(inner, entry)
		}
	}
	Read(inner)
	var parts []easyconfig.Toolchain
	for _, entry := range append([]*Entry{entry}, inner...) {
		for _, need := range entry.Summary().Needs {
			parts = append(parts, easyconfig.Toolchain{Name: need.Name, Version: need.Version + need.Suffix}, need.Toolchain)
		}
	}
	return parts, own.Err
}

// Resolve returns the easyconfig that provides a dependency of a file with the given toolchain, or nil.
// Unless the dependency names its own toolchain, those of the hierarchy are tried in turn.
func (t *Tree) Resolve(toolchain easyconfig.Toolchain, dep easyconfig.Spec) *Entry {
	if !dep.Toolchain.IsZero() {
		return t.Find(dep)
	}
	levels, _ := t.Hierarchy(toolchain)
	for _, dep.Toolchain = range levels {
		if entry := t.Find(dep); entry != nil {
			return entry
		}
	}
	return nil
}

// Builds returns the readable easyconfigs of a software for a toolchain and those below it, sorted by file name.
func (t *Tree) Builds(software string, toolchain easyconfig.Toolchain) []*easyconfig.File {
	levels, _ := t.Hierarchy(toolchain)
	var builds []*easyconfig.File
	entries := slices.DeleteFunc(t.Entries(software), func(e *Entry) bool { return !slices.ContainsFunc(levels, e.IsNamedFor) })
	Read(entries)
	for _, entry := range entries {
		if file, err := entry.Load(); err == nil && slices.Contains(levels, file.Toolchain()) {
			builds = append(builds, file)
		}
	}
	return builds
}

// Core returns the GCCcore at the bottom of a toolchain, which is what the toolchains of a generation share.
func (t *Tree) Core(toolchain easyconfig.Toolchain) (core easyconfig.Toolchain, ok bool) {
	levels, _ := t.Hierarchy(toolchain)
	for _, level := range levels {
		if level.Name == facts.GCCcore {
			return level, true
		}
	}
	return easyconfig.Toolchain{}, false
}
