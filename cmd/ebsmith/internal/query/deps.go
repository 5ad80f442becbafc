package query

import (
	"cmp"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

const noBuildOrder = "the dependencies form a cycle, so there is no build order; `ebsmith lint` shows it"

// Needs is what some files need, directly or not.
type Needs struct {
	// Files are in build order, and include those that were Asked about.
	Files, Asked []*graph.Node
	// Direct holds the edges of each file, with one edge for each thing that it needs.
	Direct map[*graph.Node][]graph.Edge
	// Chains are set only by Why. Each leads from such a file to a build of the software.
	Chains [][]*graph.Node
}

// Deps returns all that the files' edges of some kinds lead to.
func (q *Query) Deps(files []*graph.Node, kinds graph.Kind) Needs {
	needs := Needs{Files: graph.Closure(kinds, files...), Asked: files, Direct: map[*graph.Node][]graph.Edge{}}
	for _, n := range q.readable(needs.Files) {
		// Going backwards, a dependency comes before the build dependency that repeats it.
		seen := map[easyconfig.Spec]bool{}
		for _, e := range slices.Backward(n.Edges()) {
			spec := e.Spec()
			if e.To != nil && e.To.Err() == nil {
				spec = e.To.Spec()
			}
			if kinds.Includes(&e) && !seen[spec] {
				seen[spec], needs.Direct[n] = true, append(needs.Direct[n], e)
			}
		}
		slices.Reverse(needs.Direct[n])
		for _, spec := range needs.Missing(n) {
			q.Remarks.Open(remark.Missing, "no easyconfig provides %s, which %s needs", spec, n)
		}
	}
	if len(q.Remarks) > 0 && len(q.w.Roots) == 0 {
		q.Remarks.Open(remark.Missing, "no tree of easyconfigs was found: %s", workspace.HowToGetATree)
	}
	if kinds == graph.All && slices.ContainsFunc(files, (*graph.Node).LeadsToCycle) {
		q.Remarks.Open(remark.Dependency, noBuildOrder)
	}
	return needs
}

// Why is Deps cut down to the shortest chains to each build of a software. It is empty if the files need none.
func (q *Query) Why(files []*graph.Node, kinds graph.Kind, software string) (Needs, error) {
	if _, err := q.builds(software); err != nil {
		return Needs{}, err
	}
	needs := q.Deps(files, kinds)
	for _, n := range needs.Files {
		for _, file := range files {
			if n.Spec().Name == software {
				needs.Chains = append(needs.Chains, graph.Chains(kinds, file, n)...)
			}
		}
	}
	slices.SortStableFunc(needs.Chains, func(a, b []*graph.Node) int { return len(a) - len(b) })
	links, used := map[[2]*graph.Node]bool{}, map[*graph.Node]bool{}
	for _, chain := range needs.Chains {
		for i, n := range chain[1:] {
			links[[2]*graph.Node{chain[i], n}], used[n], used[chain[0]] = true, true, true
		}
	}
	needs.Files = slices.DeleteFunc(needs.Files, func(n *graph.Node) bool { return !used[n] })
	for _, n := range needs.Files {
		needs.Direct[n] = slices.DeleteFunc(needs.Direct[n], func(e graph.Edge) bool { return !links[[2]*graph.Node{n, e.To}] })
	}
	return needs, nil
}

// Missing returns what a file needs and no easyconfig provides, under the names that EasyBuild would miss.
func (needs Needs) Missing(n *graph.Node) []easyconfig.Spec {
	var missing []easyconfig.Spec
	for _, e := range needs.Direct[n] {
		if spec := e.Spec(); e.To == nil {
			spec.Toolchain = cmp.Or(spec.Toolchain, n.Spec().Toolchain)
			missing = append(missing, spec)
		}
	}
	return missing
}
