// Package treerules has the rules that compare a file with the rest of its tree.
package treerules

import (
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/cache"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/lint/variants"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A treeIndex is a tree's graph, with what the rules have worked out about it so far. All passes share it.
type treeIndex struct {
	*graph.Graph
	tree         *tree.Tree
	exceptions   []variants.Exception
	alternatives func() *variants.Alternatives
	groups       *grouping
	walks        sync.Pool // a whole tree takes tens of thousands of walks

	names   func() []string
	members func() map[string][]*graph.Node // by group

	specs       cache.Map[string, []easyconfig.Spec]
	spellings   cache.Map[string, []string]
	respellings cache.Map[string, string]
	policies    cache.Map[string, *variants.Policy]
	contested   cache.Map[buildInGeneration, bool]
	merged      cache.Map[softwareInGroup, []*tree.Entry]
	usages      cache.Map[string, *groupUsage]
}

type treeIndexKey struct{}

func indexOf(p *lint.Pass) *treeIndex {
	return lint.Shared(p, treeIndexKey{}, func() *treeIndex { return newTreeIndex(p) })
}

func newTreeIndex(p *lint.Pass) *treeIndex {
	t, opts, later := p.Tree, p.Options, inspect.HasLaterRules(p)
	g := &treeIndex{Graph: p.Graph, tree: t, exceptions: opts.Variants, groups: newGrouping(t), names: sync.OnceValue(t.Names)}
	g.members = sync.OnceValue(g.indexGroups)
	g.alternatives = sync.OnceValue(func() *variants.Alternatives {
		if opts.Alternatives != nil {
			return opts.Alternatives
		}
		return variants.BuiltinAlternatives(later)
	})
	g.walks.New = func() any { return new(graph.Walk) }
	return g
}

func (g *treeIndex) newWalk() *graph.Walk { return g.walks.Get().(*graph.Walk) }

func (g *treeIndex) release(w *graph.Walk) {
	w.Truncate(0)
	g.walks.Put(w)
}

// spanOf tells where the file being checked names one of its edges.
func spanOf(p *lint.Pass, e *graph.Edge) text.Span {
	if e.Kind == graph.Toolchain {
		return p.Evaluated().Param("toolchain").Site()
	}
	return p.Evaluated().Dependencies()[e.Index].Entry.Site()
}
