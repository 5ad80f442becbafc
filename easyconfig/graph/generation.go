package graph

import (
	"slices"
)

// Generation returns that of the file's toolchain, or of the toolchain that the file defines, or "".
func (n *Node) Generation() string {
	spec := n.Spec()
	if n.DefinesToolchain() {
		return n.graph.tree.GenerationOf(spec.AsToolchain())
	}
	return n.graph.tree.GenerationOf(spec.Toolchain)
}

// Members returns the files of a generation's toolchains and all that is built with them, in the order
// of [Graph.All]. It reads the whole tree, on all CPUs.
func (g *Graph) Members(generation string) []*Node {
	nodes := g.All()
	Summarise(nodes)
	return slices.DeleteFunc(nodes, func(n *Node) bool { return n.Generation() != generation })
}
