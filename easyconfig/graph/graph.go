// Package graph relates the easyconfigs of a tree: what a file needs, in which order and through which
// chains, what uses it, and what a generation holds.
//
// A graph reads a file when it is first asked about it, and goes by its [tree.Summary].
// All but a [Walk] is safe for concurrent use, and a cycle of dependencies does no harm.
package graph

import (
	"sync/atomic"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/cache"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Graph holds the dependencies of one tree, as far as they were asked for.
type Graph struct {
	tree      *tree.Tree
	nodes     cache.Map[*tree.Entry, *Node]
	providers cache.Map[request, *Node]
	// Nodes and software have numbers from 1, so that a walk needs no maps.
	lastID      atomic.Int32
	softwareIDs cache.Map[string, int32]
}

// request is a dependency of a file with some toolchain. Most are made by many files, and resolved once.
type request struct {
	toolchain  easyconfig.Toolchain
	dependency easyconfig.Spec
}

// New reads nothing yet. What another graph has read of an entry is not read again, so it is
// cheap to make a new graph whenever a tree gets more overlays.
func New(t *tree.Tree) *Graph { return &Graph{tree: t} }

// Tree returns the one that the graph is of.
func (g *Graph) Tree() *tree.Tree { return g.tree }

// Node returns the node of an entry, which is always the same one, or nil for a nil entry.
func (g *Graph) Node(entry *tree.Entry) *Node {
	if entry == nil {
		return nil
	}
	return g.nodes.Get(entry, func() *Node {
		return &Node{graph: g, id: g.lastID.Add(1), path: entry.Path(), entry: entry}
	})
}

// NodeOf returns the node of a file that evaluates. Unless the tree has loaded this very File, the node
// is a new one, whose edges lead into the tree and to which none leads.
func (g *Graph) NodeOf(file *easyconfig.File) *Node {
	if entry := g.tree.Find(file.Spec()); entry != nil && entry.HasLoaded(file) {
		return g.Node(entry)
	}
	return &Node{graph: g, id: g.lastID.Add(1), path: file.Path(), summary: tree.Summarise(file)}
}

// All returns the nodes of [tree.Tree.All]. It reads no file.
func (g *Graph) All() []*Node {
	var nodes []*Node
	for _, entry := range g.tree.All() {
		nodes = append(nodes, g.Node(entry))
	}
	return nodes
}

// Summarise is [tree.SummariseAll] for nodes that will soon be asked about.
func Summarise(nodes []*Node) {
	entries := make([]*tree.Entry, len(nodes))
	for i, n := range nodes {
		entries[i] = n.entry
	}
	tree.SummariseAll(entries)
}
