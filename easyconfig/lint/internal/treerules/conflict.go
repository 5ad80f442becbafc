package treerules

import (
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// ConflictRules are about modules that cannot be loaded together.
func ConflictRules() []lint.Rule {
	tree := map[string]string{
		"z/zlib/zlib-1.2.13.eb":     "name = 'zlib'\nversion = '1.2.13'\n",
		"z/zlib/zlib-1.3.1.eb":      "name = 'zlib'\nversion = '1.3.1'\n",
		"l/libpng/libpng-1.6.43.eb": "name = 'libpng'\nversion = '1.6.43'\ndependencies = [('zlib', '1.3.1')]\n",
	}
	plugin := map[string]string{
		"p/Plugin/Plugin-2.0.eb": "name = 'Plugin'\nversion = '2.0'\ndependencies = [('Demo', '1.0')]\n",
	}
	return []lint.Rule{{
		ID: "dep-conflict", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
		Finds: "Two builds of one software among the modules that a build loads. These are the toolchain, the " +
			"dependencies and build dependencies, and all that they load in turn. A `ModuleRC` wrapper stands for " +
			"what it wraps, and each choice in `multi_deps` is checked alone.",
		Why:   "Only one module of a name can be loaded, so something would run with a version that it was not built for.",
		Bad:   lint.Example{Text: "dependencies = [\n    ('libpng', '1.6.43'),\n    ('zlib', '1.2.13'),\n]\n", Files: tree},
		Good:  lint.Example{Text: "dependencies = [\n    ('libpng', '1.6.43'),\n    ('zlib', '1.3.1'),\n]\n", Files: tree},
		Needs: lint.NeedsTree, BySummaries: true, Check: checkConflicts,
	}, {
		ID: "dep-cycle", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
		Finds: "An easyconfig that depends on itself, directly or through others.",
		Why:   "There is no order in which the files of a cycle can be installed.",
		Bad:   lint.Example{Text: "builddependencies = [('Plugin', '2.0')]\n", Files: plugin},
		Good:  lint.Example{Text: "builddependencies = []\n", Files: plugin},
		Needs: lint.NeedsTree, BySummaries: true, Check: checkCycle,
	}}
}

func checkConflicts(p *lint.Pass) {
	w := indexOf(p).newWalk()
	defer indexOf(p).release(w)
	var choices [][]*graph.Edge
	for i, edges := 0, p.Node().Edges(); i < len(edges); i++ {
		e := &edges[i]
		if e.Kind != graph.Multi {
			w.Add(e)
			continue
		}
		iteration := p.Evaluated().Dependencies()[e.Index].Iteration
		for len(choices) < iteration {
			choices = append(choices, nil)
		}
		choices[iteration-1] = append(choices[iteration-1], e)
	}
	// EasyBuild's conflict check takes a dependency that is in both lists for a build dependency.
	w.Follow(func(e *graph.Edge) bool { return graph.Loaded.Includes(e) && !e.AlsoBuild })
	reportConflicts(p, w, 0)
	// Upstream compares a choice with the rest, but leaves out what the choice itself loads.
	common := len(w.Steps)
	for _, choice := range choices {
		for _, e := range choice {
			w.Add(e)
		}
		reportConflicts(p, w, common)
		w.Truncate(common)
	}
}

// reportConflicts reports the steps from the given one on that bring a second build of some software.
func reportConflicts(p *lint.Pass, w *graph.Walk, from int) {
	var faults faultsByEdge
	rivals := map[int]int{}
	for i := from; i < len(w.Steps); i++ {
		earlier := earlierBuild(w, i)
		if earlier < 0 {
			continue
		}
		culprit, other := i, earlier
		if faults.suspicion(w.Steps[earlier]) > faults.suspicion(w.Steps[i]) {
			culprit, other = earlier, i
		}
		if _, known := rivals[culprit]; !known {
			rivals[culprit] = other
			faults.add(w, culprit)
		}
	}
	for _, e := range faults.edges {
		steps := faults.steps[e]
		p.Report(spanOf(p, e), "two builds of %s would be loaded: %s, and %s; choose versions that agree%s",
			w.Steps[steps[0]].Node.Spec().Name, chainTo(w, steps[0]), chainTo(w, rivals[steps[0]]), likewise(w, steps[1:])).
			StandsFor(softwareAt(w, steps)...)
	}
}

// suspicion ranks the two sides of a conflict by which is the likelier thing to change.
func (f *faultsByEdge) suspicion(s graph.Step) int {
	switch {
	case s.First.Kind == graph.Toolchain:
		return 0
	case f.steps[s.First] != nil: // it is in another conflict too
		return 3
	case s.From < 0: // the file names this very build
		return 2
	}
	return 1
}

// earlierBuild returns the first step to another build of a step's software, if that comes before it, else -1.
func earlierBuild(w *graph.Walk, step int) int {
	isModule := func(n *graph.Node) bool { return n.Err() == nil && !n.IsWrapper() }
	n := w.Steps[step].Node
	for earlier := w.FirstOfSoftware(step); earlier < step && isModule(n); earlier++ {
		if other := w.Steps[earlier].Node; other.Spec().Name == n.Spec().Name && isModule(other) {
			return earlier
		}
	}
	return -1
}

func checkCycle(p *lint.Pass) {
	self := p.Node()
	if !self.LeadsToCycle() {
		return
	}
	w := indexOf(p).newWalk()
	defer indexOf(p).release(w)
	w.From(self, graph.All.Includes)
	for i, s := range w.Steps {
		if s.Node.FileName() == p.FileName() {
			p.Report(spanOf(p, s.First), "%s depends on itself: %s -> %s; drop one of these dependencies, or use another build for it",
				self.Spec().Name, self, chainTo(w, i))
			return
		}
	}
}
