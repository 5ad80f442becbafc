package resolve

import (
	"context"
	"errors"
	"maps"
	"slices"
)

// maxSteps bounds the dead ends of one search, since the problem is a hard one in general.
const maxSteps = 5000

type nodeKey struct{ name, extra string }

type search struct {
	Request
	ctx     context.Context
	nodes   map[nodeKey]*node
	created []*node // the entries come first
	agenda  []*node // may name a node twice, or one that is not wanted
	steps   int
	budget  int
}

func newSearch(ctx context.Context, request Request) *search {
	s := &search{Request: request, ctx: ctx, budget: maxSteps, nodes: map[nodeKey]*node{}}
	for i := range request.Entries {
		entry := &request.Entries[i]
		n := s.node(s.Catalog.Key(entry.Name), "")
		n.name, n.entry, n.present, n.stays = entry.Name, entry, entry.Version, entry.Stays
	}
	for _, key := range slices.Sorted(maps.Keys(request.Provided)) {
		if n, provider := s.node(key, ""), request.Provided[key]; n.entry == nil {
			n.provider, n.present = &provider, provider.Version
		}
	}
	for i := range request.Entries {
		for _, extra := range request.Entries[i].Extras {
			s.node(s.Catalog.Key(request.Entries[i].Name), extra).entry = &request.Entries[i]
		}
	}
	return s
}

func (s *search) node(key, extra string) *node {
	if n := s.nodes[nodeKey{key, extra}]; n != nil {
		return n
	}
	n := &node{name: key, extra: extra, known: map[string]*candidate{}}
	if extra != "" {
		n.base = s.node(key, "")
		n.name, n.present = n.base.name, n.base.present
	}
	s.nodes[nodeKey{key, extra}] = n
	s.created = append(s.created, n)
	return n
}

// targets returns the package of a demand, then its extras.
func (s *search) targets(d *demand) []*node {
	targets := []*node{s.node(d.Name, "")}
	for _, extra := range d.Extras {
		targets = append(targets, s.node(d.Name, extra))
	}
	return targets
}

// run searches from the start, and leaves the decisions in the nodes if it succeeds.
func (s *search) run(order []*node) *conflict {
	for _, n := range s.created {
		n.chosen, n.demands, n.tried = nil, nil, 0
	}
	s.agenda, s.steps = slices.Clone(order), 0
	return s.decide(0)
}

// decide settles the agenda from position i on.
func (s *search) decide(i int) *conflict {
	for ; i < len(s.agenda); i++ {
		if n := s.agenda[i]; n.chosen == nil && n.wanted() && (n.base == nil || n.base.chosen != nil) {
			return s.decideOn(n, i+1)
		}
	}
	return nil
}

func (s *search) decideOn(n *node, next int) *conflict {
	dead := newConflict()
	for c := range s.candidates(n, dead) {
		if s.steps > s.budget || s.ctx.Err() != nil {
			return newConflict() // which blames nobody, and so ends the search
		}
		if known := c.knownDeadEnd(); known != nil {
			dead.merge(known)
			continue
		}
		if d := s.clash(c); d != nil {
			dead.blame(d, s.node(d.Name, ""))
			continue
		}
		undo := s.choose(n, c)
		later := s.decide(next)
		if later == nil {
			return nil
		}
		undo()
		if !later.nodes[n] {
			return later
		}
		if n.hasChoice() {
			s.steps, n.tried = s.steps+1, n.tried+1
		}
		c.remember(later, n)
		dead.merge(later)
	}
	if n.entry == nil {
		dead.blame(n.demands[0], n.demands[0].from)
	}
	delete(dead.nodes, n)
	return dead
}

// clash returns a demand of the candidate that a decision already taken fails.
func (s *search) clash(c *candidate) *demand {
	for _, d := range c.demands {
		if target := s.nodes[nodeKey{d.Name, ""}]; !d.waived && target != nil && target != d.from.root() && !target.satisfies(d) {
			return d
		}
	}
	return nil
}

func (s *search) choose(n *node, c *candidate) (undo func()) {
	length := len(s.agenda)
	n.chosen = c
	demanded := s.post(c)
	s.agenda = append(s.agenda, demanded...)
	return func() {
		n.chosen, s.agenda = nil, s.agenda[:length]
		for _, target := range demanded {
			target.demands = target.demands[:len(target.demands)-1]
		}
	}
}

// post hands the demands of a candidate to their targets, and returns those.
func (s *search) post(c *candidate) []*node {
	var demanded []*node
	for _, d := range c.demands {
		if d.waived {
			continue
		}
		for _, target := range s.targets(d) {
			// A package names itself only to ask for its own extras.
			if target != d.from.root() {
				target.demands = append(target.demands, d)
				demanded = append(demanded, target)
			}
		}
	}
	return demanded
}

// giveUpMostTried makes a search that ran out of steps smaller: the package that was tried
// most keeps its version, or if it is new, is not to be had.
func (s *search) giveUpMostTried() {
	var most *node
	for _, n := range s.created {
		if n.hasChoice() && (most == nil || n.tried > most.tried) {
			most = n
		}
	}
	most.givenUp = true
	most.fail(errors.New(most.name + " has more combinations with the other packages than can be tried"))
}
