package resolve

import (
	"errors"
	"iter"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
)

// A node is something to decide on: a package, or one of its extras, which has the version
// of its package and requirements of its own.
type node struct {
	name     string
	extra    string
	base     *node // the package of an extra
	entry    *Entry
	provider *requirement.Provider
	present  string // the version in the bundle or in the dependency
	stays    string // why that version is the only one

	known   map[string]*candidate
	err     error // the first look-up that failed
	givenUp bool

	chosen       *candidate
	requirements []*demand // on this node, by the chosen candidates of others
	tried        int       // dead ends that came back to it
}

// A candidate is a version of a node.
type candidate struct {
	upstream.Release
	requirements []*demand
	deadEnds     []deadEnd
	loaded       bool
	failed       bool
	unread       bool // its requirements are not to be had
}

// A demand is what one candidate asks of another package.
type demand struct {
	requirement.Requirement
	from     *node
	of       *candidate
	setAside bool
}

func (req *demand) owner() string {
	if req.from.base != nil {
		return req.from.name + "[" + req.from.extra + "] " + req.of.Version
	}
	return req.from.name + " " + req.of.Version
}

func (req *demand) String() string { return req.owner() + " requires " + req.Requirement.String() }

func (n *node) root() *node {
	if n.base != nil {
		return n.base
	}
	return n
}

func (n *node) fixed() bool { return n.provider != nil || n.stays != "" }

func (n *node) hasChoice() bool { return n.base == nil && !n.fixed() && !n.givenUp }

// wanted reports whether the node must be decided on, given the decisions so far.
func (n *node) wanted() bool { return n.entry != nil || len(n.requirements) > 0 }

// satisfies reports whether the version that the node has for now meets a requirement.
func (n *node) satisfies(req *demand) bool {
	switch {
	case n.fixed():
		return n.present == "" || req.Allows(n.present)
	case n.chosen != nil:
		return req.Allows(n.chosen.Version)
	}
	return true
}

// ruledOutBy returns the earliest requirement on the node that rules out a version.
func (n *node) ruledOutBy(version string) *demand {
	for _, req := range n.requirements {
		if !req.Allows(version) {
			return req
		}
	}
	return nil
}

func (n *node) candidate(release upstream.Release) *candidate {
	if n.known[release.Version] == nil {
		n.known[release.Version] = &candidate{Release: release}
	}
	return n.known[release.Version]
}

func (n *node) fail(err error) {
	if n.err == nil {
		n.err = err
	}
}

func isNotFound(err error) bool { return errors.Is(err, upstream.ErrNotFound) }

// candidates yields the versions of a node, best first, with their requirements loaded, and
// adds to failure the requirements that rule out others. An entry goes below its present version
// only if that is unfit or another package rules it out, and never for the sake of its own requirements.
func (s *search) candidates(n *node, failure *conflict) iter.Seq[*candidate] {
	return func(yield func(*candidate) bool) {
		offer := func(release upstream.Release) (more bool) {
			if req := n.ruledOutBy(release.Version); req != nil && n.base == nil && !n.fixed() {
				failure.addCause(req, req.from)
				return true
			}
			c := s.load(n, n.candidate(release))
			// After a failed look-up, no older release is known to be the newest that would do.
			return (!c.failed || release.Version == n.present) && yield(c)
		}
		switch {
		case n.base != nil:
			failure.nodes[n.base] = true
			offer(upstream.Release{Version: n.base.chosen.Version})
			return
		case n.hasChoice():
			for release := range s.alternatives(n) {
				if c := n.candidate(release); !offer(release) {
					if !c.failed {
						return
					}
					break
				}
			}
		}
		if n.entry != nil || n.provider != nil {
			offer(upstream.Release{Version: n.present})
		}
	}
}

// alternatives yields the fit releases that are to be preferred to the present version.
func (s *search) alternatives(n *node) iter.Seq[upstream.Release] {
	return func(yield func(upstream.Release) bool) {
		mustMove := n.entry == nil || n.ruledOutBy(n.present) != nil
		finalWillDo := false
		for release, err := range s.Catalog.Releases(s.ctx, n.name) {
			if err != nil {
				n.fail(err)
				return
			}
			// By PEP 440, a pre-release counts only where no final one meets the requirements.
			if release.Pre && finalWillDo {
				return
			}
			finalWillDo = finalWillDo || !release.Pre && release.Unfit == "" && n.ruledOutBy(release.Version) == nil
			order := s.Catalog.Compare(release.Version, n.present)
			mustMove = mustMove || order == 0 && release.Unfit != ""
			if order <= 0 && !mustMove {
				return
			}
			if order != 0 && s.unfit(n, release) == "" && !yield(release) {
				return
			}
		}
	}
}

func (s *search) unfit(n *node, release upstream.Release) string {
	if release.Unfit != "" {
		return release.Unfit
	}
	return s.Unfit(n.entry, release)
}

// load asks for the requirements of a candidate. A provided package has none here, since
// its provider's easyconfig must meet them.
func (s *search) load(n *node, c *candidate) *candidate {
	if c.loaded || n.provider != nil || c.Version == "" {
		return c
	}
	c.loaded = true
	listed, err := s.Catalog.Requirements(s.ctx, n.name, c.Version, n.extra)
	c.unread = errors.Is(err, upstream.ErrNoMetadata)
	// What is installed from elsewhere need not be in the index.
	if err != nil && !c.unread && (c.Version != n.present || !isNotFound(err)) {
		c.failed = true
		n.fail(err)
	}
	root := n.root()
	edited := root.entry != nil && root.entry.Edited && c.Version == root.present
	for _, item := range listed {
		req := &demand{Requirement: item, from: n, of: c}
		req.setAside = edited && s.unmetAsListed(req)
		c.requirements = append(c.requirements, req)
	}
	return c
}

// unmetAsListed reports whether the bundle fails a requirement before anything is updated.
func (s *search) unmetAsListed(req *demand) bool {
	target := s.nodes[nodeKey{req.Name, ""}]
	return target == nil || target.entry == nil && target.provider == nil || target.present != "" && !req.Allows(target.present)
}
