package graph

import (
	"cmp"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/internal/parallel"
)

// GenerationOf returns the generation of a toolchain, or "". The toolchain's version decides, then the
// tree's toolchain files, then the table of released generations. A trial run such as 2024.05 is a
// generation only if no released one has its compiler.
func (g *Graph) GenerationOf(toolchain easyconfig.Toolchain) string {
	if toolchain.IsZero() || toolchain.IsSystem() {
		return ""
	}
	return g.generations.Get(toolchain, func() string {
		inTree := g.tree.GenerationOf(toolchain)
		for _, name := range []string{toolchain.Version, inTree} {
			if facts.IsGeneration(name) {
				return name
			}
		}
		core, _ := g.tree.Core(toolchain)
		return cmp.Or(releasedWith(core), releasedWith(toolchain), inTree)
	})
}

func releasedWith(compiler easyconfig.Toolchain) string {
	return facts.GenerationWith(compiler.Name, func(version string) bool { return version == compiler.Version })
}

// Generation returns that of the file's toolchain, or of the toolchain that the file defines, or "".
func (n *Node) Generation() string {
	spec := n.Spec()
	if n.DefinesToolchain() {
		return n.graph.GenerationOf(easyconfig.Toolchain{Name: spec.Name, Version: spec.FullVersion()})
	}
	return n.graph.GenerationOf(spec.Toolchain)
}

// Members returns the files of a generation's toolchains and all that is built with them, in the order
// of [Graph.All]. It reads the whole tree, on all CPUs.
func (g *Graph) Members(generation string) []*Node {
	nodes := g.All()
	parallel.Each(len(nodes), func(i int) { nodes[i].read() })
	return slices.DeleteFunc(nodes, func(n *Node) bool { return n.Generation() != generation })
}
