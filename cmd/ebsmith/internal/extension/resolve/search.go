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

// targets returns the package of a requirement, then its extras.
func (s *search) targets(req *demand) []*node {
	targets := []*node{s.node(req.Name, "")}
	for _, extra := range req.Extras {
		targets = append(targets, s.node(req.Name, extra))
	}
	return targets
}

// run searches from the start, and leaves the decisions in the nodes if it succeeds.
func (s *search) run(order []*node) *conflict {
	for _, n := range s.created {
		n.chosen, n.requirements, n.tried = nil, nil, 0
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
	failure := newConflict()
	for c := range s.candidates(n, failure) {
		if s.steps > s.budget || s.ctx.Err() != nil {
			return newConflict() // which blames nobody, and so ends the search
		}
		if known := c.knownDeadEnd(); known != nil {
			failure.merge(known)
			continue
		}
		if req := s.clash(c); req != nil {
			failure.addCause(req, s.node(req.Name, ""))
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
		failure.merge(later)
	}
	if n.entry == nil {
		failure.addCause(n.requirements[0], n.requirements[0].from)
	}
	delete(failure.nodes, n)
	return failure
}

// clash returns a requirement of the candidate that a decision already taken fails.
func (s *search) clash(c *candidate) *demand {
	for _, req := range c.requirements {
		if target := s.nodes[nodeKey{req.Name, ""}]; !req.setAside && target != nil && target != req.from.root() && !target.satisfies(req) {
			return req
		}
	}
	return nil
}

func (s *search) choose(n *node, c *candidate) (undo func()) {
	length := len(s.agenda)
	n.chosen = c
	required := s.addRequirements(c)
	s.agenda = append(s.agenda, required...)
	return func() {
		n.chosen, s.agenda = nil, s.agenda[:length]
		for _, target := range required {
			target.requirements = target.requirements[:len(target.requirements)-1]
		}
	}
}

// addRequirements hands the requirements of a candidate to their targets, and returns those.
func (s *search) addRequirements(c *candidate) []*node {
	var required []*node
	for _, req := range c.requirements {
		if req.setAside {
			continue
		}
		for _, target := range s.targets(req) {
			// A package names itself only to ask for its own extras.
			if target != req.from.root() {
				target.requirements = append(target.requirements, req)
				required = append(required, target)
			}
		}
	}
	return required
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
