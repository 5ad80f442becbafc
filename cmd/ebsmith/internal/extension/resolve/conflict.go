package resolve

import (
	"maps"
	"slices"
)

// A conflict is a set of decisions that cannot all stand.
type conflict struct {
	nodes map[*node]bool
	// requirements are the ones in the conflict that the bundle had before the update. Only they may be set aside.
	requirements []*demand
}

func newConflict() *conflict { return &conflict{nodes: map[*node]bool{}} }

// addCause records that a requirement could not be met because of the decision on a node.
func (c *conflict) addCause(req *demand, decided *node) {
	c.nodes[decided] = true
	if root := req.from.root(); (root.entry != nil || root.provider != nil) && req.of.Version == root.present {
		c.keep(req)
	}
}

func (c *conflict) keep(requirements ...*demand) {
	for _, req := range requirements {
		if !slices.Contains(c.requirements, req) {
			c.requirements = append(c.requirements, req)
		}
	}
}

func (c *conflict) merge(other *conflict) {
	maps.Copy(c.nodes, other.nodes)
	c.keep(other.requirements...)
}

// A deadEnd is a conflict that a candidate runs into whenever certain others are chosen.
type deadEnd struct {
	*conflict
	with map[*node]*candidate
}

// remember keeps a conflict that the choice of c for a node led to. A jump back undoes
// unrelated decisions too, which would otherwise meet all their dead ends again.
func (c *candidate) remember(met *conflict, own *node) {
	with := map[*node]*candidate{}
	for n := range met.nodes {
		if n != own && !n.fixed() {
			with[n] = n.chosen
		}
	}
	c.deadEnds = append(c.deadEnds, deadEnd{met, with})
}

func (c *candidate) knownDeadEnd() *conflict {
	for _, end := range c.deadEnds {
		if end.holds() {
			return end.conflict
		}
	}
	return nil
}

func (e deadEnd) holds() bool {
	for n, c := range e.with {
		if n.chosen != c {
			return false
		}
	}
	return !slices.ContainsFunc(e.requirements, func(req *demand) bool { return req.setAside })
}
