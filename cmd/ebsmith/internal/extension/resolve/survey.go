package resolve

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig/parallel"
)

const (
	// lookUpsAtOnce is above the client's limit for a host, so that its connections stay busy.
	lookUpsAtOnce = 16
	// maxRounds bounds the survey; what it has not seen, the search looks up by itself.
	maxRounds = 12
)

// survey looks up in parallel what the search will probably want, so that the search seldom
// waits. Each round guesses a version for every node from the requirements of the last round's
// guesses. It returns the order in which to decide.
func (s *search) survey() []*node {
	for range maxRounds {
		if !s.guess() {
			break
		}
	}
	return s.dependentsFirst()
}

func (s *search) guess() (changed bool) {
	wanted := slices.DeleteFunc(slices.Clone(s.created), func(n *node) bool {
		return !n.wanted() || n.base != nil && n.base.chosen == nil
	})
	guesses := make([]*candidate, len(wanted))
	tick := s.Progress.Counter(len(wanted))
	parallel.Within(len(wanted), lookUpsAtOnce, func(i int) {
		guesses[i] = s.firstFittingFixedNodes(wanted[i])
		tick()
	})
	for _, n := range s.created {
		n.requirements = nil
	}
	for i, n := range wanted {
		changed = changed || n.chosen != guesses[i]
		n.chosen = guesses[i]
		if n.chosen != nil {
			s.addRequirements(n.chosen)
		}
	}
	return changed
}

func (s *search) firstFittingFixedNodes(n *node) (guess *candidate) {
	clashes := func(req *demand) bool {
		target := s.nodes[nodeKey{req.Name, ""}]
		return target != nil && target.fixed() && !target.satisfies(req)
	}
	for guess = range s.candidates(n, newConflict()) {
		if !slices.ContainsFunc(guess.requirements, clashes) {
			break
		}
	}
	return guess
}

// dependentsFirst orders the nodes so that each comes after those that were seen to require
// it, and an extra after its package. Otherwise the end of the list comes first, since that
// is what a bundle exists for.
func (s *search) dependentsFirst() []*node {
	var order []*node
	seen := map[*node]bool{}
	var visit func(n *node)
	visit = func(n *node) {
		if seen[n] {
			return
		}
		seen[n] = true
		if n.base != nil {
			visit(n.base)
		}
		// A fixed node comes before those that require it, so that it constrains them from the start.
		if !n.fixed() {
			for _, req := range slices.Backward(n.requirements) {
				visit(req.from)
			}
		}
		order = append(order, n)
	}
	for _, n := range s.created {
		if n.fixed() {
			visit(n)
		}
	}
	for _, n := range slices.Backward(s.created[:len(s.Entries)]) {
		visit(n)
	}
	for _, n := range s.created {
		visit(n)
	}
	// In a cycle an extra can come before its package; it is then decided on at the end.
	return append(order, slices.DeleteFunc(slices.Clone(order), func(n *node) bool { return n.base == nil })...)
}
