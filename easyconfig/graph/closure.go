package graph

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Closure returns some nodes and all that their edges of these kinds lead to, in build order: each node
// comes after all that it needs, as far as no cycle forbids it.
func Closure(kinds Kind, nodes ...*Node) []*Node {
	// A breadth-first search finds many files to read at once, which the descent below would not.
	pending := map[*Node]bool{}
	for level := nodes; len(level) > 0; {
		Summarise(level)
		tree.Overlap(len(level), func(i int) { level[i].Edges() })
		var next []*Node
		for _, n := range level {
			pending[n] = true
			for _, e := range n.edges {
				if kinds.Includes(&e) && e.To != nil && !pending[e.To] {
					pending[e.To] = true
					next = append(next, e.To)
				}
			}
		}
		level = next
	}
	var order []*Node
	var visit func(n *Node)
	visit = func(n *Node) {
		if !pending[n] {
			return
		}
		pending[n] = false
		for _, e := range n.edges {
			if kinds.Includes(&e) {
				visit(e.To)
			}
		}
		order = append(order, n)
	}
	for _, n := range nodes {
		visit(n)
	}
	return order
}

// Chains returns the shortest chains from one node to another by edges of these kinds, both ends included.
// Their number can grow exponentially, so of those that share their last edge it returns only one.
func Chains(kinds Kind, from, to *Node) [][]*Node {
	var w Walk
	w.add(Step{Node: from, From: -1})
	w.Follow(kinds.Includes)
	var chains [][]*Node
	for i, s := range w.Steps {
		if !slices.ContainsFunc(s.Node.edges, func(e Edge) bool { return e.To == to && kinds.Includes(&e) }) {
			continue
		}
		chain := append(w.Chain(i), to)
		if len(chains) > 0 && len(chain) > len(chains[0]) {
			break
		}
		chains = append(chains, chain)
	}
	return chains
}

// LeadsToCycle reports whether n, or anything that it needs, depends on itself.
func (n *Node) LeadsToCycle() bool { return n.leadsToCycle(map[*Node]bool{}) }

// What is known of the cycles that a node leads to.
const (
	cyclesUnknown = iota
	cyclesNone
	cyclesSome
)

// leadsToCycle leaves its answer with each node, so that a whole tree costs one search.
func (n *Node) leadsToCycle(entered map[*Node]bool) bool {
	if known := n.cycles.Load(); known != cyclesUnknown {
		return known == cyclesSome
	}
	if entered[n] {
		return true
	}
	entered[n] = true
	for _, e := range n.Edges() {
		if e.To != nil && e.To.leadsToCycle(entered) {
			n.cycles.Store(cyclesSome)
			return true
		}
	}
	n.cycles.Store(cyclesNone)
	return false
}
