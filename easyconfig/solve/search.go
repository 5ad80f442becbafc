package solve

import (
	"math"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/compat"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// What each kind of fault costs. One of a kind outweighs many of the next.
const (
	costImpossible = 1 << 40 // the file could not be written that way
	costMissing    = 1 << 30
	costConflict   = 1 << 16
	costRetreat    = 1 << 12 // rules say little of old versions, which so would seem to mend a broken one
	costRequired   = 1 << 8
	costQualified  = 1
)

// maxEffort bounds the comparisons for one problem. Past it, a search takes the cheapest option
// for each want in turn and does not go back, and an option is judged beside the others as they stand.
const maxEffort = 2_000_000

// effortOfRules is how many comparisons take as long as checking the rules.
const effortOfRules = 20

type fault struct {
	cost int
	text string
	// subject is the option that the text starts with, if any.
	subject *option
}

// combination is one option for each want.
type combination struct {
	options []*option
	cost    int
}

// search is one problem being solved. Deciding a want narrows its options to one.
type search struct {
	Problem
	solver  *Solver
	options [][]*option

	levels         []easyconfig.Toolchain // the target's hierarchy
	core, oldCore  easyconfig.Toolchain
	cores          []easyconfig.Toolchain // all in the tree, once needed
	sameGeneration bool
	usesCUDA       bool
	mentioned      map[string]bool    // software that some suffix names
	inherited      []compat.Violation // rules that the file broke before
	clashes        map[[2]*option]fault
	effort         int
	leading        combination // the best for the options left, once decisions have begun
	links          [][]int     // by want, those on which its cost may depend
}

func (s *Solver) newSearch(problem Problem) *search {
	x := &search{Problem: problem, solver: s, mentioned: map[string]bool{}, clashes: map[[2]*option]fault{}}
	x.levels, _ = s.tree.Hierarchy(problem.Self.Toolchain) // the caller has checked the toolchain, or keeps it
	x.core, _ = s.tree.Core(problem.Self.Toolchain)
	x.oldCore, _ = s.tree.Core(problem.Was.Toolchain)
	// A toolchain without GCCcore, such as Cray's, is a generation by itself.
	x.sameGeneration = x.core == x.oldCore && !x.core.IsZero() || problem.Self.Toolchain == problem.Was.Toolchain
	x.usesCUDA = facts.IsForGPU(problem.Self.Toolchain.Version) || slices.ContainsFunc(problem.Wants, func(w Want) bool { return w.Name == facts.GPUToolkit })
	var before []*option
	for _, want := range problem.Wants {
		options := x.optionsFor(want)
		for _, o := range options {
			for software := range o.mentions {
				x.mentioned[software] = true
			}
		}
		// An option can only be ruled out by a tie or a suffix, so only then may the guess be needed.
		if len(options) == 0 || want.Tie != 0 || !slices.ContainsFunc(options, func(o *option) bool { return o.mentions == nil }) {
			options = append(options, x.guess(want))
		}
		for _, o := range options {
			o.isRetreat = x.isRetreat(want, o)
		}
		x.options = append(x.options, options)
		before = append(before, &option{spec: want.Spec})
	}
	x.inherited = x.brokenRules(before, x.oldCore)
	x.link()
	return x
}

// isRetreat reports whether an option takes software outside the generations back by a major version, while the compiler does not go back.
func (s *search) isRetreat(want Want, o *option) bool {
	return s.toolchainFor(o).IsSystem() && s.goesForward() && o.spec.Name == want.Name && isSeries(want.Version) &&
		!s.Bounds[want.Name].Excludes(want.Version) && !matches(s.solver.Prefer[want.Name], o.spec.Version) &&
		version.Compare(version.Major(o.spec.Version), version.Major(want.Version)) < 0
}

func (s *search) goesForward() bool { return version.Compare(s.core.Version, s.oldCore.Version) >= 0 }

// best finds the cheapest combination. Its cost leaves out the faults that no choice changes.
func (s *search) best() combination {
	chosen := make([]*option, len(s.options))
	for i, options := range s.options {
		if len(options) == 1 {
			chosen[i] = options[0]
		}
	}
	return combination{chosen, s.complete(chosen, s.open(), math.MaxInt)}
}

// open returns the wants that still have a choice.
func (s *search) open() (open []int) {
	for i, options := range s.options {
		if len(options) > 1 {
			open = append(open, i)
		}
	}
	return open
}

// complete chooses for the open wants, each group by itself, and returns what that adds.
// If it cannot stay below the limit, it returns at least that, and its choices mean nothing.
func (s *search) complete(chosen []*option, open []int, limit int) (cost int) {
	if s.isSpent() {
		for _, i := range open {
			chosen[i] = s.cheapestFirst(chosen, i)[0]
			cost += s.costOfAdding(chosen, i, chosen[i])
		}
		return cost
	}
	// Each want adds at least its cheapest option.
	groups := s.groups(open)
	floors := make([]int, len(groups))
	for g, group := range groups {
		for _, i := range group {
			floors[g] += s.costBeside(chosen, i, s.cheapestFirst(chosen, i)[0])
		}
		cost += floors[g]
	}
	for g := 0; g < len(groups) && cost < limit; g++ {
		cost -= floors[g]
		cost += s.completeGroup(chosen, groups[g], floors[g], limit-cost)
	}
	return cost
}

// completeGroup branches on the want with the most links, as CUDA, after which the rest mostly falls apart.
func (s *search) completeGroup(chosen []*option, group []int, floor, limit int) int {
	hub := slices.MaxFunc(group, func(a, b int) int { return s.openLinks(chosen, a) - s.openLinks(chosen, b) })
	rest := slices.DeleteFunc(slices.Clone(group), func(i int) bool { return i == hub })
	var best []*option
	for tried, o := range s.cheapestFirst(chosen, hub) {
		if limit <= floor || tried > 0 && s.isSpent() || s.costBeside(chosen, hub, o) >= limit {
			break
		}
		chosen[hub] = o
		cost := s.costOfAdding(chosen, hub, o)
		if cost += s.complete(chosen, rest, limit-cost); cost < limit {
			best, limit = slices.Clone(chosen), cost
		}
		for _, i := range group {
			chosen[i] = nil
		}
	}
	copy(chosen, best)
	return limit
}

func (s *search) isSpent() bool { return s.effort > maxEffort }

func (s *search) cheapestFirst(chosen []*option, i int) []*option {
	options, costs := slices.Clone(s.options[i]), map[*option]int{}
	for _, o := range options {
		costs[o] = s.costBeside(chosen, i, o)
	}
	slices.SortStableFunc(options, func(a, b *option) int { return costs[a] - costs[b] })
	return options
}

// costBeside is what an option costs by itself and beside each chosen one.
func (s *search) costBeside(chosen []*option, i int, o *option) int {
	cost := score(o.entry == nil)*costMissing + score(o.isRetreat)*costRetreat
	s.effort += 1 + len(s.links[i])
	for _, j := range s.links[i] {
		if chosen[j] != nil {
			cost += s.clash(i, o, j, chosen[j]).cost
		}
	}
	return cost
}

// costOfAdding is costBeside with the rules that the option breaks.
func (s *search) costOfAdding(chosen []*option, i int, o *option) int {
	cost := s.costBeside(chosen, i, o)
	if s.solver.Rules.Relate(o.spec.Name, o.spec.Name) {
		s.effort += effortOfRules
		stack := slices.Clone(chosen)
		stack[i] = nil
		cost -= costOf(s.brokenRules(stack, s.core)...)
		stack[i] = o
		cost += costOf(s.brokenRules(stack, s.core)...)
	}
	return cost
}

// bestWith finds the cheapest combination in which a want has a given option. Mostly the others can stay as they are.
func (s *search) bestWith(i int, o *option) combination {
	swapped := slices.Clone(s.leading.options)
	swapped[i] = o
	cost := s.leading.cost - s.costOfAdding(swapped, i, s.leading.options[i]) + s.costOfAdding(swapped, i, o)
	if cost <= s.leading.cost || s.isSpent() {
		return combination{swapped, cost}
	}
	// Only the want's own group can do anything about it.
	rest := s.groups(append([]int{i}, s.open()...))[0][1:]
	chosen, apart := slices.Clone(swapped), cost
	for _, j := range rest {
		apart -= s.costOfAdding(chosen, j, chosen[j])
		chosen[j] = nil
	}
	if lowest := apart + s.complete(chosen, rest, cost-apart); lowest < cost {
		return combination{chosen, lowest}
	}
	return combination{swapped, cost}
}

// newFault returns the worst that is wrong with a combination and not with the leading one.
func (s *search) newFault(chosen []*option) fault {
	var faults []fault
	for _, broken := range without(s.brokenRules(chosen, s.core), s.brokenRules(s.leading.options, s.core)) {
		faults = append(faults, fault{cost: costOf(broken), text: "the rule " + broken.Rule + " is broken: " + broken.String()})
	}
	for i, o := range chosen {
		if o == s.leading.options[i] {
			continue
		}
		if o.entry == nil {
			faults = append(faults, fault{cost: costMissing, text: "there is no " + o.spec.Name + " to match for " + s.toolchainFor(o).String()})
		}
		if o.isRetreat {
			faults = append(faults, fault{cost: costRetreat, subject: o, text: o.spec.Name + " " + o.label() + " is an earlier major version"})
		}
		for j, other := range chosen {
			if j != i && s.clash(i, o, j, other).cost > 0 {
				faults = append(faults, s.clash(i, o, j, other))
			}
		}
	}
	return slices.MaxFunc(append(faults, fault{}), func(a, b fault) int { return a.cost - b.cost })
}

// clash tells what is wrong with two options side by side.
func (s *search) clash(i int, a *option, j int, b *option) fault {
	if i > j {
		i, a, j, b = j, b, i, a
	}
	first, second := s.Wants[i], s.Wants[j]
	if first.Iteration != 0 && second.Iteration != 0 && first.Iteration != second.Iteration {
		return fault{}
	}
	found, ok := s.clashes[[2]*option{a, b}]
	if !ok {
		found = s.findClash(a, b, first.Tie != 0 && first.Tie == second.Tie)
		s.clashes[[2]*option{a, b}] = found
	}
	return found
}

func (s *search) findClash(a, b *option, tied bool) fault {
	if tied && a.entry != nil && b.entry != nil && a.spec.Version != b.spec.Version {
		return fault{cost: costImpossible, text: a.spec.Name + " and " + b.spec.Name + " would differ, though the file gives them one version"}
	}
	for _, pair := range [][2]*option{{a, b}, {b, a}} {
		if needed, ok := pair[0].mentions[pair[1].spec.Name]; ok && !agree(needed, pair[1].spec.Version) {
			return fault{cost: costImpossible, subject: pair[0], text: pair[0].spec.Name + " " + pair[0].label() + " needs " + pair[1].spec.Name + " " + needed}
		}
	}
	if a.entry == nil || b.entry == nil {
		return fault{}
	}
	ours, theirs := s.solver.closure(a.entry), s.solver.closure(b.entry)
	if software := ours.firstDifference(theirs); software != "" {
		return fault{cost: costConflict, text: ours.route(a, software) + " conflicts with " + theirs.route(b, software)}
	}
	return fault{}
}

// brokenRules checks the chosen options on a compiler. End of life is no reason to change a file's Python.
func (s *search) brokenRules(chosen []*option, core easyconfig.Toolchain) []compat.Violation {
	stack := []compat.Item{{Name: s.Self.Name, Version: s.Self.Version}, {Name: facts.GCC, Version: core.Version}}
	for _, capability := range s.Capabilities {
		stack = append(stack, compat.Item{Name: compat.Capability, Version: capability})
	}
	for _, o := range chosen {
		if o != nil {
			stack = append(stack, compat.Item{Name: o.spec.Name, Version: o.spec.Version})
		}
	}
	broken := slices.DeleteFunc(s.solver.Rules.Check(stack), func(v compat.Violation) bool { return v.Kind == compat.EndOfLife })
	return without(broken, s.inherited)
}

func without(violations, known []compat.Violation) []compat.Violation {
	return slices.DeleteFunc(violations, func(v compat.Violation) bool {
		return slices.ContainsFunc(known, func(k compat.Violation) bool {
			return k.Rule == v.Rule && k.Found == v.Found && slices.Equal(k.Because, v.Because)
		})
	})
}

func costOf(violations ...compat.Violation) (cost int) {
	for _, v := range violations {
		if v.Kind == compat.Qualified {
			cost += costQualified
		} else {
			cost += costRequired
		}
	}
	return cost
}
