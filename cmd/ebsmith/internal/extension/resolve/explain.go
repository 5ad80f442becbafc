package resolve

import (
	"cmp"
	"fmt"
)

// maxExplained bounds the chain of packages that an explanation follows.
const maxExplained = 3

const conflictsWithOthers = "does not go with the other extensions"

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
		} else if req := n.ruledOutBy(release.Version); req != nil {
			return req.String()
		} else {
			return release.Version + " " + cmp.Or(s.unmetRequirement(n, n.candidate(release), maxExplained), conflictsWithOthers)
		}
	}
	return unfit
}

// unmetRequirement names a requirement of a candidate that the chosen versions leave no room for.
func (s *search) unmetRequirement(n *node, c *candidate, depth int) string {
	for _, req := range s.load(n, c).requirements {
		if target := s.node(req.Name, ""); target != n && (target.chosen == nil || !target.satisfies(req)) {
			if reason := s.findObstacle(req, depth); reason != "" {
				return "requires " + req.Requirement.String() + ", but " + reason
			}
		}
	}
	return ""
}

// obstacle says what stands in the way of a requirement.
func (s *search) obstacle(req *demand, depth int) string {
	return cmp.Or(s.findObstacle(req, depth), "that "+conflictsWithOthers)
}

func (s *search) findObstacle(req *demand, depth int) string {
	n := s.node(req.Name, "")
	switch {
	case n.fixed() && n.satisfies(req):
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
		case !req.Allows(release.Version):
		case s.unfit(n, release) != "":
			unfit = cmp.Or(unfit, n.name+" "+release.Version+" "+s.unfit(n, release))
		case n.ruledOutBy(release.Version) != nil:
			return n.ruledOutBy(release.Version).String()
		case depth == 0:
			return ""
		default:
			if unmet := s.unmetRequirement(n, n.candidate(release), depth-1); unmet != "" {
				return n.name + " " + release.Version + " " + unmet
			}
			return ""
		}
	}
	return cmp.Or(unfit, "the index has no such release")
}
