package treerules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/lint/variants"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// VariantRules are about one version of a dependency for each generation.
func VariantRules() []lint.Rule {
	const toolchain = "toolchain = {'name': 'GCCcore', 'version': '14.3.0'}\n"
	tree := map[string]string{
		"g/GCCcore/GCCcore-14.3.0.eb":              "name = 'GCCcore'\nversion = '14.3.0'\n",
		"z/zlib/zlib-1.2.13-GCCcore-14.3.0.eb":     "name = 'zlib'\nversion = '1.2.13'\n" + toolchain,
		"z/zlib/zlib-1.3.1-GCCcore-14.3.0.eb":      "name = 'zlib'\nversion = '1.3.1'\n" + toolchain,
		"l/libpng/libpng-1.6.50-GCCcore-14.3.0.eb": "name = 'libpng'\nversion = '1.6.50'\n" + toolchain + "dependencies = [('zlib', '1.3.1')]\n",
	}
	return []lint.Rule{{
		ID: "dep-variants", Severity: lint.Error, Scope: lint.ScopeTree,
		Finds: "A dependency in another version, or with another suffix, than other files of the same generation use. " +
			"Indirect dependencies count, build dependencies don't. Upstream's exceptions are built in or read from the checkout's tests, and " +
			"`[[compat.variants]]` in `.ebsmith.toml` adds more. In a tree of a later EasyBuild it is a warning.",
		Why:   "Any two modules of one generation should load together, which they cannot if they disagree on a dependency.",
		Bad:   lint.Example{Text: toolchain + "\ndependencies = [('zlib', '1.2.13')]\n", Files: tree},
		Good:  lint.Example{Text: toolchain + "\ndependencies = [('zlib', '1.3.1')]\n", Files: tree},
		Needs: lint.NeedsTree, BySummaries: true, Check: checkVariants,
	}}
}

func variantOf(n *graph.Node) variants.Variant {
	return variants.Variant{Version: n.Spec().Version, Suffix: n.Spec().Suffix}
}

// policyOf returns the policy for the software of a build.
func (g *treeIndex) policyOf(build *graph.Node) *variants.Policy {
	name := build.Spec().Name
	return g.policies.Get(name, func() *variants.Policy { return variants.NewPolicy(name, g.exceptions, g.alternatives()) })
}

// checkVariants narrows down in steps, each dearer than the one before: the dependencies that this file
// answers for, those of them that have a rival in the tree, those that no merged file uses yet, and only
// then what the whole group uses.
func checkVariants(p *lint.Pass) {
	own := indexOf(p).groups.placesOf(p.FileName())
	places := slices.Clone(own)
	for _, at := range own {
		// An altered file passes its dependencies on to the older generation's files that use it.
		if p.Proposed && at.generation != at.group && at.generation != "" {
			places = append(places, place{at.generation, at.generation})
		}
	}
	places = slices.DeleteFunc(places, func(at place) bool { return at.group == "" })
	if len(places) == 0 {
		return
	}
	w := indexOf(p).newWalk()
	defer indexOf(p).release(w)
	w.From(p.Node(), graph.Runtime.Includes)
	for i, at := range places {
		if !slices.Contains(places[:i], at) && checkVariantsIn(p, w, at) {
			return
		}
	}
}

func checkVariantsIn(p *lint.Pass, w *graph.Walk, at place) (found bool) {
	g, fileName := indexOf(p), p.FileName()
	var faults faultsByEdge
	tallies := map[int]tally{}
	var group *groupUsage
	for _, i := range ownSteps(p, w, at) {
		dep := w.Steps[i].Node
		if !g.mayClash(fileName, dep, at) {
			continue
		}
		// Once the group has been read, its tally clears a dependency sooner than a search for a precedent does.
		if group != nil && !slices.Contains(group.tallyWith(dep, fileName).clashing, variantOf(dep)) {
			continue
		}
		if p.Proposed && g.hasPrecedent(dep, at.group, p.Node().Spec()) {
			continue
		}
		group = g.usageIn(at.group)
		if !g.groups.inGroup(fileName, at.group) && len(group.Users(p.Node())) == 0 {
			return false
		}
		t := group.tallyWith(dep, fileName)
		// Among merged files the fault lies with those that stray, but CI rejects a change on either side.
		if slices.Contains(t.clashing, variantOf(dep)) && (p.Proposed || !group.leads(dep, t, at)) {
			tallies[i] = t
			faults.add(w, i)
		}
	}
	for _, e := range faults.edges {
		steps := faults.steps[e]
		dep, through := w.Steps[steps[0]], ""
		if dep.From >= 0 {
			through = ", which comes with " + chainTo(w, dep.From) + ","
		}
		v := variantOf(dep.Node)
		finding := p.Report(spanOf(p, e), "%s %s%s is not the only variant in %s: %s; use the same, or get an exception for it%s",
			dep.Node.Spec().Name, v, through, at.group, tallies[steps[0]].besides(v, fileName), likewise(w, steps[1:])).
			StandsFor(softwareAt(w, steps)...)
		inspect.UnlessLater(p, finding)
	}
	return len(faults.edges) > 0
}

// ownSteps returns the steps of a file's closure that it answers for. For the others, a file of the group
// among its toolchain and dependencies brings in the same build, and any fault is reported there.
func ownSteps(p *lint.Pass, closure *graph.Walk, at place) []int {
	g, covered := indexOf(p), indexOf(p).newWalk()
	defer g.release(covered)
	isOutsider := !g.groups.inGroup(p.FileName(), at.group)
	var excepted []*graph.Node // an exception lets another file use these, which says nothing for this one
	cover := func(n *graph.Node) {
		if covered.Has(n) {
			return
		}
		name := n.FileName()
		member := g.groups.inGroup(name, at.group) || isOutsider && g.groups.inGeneration(name, at.generation)
		if !member && !n.IsWrapper() {
			return
		}
		from := len(covered.Steps)
		covered.From(n, graph.Runtime.Includes)
		for _, s := range covered.Steps[from:] {
			if s.Node.Err() == nil && g.policyOf(s.Node).Favours(variantOf(s.Node), name) {
				excepted = append(excepted, s.Node)
			}
		}
	}
	if edges := p.Node().Edges(); len(edges) > 0 && edges[0].Kind == graph.Toolchain && edges[0].To != nil {
		cover(edges[0].To)
	}
	for _, s := range closure.Steps {
		cover(s.Node)
	}
	var own []int
	for i, s := range closure.Steps {
		if s.Node.Err() == nil && (!covered.Has(s.Node) || slices.Contains(excepted, s.Node)) {
			own = append(own, i)
		}
	}
	return own
}

// mayClash reports whether a file's use of a build could break the rule, going by the files that exist.
func (g *treeIndex) mayClash(fileName string, dep *graph.Node, at place) bool {
	policy, own := g.policyOf(dep), variantOf(dep)
	return !policy.Excuses(own, fileName) && g.contested.Get(buildInGeneration{dep, at.generation}, func() bool {
		worst := variants.Usage{own: {""}} // every variant is used by some file that no exception names
		for _, rival := range g.rivalsOf(dep, at.generation) {
			worst[rival] = worst[own]
		}
		return len(worst) > 1 && slices.Contains(policy.Clashing(worst), own)
	})
}

type buildInGeneration struct {
	build      *graph.Node
	generation string
}

// rivalsOf returns the other variants that the files of a generation might use in place of a build. Those
// from outside the generation are no rivals of one from inside: it is their own users who stray.
func (g *treeIndex) rivalsOf(build *graph.Node, generation string) (rivals []variants.Variant) {
	c, own := g.groups, variantOf(build)
	native, placed := c.inGeneration(build.FileName(), generation), len(c.placesOf(build.FileName())) > 0
	for _, entry := range g.tree.Entries(build.Spec().Name) {
		if !c.inGeneration(entry.FileName, generation) && (native || !placed && len(c.placesOf(entry.FileName)) > 0) {
			continue
		}
		other := g.Node(entry)
		if v := variantOf(other); other.Err() == nil && v != own && !g.policyOf(build).Wraps(v, own) {
			rivals = append(rivals, v)
		}
	}
	return rivals
}

// leads reports whether a build is the group's usual one: made for its generation if any is, and the most used.
func (u *groupUsage) leads(build *graph.Node, t tally, at place) bool {
	isNative := func(n *graph.Node) bool { return u.graph.groups.inGeneration(n.FileName(), at.generation) }
	return !slices.ContainsFunc(u.builds[build.Spec().Name], func(other *graph.Node) bool {
		v := variantOf(other)
		if v == variantOf(build) || !slices.Contains(t.clashing, v) {
			return false
		}
		if isNative(other) != isNative(build) {
			return isNative(other)
		}
		return len(t.used[v]) >= len(t.used[variantOf(build)])
	})
}

// besides describes the clashing variants other than one, the most used first, by users other than self.
func (t tally) besides(own variants.Variant, self string) string {
	others := slices.DeleteFunc(slices.Clone(t.clashing), func(v variants.Variant) bool { return v == own })
	slices.SortStableFunc(others, func(a, b variants.Variant) int { return cmp.Compare(len(t.used[b]), len(t.used[a])) })
	described := make([]string, len(others))
	for i, v := range others {
		users := slices.DeleteFunc(slices.Clone(t.used[v]), func(user string) bool { return user == self })
		described[i] = fmt.Sprintf("%s is used by %s", v, cmp.Or(text.Some(users, 1), "this file too"))
	}
	return strings.Join(described[:min(len(described), maxNamed)], ", and ")
}
