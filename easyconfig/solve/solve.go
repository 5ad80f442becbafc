// Package solve chooses the versions of a file's dependencies together, from what a tree offers
// for a toolchain, and gives the reason for each choice. It touches no text.
//
// It first finds the combinations with the fewest faults: something missing, two builds of one
// software in a stack, a broken compatibility rule. Among those it decides one dependency
// at a time, by a ranked list of preferences.
package solve

import (
	"cmp"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/compat"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Problem is one file that needs its dependencies.
type Problem struct {
	// Self is the file as it will be, with its new toolchain.
	Self easyconfig.Spec
	// Was is the file that the wants were written for.
	Was   easyconfig.Spec
	Wants []Want
	// Capabilities are the file's cuda_compute_capabilities.
	Capabilities []string
	// Bounds holds, by software, the versions that the software's own files ask for. They count before all preferences.
	Bounds map[string]Bound
}

// A Bound is the versions that a build file asks of a software.
type Bound struct {
	Allows func(version string) bool
	Reason string
}

// Excludes reports whether a version breaks the bound. The zero value excludes none.
func (b Bound) Excludes(version string) bool { return b.Allows != nil && !b.Allows(version) }

// Want is one dependency.
type Want struct {
	// Spec is the dependency as it stands. A new one has no version. A toolchain, if
	// there is one, is the one that the dependency must have in the result.
	easyconfig.Spec
	// Pin is the version that it must get, if any, and Because is the reason.
	Pin, Because string
	// Tie, unless 0, is shared by wants that must get one version.
	Tie int
	// Iteration, unless 0, keeps apart wants that are never loaded together.
	Iteration int
}

// Pick answers one Want.
type Pick struct {
	// Spec is what to write. Its toolchain is zero where EasyBuild finds it by itself.
	easyconfig.Spec
	Choice Choice
	// Missing tells that no easyconfig provides it, so that Spec is a guess.
	Missing bool
	// Unproven tells that the search had reached its limit, so that a better choice may exist.
	Unproven bool
	// Start is the easyconfig from which a missing one could be made, or nil.
	Start *tree.Entry
}

// Policy is what a site adds to the solver's own judgement.
type Policy struct {
	Rules compat.Rules
	// Prefer holds, by software, a version or a range that wins where the tree has it.
	Prefer map[string]string
	// Successors names the software that replaces another, besides the built-in ones.
	Successors map[string]string
}

// Solver answers problems from one tree. It shares what it learns with the solvers
// that are made from it, and they are not safe for concurrent use.
type Solver struct {
	Policy
	tree  *tree.Tree
	graph *graph.Graph

	leaders  map[string]string
	closures map[*tree.Entry]closure
	usages   map[easyconfig.Toolchain]*graph.Usage
	learnt   map[lack]Succession
}

// New reads nothing yet.
func New(t *tree.Tree, policy Policy) *Solver {
	s := &Solver{
		Policy: policy, leaders: map[string]string{}, closures: map[*tree.Entry]closure{},
		usages: map[easyconfig.Toolchain]*graph.Usage{}, learnt: map[lack]Succession{},
	}
	return s.In(t)
}

// In returns a solver for a tree that differs from this one's in its overlays.
func (s *Solver) In(t *tree.Tree) *Solver {
	other := *s
	other.tree, other.graph = t, graph.New(t)
	return &other
}

// Tree returns the one that the solver chooses from.
func (s *Solver) Tree() *tree.Tree { return s.tree }

// Unmet names the wants that the best combination leaves missing. It is quicker than Solve.
func (s *Solver) Unmet(problem Problem) []string {
	var names []string
	for _, o := range s.newSearch(problem).best().options {
		if o.entry == nil {
			names = append(names, o.spec.Name)
		}
	}
	return names
}

// Solve picks a build for every want. A conflict or a broken rule that no choice avoids is for lint to report.
func (s *Solver) Solve(problem Problem) []Pick {
	search := s.newSearch(problem)
	search.leading = search.best()
	picks := make([]Pick, len(problem.Wants))
	for _, i := range search.decisionOrder() {
		picks[i] = search.decide(i)
	}
	for i := range picks {
		if picks[i].Missing {
			picks[i].Suffix = suffixFollowing(picks[i].Suffix, picks)
		}
		want := problem.Wants[i]
		picks[i].Choice.Subject, picks[i].Choice.To = want.Name, picks[i].Version+picks[i].Suffix
		if want.Version != "" {
			picks[i].Choice.From = want.Version + want.Suffix
		}
		if picks[i].Name != want.Name {
			picks[i].Choice.To = picks[i].Name + " " + picks[i].Choice.To
		}
	}
	return picks
}

// decisionOrder puts first the wants that others name in their suffix, as CUDA, which those then follow.
func (s *search) decisionOrder() []int {
	order, leads := make([]int, len(s.Wants)), make([]int, len(s.Wants))
	for i, want := range s.Wants {
		order[i] = i
		if s.mentioned[want.Name] {
			leads[i] = 1
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return leads[b] - leads[a] })
	return order
}

// decide settles one want among the options that keep the best combination within reach.
func (s *search) decide(i int) Pick {
	want, all := s.Wants[i], s.options[i]
	viable, outcomes := all, map[*option]combination{}
	if len(all) > 1 {
		for _, o := range all {
			outcomes[o] = s.bestWith(i, o)
		}
		viable = slices.DeleteFunc(slices.Clone(all), func(o *option) bool { return outcomes[o].cost > s.leading.cost })
	}
	winner, reason, byBound := s.rank(want, viable)
	if s.options[i] = []*option{winner}; len(all) > 1 {
		s.leading = outcomes[winner]
	}

	pick := Pick{Spec: winner.spec, Missing: winner.entry == nil, Start: winner.start, Unproven: len(all) > 1 && s.isSpent()}
	losers := slices.DeleteFunc(slices.Clone(all), func(o *option) bool { return o == winner || o.entry == nil })
	if len(viable) == 1 && len(losers) > 0 {
		rival := closestTo(winner, losers, outcomes)
		objection := s.newFault(outcomes[rival].options)
		if reason = objection.text; objection.subject != rival {
			reason = "with " + rival.label() + ", " + reason
		}
	}
	switch {
	case pick.Missing:
		pick.Choice.Reason = s.whyMissing(want, winner, reason)
	case winner.spec.Name != want.Name:
		pick.Choice.Reason = "its successor, as " + s.Self.Toolchain.String() + " has no " + want.Name
		if found := s.solver.Successor(want.Name, s.Self.Toolchain); found.Moved > 0 {
			pick.Choice.Reason += "; " + found.Evidence()
		}
	default:
		pick.Choice.Reason = cmp.Or(want.Because, reason, "the only one for "+s.toolchainFor(winner).String())
	}
	// The bound is named although something else has had the last word.
	namesBound := byBound && want.Because == "" && !pick.Missing && winner.spec.Name == want.Name
	if bound := s.Bounds[want.Name]; !bound.Excludes(winner.spec.Version) && !namesBound &&
		slices.ContainsFunc(losers, func(o *option) bool { return bound.Excludes(o.spec.Version) }) {
		pick.Choice.Reason = bound.Reason + "; " + pick.Choice.Reason
	}
	pick.Choice.Others = labels(winner, slices.DeleteFunc(losers, func(o *option) bool { return outcomes[o].cost >= costImpossible }))
	return pick
}

func (s *search) toolchainFor(o *option) easyconfig.Toolchain {
	if o.spec.Toolchain.IsZero() {
		return s.Self.Toolchain
	}
	return o.spec.Toolchain
}

func (s *search) whyMissing(want Want, guess *option, objection string) string {
	why := cmp.Or(objection, "there is no such easyconfig for "+s.toolchainFor(guess).String())
	if want.Because != "" {
		return want.Because + ", but " + why
	}
	return "a guess; " + why
}

// closestTo returns the loser that came nearest to winning: the least faulty, and of those the next in version.
func closestTo(winner *option, losers []*option, outcomes map[*option]combination) *option {
	distance := func(o *option) int { return max(o.rank-winner.rank, winner.rank-o.rank) }
	return slices.MinFunc(losers, func(a, b *option) int {
		return cmp.Or(outcomes[a].cost-outcomes[b].cost, distance(a)-distance(b))
	})
}

// labels names the losers that are next to the winner in version, as CUDA alone has dozens.
func labels(winner *option, losers []*option) []string {
	at, _ := slices.BinarySearchFunc(losers, winner.rank, func(o *option, rank int) int { return o.rank - rank })
	var names []string
	for _, loser := range text.Around(losers, at, 4) {
		names = append(names, loser.label())
	}
	return names
}
