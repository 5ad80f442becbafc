package migrate

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
)

// toolchainOf returns the toolchain that a file defines.
func toolchainOf(spec easyconfig.Spec) easyconfig.Toolchain {
	return easyconfig.Toolchain{Name: spec.Name, Version: spec.FullVersion()}
}

// portToolchain finds or makes the target's counterpart of a file that defines a toolchain.
func (p *porter) portToolchain(item *Item) *Item {
	base, err := item.base.Entry().Load()
	if err != nil {
		return p.block(item, item.Base, p.w.Short(err.Error()))
	}
	pin := p.pins[item.Name]
	if found := origin.ToolchainIn(p.solver.Tree, base, p.To, p.core); found != nil && cmp.Or(pin, found.Version()) == found.Version() {
		return p.reuse(item.base, p.old.Node(p.solver.Tree.Find(found.Spec())))
	}
	version, why := p.toolchainVersion(base)
	if version == "" {
		return p.block(item, "pin "+item.Name, fmt.Sprintf("generation %s has no %s; give its version with --pin %s=VERSION", p.To, item.Name, item.Name))
	}
	parts := p.provideAll(item, easyconfig.System())
	if item.State == Blocked {
		return item
	}
	made := p.make(item, bump.Request{Version: version, Pins: p.pinsOfParts(item.base, parts)}, why)
	if made.State == Blocked {
		return made
	}
	if core, ok := p.solver.Tree.Core(toolchainOf(made.spec)); ok && core != p.core {
		return p.block(item, "pin "+item.Name, fmt.Sprintf("%s exists and lies on %s; give another version with --pin %s=VERSION", made.spec.FileName(), core, item.Name))
	}
	p.newToolchains = append(p.newToolchains, item.base)
	return made
}

// toolchainVersion returns "" for a compiler without a pin.
func (p *porter) toolchainVersion(base *easyconfig.File) (version, why string) {
	if pin := p.pins[base.Name()]; pin != "" {
		return pin, "pinned"
	}
	if other, ok := p.w.Tree.OnCore(base.Name(), p.core); ok && !p.core.IsZero() && base.EasyblockName() != "Toolchain" {
		return p.old.Node(p.w.Tree.FindToolchain(other)).Spec().Version, "the one that " + p.To + " has in another build"
	}
	for _, dep := range base.Dependencies() {
		_, isToolchain := p.w.Parse.Facts.Toolchain(dep.Name)
		if isToolchain && dep.Version == base.Version() && p.pins[dep.Name] != "" {
			return p.pins[dep.Name], "in step with " + dep.Name
		}
	}
	if base.EasyblockName() == "Toolchain" || p.w.Parse.Facts.IsDeclared(base.Name()) {
		return p.To, "the name of the generation"
	}
	return "", ""
}

// pinsOfParts holds a toolchain to the builds that were found or made for it, and to their own toolchains.
func (p *porter) pinsOfParts(base *graph.Node, parts []*Item) map[string]string {
	pins := maps.Clone(p.pins)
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
func (p *porter) completeHierarchies() {
	for i := 0; i < len(p.newToolchains); i++ {
		levels, _ := p.w.Tree.Hierarchy(toolchainOf(p.newToolchains[i].Spec()))
		for _, level := range levels {
			if node := p.old.Node(p.w.Tree.FindToolchain(level)); node != nil {
				p.wanted = append(p.wanted, p.ensure(port{base: node}))
			}
		}
	}
}
