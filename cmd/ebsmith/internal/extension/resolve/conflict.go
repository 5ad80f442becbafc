package resolve

import (
	"maps"
	"slices"
)

// A conflict is a set of decisions that cannot all stand.
type conflict struct {
	nodes map[*node]bool
	// demands are those involved that the bundle has as it stands, and so may be set aside.
	demands []*demand
}

func newConflict() *conflict { return &conflict{nodes: map[*node]bool{}} }

// blame records that a demand could not be met because of the decision on a node.
func (c *conflict) blame(d *demand, decided *node) {
	c.nodes[decided] = true
	if root := d.from.root(); (root.entry != nil || root.provider != nil) && d.of.Version == root.present {
		c.keep(d)
	}
}

func (c *conflict) keep(demands ...*demand) {
	for _, d := range demands {
		if !slices.Contains(c.demands, d) {
			c.demands = append(c.demands, d)
		}
	}
}

func (c *conflict) merge(other *conflict) {
	maps.Copy(c.nodes, other.nodes)
	c.keep(other.demands...)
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
	return !slices.ContainsFunc(e.demands, func(d *demand) bool { return d.waived })
}
