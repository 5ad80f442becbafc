package graph

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// An Edit is a file of the tree that has changed.
type Edit struct {
	Entry *tree.Entry
	// Before is what it was, and nil for a file that is new or could not be read.
	Before *tree.Summary
}

// Rerouted returns the files that may load other modules than before the edits, sorted by path.
// It reads the whole tree, but only if an edit bears on others, which few do.
func (g *Graph) Rerouted(edits []Edit) []*Node {
	var causes []*Node
	for _, e := range edits {
		if e.Entry != nil && g.reroutes(e) {
			causes = append(causes, g.Node(e.Entry))
		}
	}
	if len(causes) == 0 {
		return nil
	}
	return NewUsage(All, g.All()).AllUsers(causes...)
}

// reroutes holds for a file whose needs have changed, and for a new one that takes over the users of
// the same version at a lower level of its toolchain.
func (g *Graph) reroutes(e Edit) bool {
	now := e.Entry.Summary()
	if now.Err != nil {
		return false
	}
	if e.Before != nil {
		return now.Spec != e.Before.Spec || !slices.Equal(now.Needs, e.Before.Needs)
	}
	levels, _ := g.Tree().Hierarchy(now.Spec.Toolchain) // without it, no user can be built
	return slices.ContainsFunc(levels, func(level easyconfig.Toolchain) bool {
		twin := now.Spec
		twin.Toolchain = level
		return level != now.Spec.Toolchain && g.Tree().Find(twin) != nil
	})
}
