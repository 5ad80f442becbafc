package graph

import (
	"path"
	"sync"
	"sync/atomic"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Kind tells why one file needs another. Kinds are joined with | to choose several.
type Kind uint8

// The kinds of edges, and the usual choices of them.
const (
	Toolchain Kind = 1 << iota
	Build          // builddependencies
	Runtime        // dependencies
	Multi          // one version in multi_deps

	Loaded = Toolchain | Runtime    // all that is loaded with a module
	All    = Loaded | Build | Multi // all that must be installed first
)

// Includes reports whether an edge is of one of the kinds.
func (k Kind) Includes(e *Edge) bool { return e.Kind&k != 0 }

// Edge leads from a file to its toolchain or to a dependency. The system toolchain, a declared
// one without an easyconfig, and external modules have none.
type Edge struct {
	// To is nil if no easyconfig provides it.
	To *Node
	// Index is its place in [easyconfig.File.Dependencies], or -1 for the toolchain.
	Index int
	Kind  Kind
	// AlsoBuild marks a Runtime edge to a file that a Build edge leads to as well.
	AlsoBuild bool

	toID int32 // with it, a walk passes a node that it has seen without fetching it
	spec *easyconfig.Spec
}

// Spec returns what the file asks for. Its toolchain is zero unless the file names one for it.
func (e *Edge) Spec() easyconfig.Spec { return *e.spec }

// Node is an easyconfig in a graph.
type Node struct {
	graph   *Graph
	id      int32
	path    string
	entry   *tree.Entry
	summary *tree.Summary // of a file without an entry
	cycles  atomic.Int32  // see leadsToCycle

	once       sync.Once // Edges sets the fields below
	softwareID int32
	edges      []Edge
}

// Entry returns the file's entry in the tree, or nil if it has none.
func (n *Node) Entry() *tree.Entry { return n.entry }

// Path returns the file's path.
func (n *Node) Path() string { return n.path }

// FileName returns the file's name without its folder.
func (n *Node) FileName() string { return path.Base(n.path) }

// Summary returns the file's.
func (n *Node) Summary() *tree.Summary {
	if n.entry != nil {
		return n.entry.Summary()
	}
	return n.summary
}

// Err tells why the file cannot be read or evaluated. Such a node has a zero spec and no edges.
func (n *Node) Err() error { return n.Summary().Err }

// Spec returns the build that the file describes.
func (n *Node) Spec() easyconfig.Spec { return n.Summary().Spec }

// IsWrapper reports whether the module is only another name for its first dependency, as Java 17 is.
func (n *Node) IsWrapper() bool { return n.Summary().IsWrapper }

// DefinesToolchain is [easyconfig.File.DefinesToolchain].
func (n *Node) DefinesToolchain() bool { return n.Summary().DefinesToolchain }

// String returns the module's name, or the file's if that cannot be read.
func (n *Node) String() string {
	if n.Err() != nil {
		return n.FileName()
	}
	return n.Spec().String()
}

// Edges returns the edge to the toolchain and then those to the dependencies, in the order of
// [easyconfig.File.Dependencies]. Several may lead to one file. The slice is shared.
func (n *Node) Edges() []Edge {
	n.once.Do(n.resolve)
	return n.edges
}

// kindOf returns that of the edge for a dependency.
func kindOf(role easyconfig.Role) Kind {
	return [...]Kind{easyconfig.Runtime: Runtime, easyconfig.Build: Build, easyconfig.Multi: Multi}[role]
}

func (n *Node) resolve() {
	g, s := n.graph, n.Summary()
	n.softwareID = g.softwareIDs.Get(s.Spec.Name, func() int32 { return g.lastID.Add(1) })
	n.edges = make([]Edge, 0, len(s.Needs)+1)
	t := s.Spec.Toolchain
	if !t.IsSystem() && !t.IsZero() && (!g.tree.Options().Facts.IsDeclared(t.Name) || g.tree.FindToolchain(t) != nil) {
		own := easyconfig.Spec{Name: t.Name, Version: t.Version, Toolchain: easyconfig.System()}
		n.edges = append(n.edges, Edge{Index: -1, Kind: Toolchain, spec: &own})
	}
	for i := range s.Needs {
		need := &s.Needs[i]
		n.edges = append(n.edges, Edge{Index: need.Index, Kind: kindOf(need.Role), spec: &need.Spec})
	}
	g.tree.List(s.Software()...)
	forBuilding := map[*Node]bool{}
	for i := range n.edges {
		e := &n.edges[i]
		e.To = g.providers.Get(request{t, *e.spec}, func() *Node { return g.Node(g.tree.Resolve(t, *e.spec)) })
		if e.To == nil {
			continue
		}
		e.toID, e.AlsoBuild = e.To.id, e.Kind == Runtime && forBuilding[e.To]
		if e.Kind == Build {
			forBuilding[e.To] = true
		}
	}
}
