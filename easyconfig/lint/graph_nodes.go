package lint

import (
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/internal/cache"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A treeGraph is a tree's graph, with what the rules have worked out about it so far. All passes share it.
type treeGraph struct {
	*graph.Graph
	tree         *tree.Tree
	exceptions   []VariantException
	alternatives func() *Alternatives
	calendar     *calendar
	walks        sync.Pool // a whole tree takes tens of thousands of walks

	names         func() []string
	members       func() map[string][]*graph.Node // by group
	laterRelease  func() string
	hasLaterRules func() bool
	usedNames     func() map[usedName][]*tree.Entry

	specs       cache.Map[string, []easyconfig.Spec]
	digests     cache.Map[*tree.Entry, *member]
	families    cache.Map[string, *family]
	spellings   cache.Map[string, []string]
	respellings cache.Map[string, string]
	policies    cache.Map[string, *variantPolicy]
	rivals      cache.Map[rivalsKey, []variant]
	merged      cache.Map[softwareInGroup, []mergedFile]
	usages      cache.Map[string, *groupUsage]
}

func newTreeGraph(t *tree.Tree, opts Options) *treeGraph {
	g := &treeGraph{Graph: graph.New(t), tree: t, exceptions: opts.Variants, calendar: newCalendar(t), names: sync.OnceValue(t.Names)}
	g.members = sync.OnceValue(g.indexGroups)
	g.laterRelease, g.usedNames = sync.OnceValue(func() string { return LaterRelease(t) }), sync.OnceValue(g.indexNames)
	g.hasLaterRules = sync.OnceValue(func() bool { return hasLaterRules(t) })
	g.alternatives = sync.OnceValue(func() *Alternatives {
		if opts.Alternatives != nil {
			return opts.Alternatives
		}
		return builtinAlternatives(g.hasLaterRules())
	})
	g.walks.New = func() any { return new(graph.Walk) }
	return g
}

func (g *treeGraph) newWalk() *graph.Walk { return g.walks.Get().(*graph.Walk) }

func (g *treeGraph) release(w *graph.Walk) {
	w.Truncate(0)
	g.walks.Put(w)
}

// fewFiles is the most files for which it pays to look things up one by one, not for the whole tree.
const fewFiles = 16

// isOneOfFew chooses the quicker way to an answer. It must never change the answer.
func (p *pass) isOneOfFew() bool { return len(p.units) <= fewFiles }

// node returns the node of the file being checked.
func (p *pass) node() *graph.Node {
	if p.self != nil {
		return p.self
	}
	p.self = p.graph.NodeOf(p.file)
	if p.isOneOfFew() && p.wants("dep-cycle") {
		// With few files the other CPUs are idle, so they load what the next rules need.
		ahead := []func(){
			func() { graph.Closure(graph.All, p.self) },
			func() { p.opts.Compatibility.Check(nil) },
			func() { upstreamExceptions() },
		}
		parallel.Each(len(ahead), func(i int) { ahead[i]() })
	}
	return p.self
}

// spanOf tells where the file being checked names one of its edges.
func (p *pass) spanOf(e *graph.Edge) text.Span {
	if e.Kind == graph.Toolchain {
		return p.file.Param("toolchain").Site()
	}
	return p.file.Dependencies()[e.Index].Entry.Site()
}
