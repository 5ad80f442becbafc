// Package resolve chooses the versions of a bundle's extensions: the newest that together
// satisfy what each requires of the others. It touches no text.
//
// Packages are decided one by one, each before those that it requires, so that it is the
// required one that is held back. At a dead end the search jumps back to the latest
// decision that had a part in it, and remembers why. A requirement that no choice can meet is set aside and
// reported, and the rest is still updated.
package resolve

import (
	"context"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
)

// A Request describes a bundle.
type Request struct {
	Catalog upstream.Catalog
	// Entries are the extensions, in the order of installation, each package once.
	Entries []Entry
	// Provided are the packages that dependencies bring, by their key in the catalog.
	Provided map[string]requirement.Provider
	// Unfit says why a release has no file that would do for an entry, or for a new
	// extension if that is nil. It returns "" for a release that has one.
	Unfit func(entry *Entry, release upstream.Release) string
	// Progress hears of the look-ups, which come in rounds.
	Progress parallel.Progress
}

// An Entry is an extension that the bundle lists.
type Entry struct {
	Name, Version string
	Extras        []string
	// Stays, if set, keeps the entry at its version, and says why, as in "is pinned".
	Stays string
	// Edited marks an entry that is patched at this version. A requirement of it that the
	// bundle does not meet is then taken to be patched away.
	Edited bool
}

// A Choice is the decision on one package.
type Choice struct {
	Entry    *Entry // nil for a new extension
	Name     string
	Version  string
	Release  upstream.Release // empty if an entry keeps its version
	Requires []*Choice
	NeededBy string // for a new extension
	HeldBack string // why the newest release was passed over
	Err      error  // a look-up that failed
	Unread   bool   // the index does not say what this version requires
}

// A Result holds a choice for each entry, in their order, and then the new extensions.
type Result struct {
	Choices []*Choice
	Unmet   []Unmet
	Failed  []*Choice // the name and error of other packages whose look-up failed
}

// Unmet is a requirement that no choice of versions can meet.
type Unmet struct {
	Name   string // of the package that is required
	Reason string // a sentence that says who requires what, and what stands in the way
}

// Resolve decides on every entry, and adds what they require. Only the context can fail it.
func Resolve(ctx context.Context, request Request) (Result, error) {
	return newSearch(ctx, request).resolve()
}

func (s *search) resolve() (Result, error) {
	order := s.survey()
	var unmet []*demand
	for {
		failure := s.run(order)
		switch {
		case s.ctx.Err() != nil:
			return Result{}, s.ctx.Err()
		case failure == nil:
			return s.result(unmet), nil
		case s.steps > s.budget:
			s.giveUpMostTried()
		default:
			// The bundle as it stands meets every other requirement, so one of these is to blame.
			blamed := failure.requirements[max(0, slices.IndexFunc(failure.requirements, s.unmetAsListed))]
			blamed.setAside = true
			unmet = append(unmet, blamed)
		}
	}
}

func (s *search) result(unmet []*demand) Result {
	var result Result
	choices := map[*node]*Choice{}
	for _, n := range s.created {
		if n.base == nil && n.provider == nil && n.chosen != nil {
			choices[n] = s.choice(n)
			result.Choices = append(result.Choices, choices[n])
		} else if n.err != nil && !isNotFound(n.err) {
			result.Failed = append(result.Failed, &Choice{Name: n.name, Err: n.err})
		}
	}
	for _, n := range s.created {
		for _, req := range n.requirements {
			if from, to := choices[req.from.root()], choices[n]; from != nil && to != nil && from != to {
				from.Requires = append(from.Requires, to)
			}
		}
	}
	for _, req := range unmet {
		// Setting a later requirement aside may have made room for this one, or for its package to move on.
		if target := s.node(req.Name, ""); req.from.chosen == req.of && (target.chosen == nil || !target.satisfies(req)) {
			result.Unmet = append(result.Unmet, Unmet{req.Name, req.String() + ", but " + s.obstacle(req, maxExplained)})
		}
	}
	return result
}

func (s *search) choice(n *node) *Choice {
	c := &Choice{Entry: n.entry, Name: n.name, Version: n.chosen.Version, Err: n.err, Unread: n.chosen.unread}
	if n.entry == nil {
		c.Name, c.NeededBy = n.chosen.Name, n.requirements[0].owner()
	}
	if c.Version != n.present {
		c.Release = n.chosen.Release
	}
	if n.stays == "" && n.err == nil {
		c.HeldBack = s.heldBack(n)
	}
	return c
}
