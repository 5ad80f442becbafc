package graph

import "slices"

// Walk visits nodes of one graph breadth first, each once, and remembers how it came to them.
// The zero value is ready, and Truncate lets its memory serve again.
type Walk struct {
	// Steps are the nodes so far, nearest first. They are only to be read.
	Steps []Step

	at       []int32 // by the id of a node or a software: 1 + the index of the first step to it
	followed int     // the number of steps whose edges were taken
}

// Step is the arrival of a walk at a node.
type Step struct {
	Node *Node
	// From is the index of the step before, or -1.
	From int
	// First is the edge with which the chain began.
	First *Edge
}

// Add begins a chain with an edge, unless that leads nowhere or to a node that the walk has.
func (w *Walk) Add(e *Edge) { w.add(Step{e.To, -1, e}) }

// From adds the edges of n that along accepts, and follows them. It comes to n only through a cycle.
func (w *Walk) From(n *Node, along func(*Edge) bool) {
	for i := range n.Edges() {
		if e := &n.edges[i]; along(e) {
			w.Add(e)
		}
	}
	w.Follow(along)
}

// Follow adds all that the steps so far lead to, by the edges that along accepts.
func (w *Walk) Follow(along func(*Edge) bool) {
	for ; w.followed < len(w.Steps); w.followed++ {
		here := w.Steps[w.followed]
		for i := range here.Node.edges {
			if e := &here.Node.edges[i]; w.indexOf(e.toID) < 0 && along(e) {
				w.add(Step{e.To, w.followed, here.First})
			}
		}
	}
}

// Truncate forgets all but the first n steps.
func (w *Walk) Truncate(n int) {
	for _, s := range w.Steps[n:] {
		w.at[s.Node.id] = 0
		if w.indexOf(s.Node.softwareID) >= n {
			w.at[s.Node.softwareID] = 0
		}
	}
	w.Steps, w.followed = w.Steps[:n], min(w.followed, n)
}

// Has reports whether the walk has come to a node.
func (w *Walk) Has(n *Node) bool { return w.indexOf(n.id) >= 0 }

// FirstOfSoftware returns the index of the first step to any build of the software of step i.
func (w *Walk) FirstOfSoftware(i int) int { return w.indexOf(w.Steps[i].Node.softwareID) }

// Chain returns the nodes that lead to step i, and then its own.
func (w *Walk) Chain(i int) []*Node {
	var chain []*Node
	for ; i >= 0; i = w.Steps[i].From {
		chain = append(chain, w.Steps[i].Node)
	}
	slices.Reverse(chain)
	return chain
}

func (w *Walk) indexOf(id int32) int {
	if int(id) >= len(w.at) {
		return -1
	}
	return int(w.at[id]) - 1
}

func (w *Walk) add(s Step) {
	if s.Node == nil || w.Has(s.Node) {
		return
	}
	s.Node.Edges()
	w.Steps = append(w.Steps, s)
	for _, id := range [...]int32{s.Node.id, s.Node.softwareID} {
		if missing := int(id) + 1 - len(w.at); missing > 0 {
			w.at = append(w.at, make([]int32, missing)...)
		}
		if w.at[id] == 0 {
			w.at[id] = int32(len(w.Steps))
		}
	}
}
