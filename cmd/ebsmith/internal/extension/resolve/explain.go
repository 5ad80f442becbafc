package resolve

import (
	"cmp"
	"fmt"
)

// maxExplained bounds the chain of packages that an explanation follows.
const maxExplained = 3

const entangled = "does not go with the other extensions"

// heldBack says why a newer release than the chosen one was passed over: the newest that
// is fit, or else the newest of all. It returns "" if there is none.
func (s *search) heldBack(n *node) string {
	var unfit string
	for release, err := range s.Catalog.Releases(s.ctx, n.name) {
		if err != nil || s.Catalog.Compare(release.Version, n.chosen.Version) <= 0 {
			break
		}
		if reason := s.unfit(n, release); reason != "" {
			unfit = cmp.Or(unfit, release.Version+" "+reason)
		} else if d := n.objection(release.Version); d != nil {
			return d.String()
		} else {
			return release.Version + " " + cmp.Or(s.ownTrouble(n, n.candidate(release), maxExplained), entangled)
		}
	}
	return unfit
}

// ownTrouble names a requirement of a candidate that the chosen versions leave no room for.
func (s *search) ownTrouble(n *node, c *candidate, depth int) string {
	for _, d := range s.load(n, c).demands {
		if target := s.node(d.Name, ""); target != n && (target.chosen == nil || !target.satisfies(d)) {
			if reason := s.findObstacle(d, depth); reason != "" {
				return "requires " + d.Requirement.String() + ", but " + reason
			}
		}
	}
	return ""
}

// obstacle says what stands in the way of a demand.
func (s *search) obstacle(d *demand, depth int) string {
	return cmp.Or(s.findObstacle(d, depth), "that "+entangled)
}

func (s *search) findObstacle(d *demand, depth int) string {
	n := s.node(d.Name, "")
	switch {
	case n.fixed() && n.satisfies(d):
		return ""
	case n.provider != nil:
		return fmt.Sprintf("%s provides %s", n.provider.By, n.present)
	case n.stays != "":
		return fmt.Sprintf("%s %s %s", n.name, n.present, n.stays)
	}
	var unfit string
	for release, err := range s.Catalog.Releases(s.ctx, n.name) {
		switch {
		case isNotFound(err):
			return "the index has no " + n.name
		case err != nil:
			return n.name + " could not be looked up"
		case !d.Allows(release.Version):
		case s.unfit(n, release) != "":
			unfit = cmp.Or(unfit, n.name+" "+release.Version+" "+s.unfit(n, release))
		case n.objection(release.Version) != nil:
			return n.objection(release.Version).String()
		case depth == 0:
			return ""
		default:
			if trouble := s.ownTrouble(n, n.candidate(release), depth-1); trouble != "" {
				return n.name + " " + release.Version + " " + trouble
			}
			return ""
		}
	}
	return cmp.Or(unfit, "the index has no such release")
}
