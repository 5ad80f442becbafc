package port

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig/graph"
)

// needed returns, in build order, the items of the inputs and of all that their results depend on. It so drops
// the ports for which bump has found something else.
func (m *migrator) needed() []*Item {
	g := graph.New(m.tree())
	return inBuildOrder(m.wanted, func(item *Item) (below []*Item) {
		if item.State == Blocked {
			return item.asked
		}
		for _, dep := range dependenciesOf(g.Node(m.tree().Find(item.spec)), m.byFileName) {
			below = append(below, m.itemOf(dep))
		}
		return append(below, item.repairs...)
	})
}

// dependenciesOf leaves out what belongs to no generation, unless it has an item.
func dependenciesOf(node *graph.Node, byFileName map[string]*Item) (deps []*graph.Node) {
	if node == nil {
		return nil
	}
	for _, e := range node.Edges() {
		if e.To != nil && e.To.Err() == nil && (byFileName[e.To.FileName()] != nil || !e.To.Spec().Toolchain.IsSystem() || e.To.DefinesToolchain()) {
			deps = append(deps, e.To)
		}
	}
	return deps
}

// Ordered returns the items of a migration with their paths, their needs, and which are waiting, in build order.
// It goes by the results as they are now, which the caller may have edited and placed.
func (p *Plan) Ordered() []*Item {
	g, byFileName := graph.New(p.Tree), map[string]*Item{}
	for _, item := range p.Items {
		byFileName[item.spec.FileName()] = item
	}
	// A present file may itself lack something that this run makes.
	through := map[*graph.Node][]*Item{}
	var needsOf func(node *graph.Node) []*Item
	needsOf = func(node *graph.Node) []*Item {
		needs, known := through[node]
		if known {
			return needs
		}
		through[node] = nil // ends a cycle
		for _, dep := range dependenciesOf(node, byFileName) {
			more := []*Item{byFileName[dep.FileName()]}
			if more[0] == nil || more[0].Result == nil {
				more = needsOf(dep)
			}
			for _, need := range more {
				if !slices.Contains(needs, need) {
					needs = append(needs, need)
				}
			}
		}
		through[node] = needs
		return needs
	}
	for _, item := range p.Items {
		if item.Result != nil {
			if item.Path, item.Needs = item.Result.File.Path(), needsOf(g.NodeOf(item.Result.File)); item.Needs != nil {
				item.State = Waiting
			}
		}
	}
	return inBuildOrder(p.Items, func(item *Item) []*Item { return item.Needs })
}

// inBuildOrder returns some items and all below them, each after what it needs.
func inBuildOrder(items []*Item, below func(*Item) []*Item) (order []*Item) {
	seen := map[*Item]bool{}
	var visit func(items []*Item)
	visit = func(items []*Item) {
		for _, item := range items {
			if !seen[item] {
				seen[item] = true
				visit(below(item))
				order = append(order, item)
			}
		}
	}
	visit(items)
	return order
}

// Unblocks counts for each ready item the files that wait for it, directly or not.
func Unblocks(items []*Item) map[*Item]int {
	users, counts := map[*Item][]*Item{}, map[*Item]int{}
	for _, item := range items {
		for _, need := range item.Needs {
			users[need] = append(users[need], item)
		}
	}
	for _, item := range items {
		if item.State != Ready {
			continue
		}
		seen := map[*Item]bool{}
		for queue := []*Item{item}; len(queue) > 0; queue = queue[1:] {
			for _, user := range users[queue[0]] {
				if !seen[user] {
					seen[user], queue = true, append(queue, user)
				}
			}
		}
		counts[item] = len(seen)
	}
	return counts
}
