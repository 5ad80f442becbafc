package resolve

import (
	"errors"
	"iter"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
)

// A node is something to decide on: a package, or one of its extras, which has the version
// of its package and requirements of its own.
type node struct {
	name     string
	extra    string
	base     *node // the package of an extra
	entry    *Entry
	provider *Provider
	present  string // the version in the bundle or in the dependency
	stays    string // why that version is the only one

	known   map[string]*candidate
	err     error // the first look-up that failed
	givenUp bool

	chosen  *candidate
	demands []*demand // on this node, by the chosen candidates of others
	tried   int       // dead ends that came back to it
}

// A candidate is a version of a node.
type candidate struct {
	upstream.Release
	demands  []*demand
	deadEnds []deadEnd
	loaded   bool
	failed   bool
}

// A demand is a requirement, with the candidate that has it.
type demand struct {
	upstream.Requirement
	from   *node
	of     *candidate
	waived bool
}

func (d *demand) owner() string {
	if d.from.base != nil {
		return d.from.name + "[" + d.from.extra + "] " + d.of.Version
	}
	return d.from.name + " " + d.of.Version
}

func (d *demand) String() string { return d.owner() + " requires " + d.Requirement.String() }

func (n *node) root() *node {
	if n.base != nil {
		return n.base
	}
	return n
}

func (n *node) fixed() bool { return n.provider != nil || n.stays != "" }

func (n *node) hasChoice() bool { return n.base == nil && !n.fixed() && !n.givenUp }

// wanted reports whether the node must be decided on, given the decisions so far.
func (n *node) wanted() bool { return n.entry != nil || len(n.demands) > 0 }

// satisfies reports whether the version that the node has for now meets a demand.
func (n *node) satisfies(d *demand) bool {
	switch {
	case n.fixed():
		return n.present == "" || d.Allows(n.present)
	case n.chosen != nil:
		return d.Allows(n.chosen.Version)
	}
	return true
}

// objection returns the earliest demand on the node that rules out a version.
func (n *node) objection(version string) *demand {
	for _, d := range n.demands {
		if !d.Allows(version) {
			return d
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

// candidates yields the versions of a node, best first, with their demands loaded, and
// adds to dead the demands that rule out others. An entry goes below its present version
// only if that is unfit or somebody objects to it: no requirement of its own takes it there.
func (s *search) candidates(n *node, dead *conflict) iter.Seq[*candidate] {
	return func(yield func(*candidate) bool) {
		offer := func(release upstream.Release) (more bool) {
			if d := n.objection(release.Version); d != nil && n.base == nil && !n.fixed() {
				dead.blame(d, d.from)
				return true
			}
			c := s.load(n, n.candidate(release))
			// After a failed look-up, no older release is known to be the newest that would do.
			return (!c.failed || release.Version == n.present) && yield(c)
		}
		switch {
		case n.base != nil:
			dead.nodes[n.base] = true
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
		mustMove := n.entry == nil || n.objection(n.present) != nil
		for release, err := range s.Catalog.Releases(s.ctx, n.name) {
			if err != nil {
				n.fail(err)
				return
			}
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

// load asks for the requirements of a candidate. Those of a provided package are the
// business of its provider.
func (s *search) load(n *node, c *candidate) *candidate {
	if c.loaded || n.provider != nil || c.Version == "" {
		return c
	}
	c.loaded = true
	needs, err := s.Catalog.Requirements(s.ctx, n.name, c.Version, n.extra)
	// What is installed from elsewhere need not be in the index.
	if err != nil && (c.Version != n.present || !isNotFound(err)) {
		c.failed = true
		n.fail(err)
	}
	root := n.root()
	edited := root.entry != nil && root.entry.Edited && c.Version == root.present
	for _, need := range needs {
		d := &demand{Requirement: need, from: n, of: c}
		d.waived = edited && s.unmetAsListed(d)
		c.demands = append(c.demands, d)
	}
	return c
}

// unmetAsListed reports whether the bundle fails a demand before anything is updated.
func (s *search) unmetAsListed(d *demand) bool {
	target := s.nodes[nodeKey{d.Name, ""}]
	return target == nil || target.entry == nil && target.provider == nil || target.present != "" && !d.Allows(target.present)
}
