package solve

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/compat"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// What each kind of fault costs. One of a kind outweighs many of the next.
const (
	costImpossible = 1 << 40 // the file could not be written that way
	costMissing    = 1 << 30
	costConflict   = 1 << 16
	costRequired   = 1 << 8
	costQualified  = 1
)

// maxEffort bounds the comparisons for one problem. Past it, a search takes the cheapest option
// for each want in turn and does not go back, and an option is judged beside the others as they stand.
const maxEffort = 2_000_000

type fault struct {
	cost int
	text string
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
	mentioned      map[string]bool // software that some suffix names
	inherited      []string        // rules that the file broke before
	clashes        map[[2]*option]fault
	effort         int
	leading        combination // the best for the options left, once decisions have begun
	hasChoice      bool
}

func (s *Solver) newSearch(problem Problem) *search {
	s.prepare()
	x := &search{Problem: problem, solver: s, mentioned: map[string]bool{}, clashes: map[[2]*option]fault{}}
	x.levels, _ = s.Tree.Hierarchy(problem.Self.Toolchain) // the caller has checked the toolchain, or keeps it
	x.core, _ = s.Tree.Core(problem.Self.Toolchain)
	x.oldCore, _ = s.Tree.Core(problem.Was.Toolchain)
	// A toolchain without GCCcore, such as Cray's, is a generation by itself.
	x.sameGeneration = x.core == x.oldCore && !x.core.IsZero() || problem.Self.Toolchain == problem.Was.Toolchain
	x.usesCUDA = forCUDA(problem.Self.Toolchain.Version) || slices.ContainsFunc(problem.Wants, func(w Want) bool { return w.Name == "CUDA" })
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
		x.options = append(x.options, options)
		x.hasChoice = x.hasChoice || len(options) > 1
		before = append(before, &option{spec: want.Spec})
	}
	for _, broken := range x.brokenRules(before, x.oldCore) {
		x.inherited = append(x.inherited, broken.text)
	}
	return x
}

// best finds the cheapest combination of the options left, by branch and bound.
func (s *search) best() (best []*option, lowest int) {
	chosen, cost := make([]*option, len(s.options)), 0
	var open []int
	for i, options := range s.options {
		if len(options) == 1 {
			cost += s.costOfAdding(chosen, i, options[0])
			chosen[i] = options[0]
		} else {
			open = append(open, i)
		}
	}
	slices.SortStableFunc(open, func(a, b int) int { return len(s.options[a]) - len(s.options[b]) })
	lowest = math.MaxInt
	var descend func(open []int, cost int)
	descend = func(open []int, cost int) {
		if s.isSpent() && best != nil {
			return
		}
		// Each open want adds at least its cheapest option, and a broken rule stays broken.
		bound := cost + total(s.brokenRules(chosen, s.core))
		for _, i := range open {
			if !s.isSpent() {
				bound += s.costOfAdding(chosen, i, s.cheapestFirst(chosen, i)[0])
			}
		}
		if bound >= lowest {
			return
		}
		if len(open) == 0 {
			best, lowest = slices.Clone(chosen), bound
			return
		}
		for _, o := range s.cheapestFirst(chosen, open[0]) {
			if added := s.costOfAdding(chosen, open[0], o); bound < lowest {
				chosen[open[0]] = o
				descend(open[1:], cost+added)
				chosen[open[0]] = nil
			}
		}
	}
	descend(open, cost)
	return best, lowest
}

func (s *search) isSpent() bool { return s.effort > maxEffort }

func (s *search) cheapestFirst(chosen []*option, i int) []*option {
	options, costs := slices.Clone(s.options[i]), map[*option]int{}
	for _, o := range options {
		costs[o] = s.costOfAdding(chosen, i, o)
	}
	slices.SortStableFunc(options, func(a, b *option) int { return costs[a] - costs[b] })
	return options
}

func (s *search) costOfAdding(chosen []*option, i int, o *option) int {
	cost := score(o.entry == nil) * costMissing
	s.effort += len(chosen)
	for j, other := range chosen {
		if other != nil && j != i {
			cost += s.clash(i, o, j, other).cost
		}
	}
	return cost
}

func total(faults []fault) (cost int) {
	for _, f := range faults {
		cost += f.cost
	}
	return cost
}

// bestWith finds the cheapest combination in which a want has a given option. Mostly the others can stay as they are.
func (s *search) bestWith(i int, o *option) combination {
	share := func(chosen []*option) int {
		return s.costOfAdding(chosen, i, chosen[i]) + total(s.brokenRules(chosen, s.core))
	}
	swapped := slices.Clone(s.leading.options)
	swapped[i] = o
	cost := s.leading.cost - share(s.leading.options) + share(swapped)
	if cost <= s.leading.cost || s.isSpent() {
		return combination{swapped, cost}
	}
	all := s.options[i]
	s.options[i] = []*option{o}
	best, lowest := s.best()
	s.options[i] = all
	if lowest < cost {
		return combination{best, lowest}
	}
	return combination{swapped, cost}
}

// newFault returns the worst that is wrong with a combination and not with the leading one.
func (s *search) newFault(chosen []*option) fault {
	known := s.brokenRules(s.leading.options, s.core)
	faults := slices.DeleteFunc(s.brokenRules(chosen, s.core), func(f fault) bool { return slices.Contains(known, f) })
	for i, o := range chosen {
		if o == s.leading.options[i] {
			continue
		}
		if o.entry == nil {
			faults = append(faults, fault{costMissing, "there is no " + o.spec.Name + " to match for " + s.toolchainFor(o).String()})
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
	if !s.hasChoice || first.Iteration != 0 && second.Iteration != 0 && first.Iteration != second.Iteration {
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
		return fault{costImpossible, a.spec.Name + " and " + b.spec.Name + " would differ, though the file gives them one version"}
	}
	for _, pair := range [][2]*option{{a, b}, {b, a}} {
		if needed, ok := pair[0].mentions[pair[1].spec.Name]; ok && !agree(needed, pair[1].spec.Version) {
			return fault{costImpossible, pair[0].spec.Name + " " + pair[0].label() + " needs " + pair[1].spec.Name + " " + needed}
		}
	}
	if a.entry == nil || b.entry == nil {
		return fault{}
	}
	ours, theirs := s.solver.closure(a.entry), s.solver.closure(b.entry)
	if software := ours.firstDifference(theirs); software != "" {
		return fault{costConflict, ours.route(a, software) + " conflicts with " + theirs.route(b, software)}
	}
	return fault{}
}

// brokenRules checks the chosen options on a compiler. End of life is no reason to change a file's Python.
func (s *search) brokenRules(chosen []*option, core easyconfig.Toolchain) []fault {
	stack := []compat.Item{{Name: s.Self.Name, Version: s.Self.Version}, {Name: compat.GCC, Version: core.Version}}
	for _, capability := range s.Capabilities {
		stack = append(stack, compat.Item{Name: compat.Capability, Version: capability})
	}
	for _, o := range chosen {
		if o != nil {
			stack = append(stack, compat.Item{Name: o.spec.Name, Version: o.spec.Version})
		}
	}
	var faults []fault
	for _, violation := range s.solver.Rules.Check(stack) {
		broken := fault{costRequired, "the rule " + violation.Rule + " is broken: " + violation.String()}
		if violation.Kind == compat.Qualified {
			broken.cost = costQualified
		}
		if violation.Kind != compat.EndOfLife && !slices.Contains(s.inherited, broken.text) {
			faults = append(faults, broken)
		}
	}
	return faults
}

// closure holds, by software, the file names of all that a module loads, itself included.
type closure map[string]string

// closure is worked out once for a file, in the tree of the first problem that needs it, and from the
// closures of its dependencies. That keeps a run quick in which each result is laid over the tree.
func (s *Solver) closure(entry *tree.Entry) closure {
	if known, ok := s.closures[entry]; ok {
		return known
	}
	n, loads := s.graph.Node(entry), closure{}
	s.closures[entry] = loads // before the descent, which a cycle would make endless
	if n.Err() == nil {
		loads[n.Spec().Name] = entry.FileName
	}
	for _, e := range n.Edges() {
		if e.Kind == graph.Runtime && e.To != nil {
			// A wrapper such as Java 17 has the name of what it wraps, which so takes its place.
			maps.Copy(loads, s.closure(e.To.Entry()))
		}
	}
	return loads
}

// firstDifference returns the first software by name of which the two load different builds, or "".
func (c closure) firstDifference(other closure) (first string) {
	if len(other) < len(c) {
		c, other = other, c
	}
	for software, fileName := range c {
		if theirs, ok := other[software]; ok && theirs != fileName && (first == "" || software < first) {
			first = software
		}
	}
	return first
}

func (c closure) route(from *option, software string) string {
	build := strings.TrimSuffix(c[software], ".eb")
	if from.spec.Name == software {
		return build
	}
	return from.spec.Name + "'s " + build
}
