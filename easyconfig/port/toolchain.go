package port

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// ToolchainIn returns the file that a generation, which lies on a GCCcore, has in place of one that defines a toolchain.
// It is nil if there is none.
func ToolchainIn(t *tree.Tree, base *easyconfig.File, generation string, core easyconfig.Toolchain) *easyconfig.File {
	candidates := t.Toolchains(base.Name())
	if usual, ok := t.InGeneration(base.Name(), generation); ok {
		candidates = append(candidates, usual)
	}
	// The CUDA of some old toolchains is part of their version, and not a suffix.
	variant := func(file *easyconfig.File) string { return "-" + file.Spec().FullVersion() }
	for _, candidate := range slices.Backward(candidates) {
		own, _ := t.Core(candidate)
		if entry := t.FindToolchain(candidate); entry != nil && own == core && (!core.IsZero() || candidate.Version == generation) {
			if file, err := entry.Load(); err == nil && solve.SameVariant("-"+variant(file), "-"+variant(base)) {
				return file
			}
		}
	}
	return nil
}

// portToolchain finds or makes the target's counterpart of a file that defines a toolchain.
func (m *migrator) portToolchain(item *Item) *Item {
	base, err := item.base.Entry().Load()
	if err != nil {
		return m.block(item, item.Base, m.Short(err.Error()))
	}
	pin := m.Pins[item.Name]
	if found := ToolchainIn(m.tree(), base, m.To, m.Core); found != nil && cmp.Or(pin, found.Version()) == found.Version() {
		return m.reuse(item.base, m.Old.Node(m.tree().Find(found.Spec())))
	}
	version, why := m.toolchainVersion(base)
	if version == "" {
		return m.block(item, "pin "+item.Name, fmt.Sprintf("generation %s has no %s; give its version with --pin %s=VERSION", m.To, item.Name, item.Name))
	}
	parts := m.provideAll(item, easyconfig.System())
	if item.State == Blocked {
		return item
	}
	request := bump.Request{Version: version, Pins: m.pinsOfParts(item.base, parts)}
	if ofParts := m.versionOfParts(base, request); ofParts != "" && pin == "" && version == m.To {
		request.Version, why = ofParts, "made of the versions of its parts, as before"
	}
	made := m.make(item, request, why)
	if made.State == Blocked {
		return made
	}
	if core, ok := m.tree().Core(made.spec.AsToolchain()); ok && core != m.Core {
		return m.block(item, "pin "+item.Name, fmt.Sprintf("%s exists and lies on %s; give another version with --pin %s=VERSION", made.spec.FileName(), core, item.Name))
	}
	m.newToolchains = append(m.newToolchains, item.base)
	return made
}

// toolchainVersion returns "" for a compiler without a pin.
func (m *migrator) toolchainVersion(base *easyconfig.File) (version, why string) {
	if pin := m.Pins[base.Name()]; pin != "" {
		return pin, "pinned"
	}
	if other, ok := m.before.OnCore(base.Name(), m.Core); ok && !m.Core.IsZero() && base.EasyblockName() != "Toolchain" {
		return m.Old.Node(m.before.FindToolchain(other)).Spec().Version, "the one that " + m.To + " has in another build"
	}
	for _, dep := range base.Dependencies() {
		_, isToolchain := m.before.Options().Facts.Toolchain(dep.Name)
		if isToolchain && dep.Version == base.Version() && m.Pins[dep.Name] != "" {
			return m.Pins[dep.Name], "in step with " + dep.Name
		}
	}
	if base.EasyblockName() == "Toolchain" || m.before.Options().Facts.IsDeclared(base.Name()) {
		return m.To, "the name of the generation"
	}
	return "", ""
}

// versionOfParts returns the new version of a toolchain whose old one spells out those of its parts, as in 12.3.0-3.3.1. Else it is "".
func (m *migrator) versionOfParts(base *easyconfig.File, request bump.Request) string {
	old, generation := strings.Split(base.Version(), "-"), m.before.GenerationOf(base.Spec().AsToolchain())
	isPart := func(dep easyconfig.Dependency) bool { return slices.Contains(old, dep.Version) }
	if base.Version() == generation && (facts.IsGeneration(generation) || m.Core.IsZero()) || !slices.ContainsFunc(base.Dependencies(), isPart) {
		return ""
	}
	trial, err := bump.File(m.solver, base, request)
	if err != nil || trial.File == nil {
		return ""
	}
	pieces, deps := slices.Clone(old), slices.Clone(base.Dependencies())
	for i, piece := range old {
		at := slices.IndexFunc(deps, func(dep easyconfig.Dependency) bool { return dep.Version == piece })
		if at < 0 {
			if piece == generation {
				pieces[i] = m.To
			}
			continue
		}
		if dep, kept := trial.File.Dependency(deps[at].Name); kept {
			pieces[i] = dep.Version
		}
		deps = slices.Delete(deps, at, at+1) // another part may have had the same version
	}
	return strings.Join(pieces, "-")
}

// pinsOfParts holds a toolchain to the builds that were found or made for it, and to their own toolchains.
func (m *migrator) pinsOfParts(base *graph.Node, parts []*Item) map[string]string {
	pins := maps.Clone(m.Pins)
	for _, part := range parts {
		if part != nil && !part.spec.Toolchain.IsSystem() {
			pins[part.spec.Toolchain.Name] = part.spec.Toolchain.Version
		}
	}
	for i, e := range base.Edges() {
		if part := parts[i]; part != nil {
			pins[part.Name] = part.spec.Version
			if e.Spec().Suffix == "" { // then any suffix is written into the version
				pins[part.Name] += part.spec.Suffix
			}
		}
	}
	return pins
}

// completeHierarchies adds the levels that new toolchains do not depend on, but that EasyBuild looks for, as gfbf below foss.
func (m *migrator) completeHierarchies() {
	for i := 0; i < len(m.newToolchains); i++ {
		levels, _ := m.before.Hierarchy(m.newToolchains[i].Spec().AsToolchain())
		for _, level := range levels {
			if node := m.Old.Node(m.before.FindToolchain(level)); node != nil {
				m.wanted = append(m.wanted, m.itemFor(job{base: node}))
			}
		}
	}
}
