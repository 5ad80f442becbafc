package treerules

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// ClosureAdvice is about what the dependencies bring along.
func ClosureAdvice() []lint.Rule {
	const bundle = "easyblock = 'PythonBundle'\n"
	pool := map[string]string{"p/Pool/Pool-1.0.eb": bundle + "name = 'Pool'\nexts_list = [('six', '1.16.0')]\n"}
	return []lint.Rule{{
		ID: "ebroot-without-dep", Severity: lint.Warning, Harm: lint.MayStop, Scope: lint.ScopeTree, Site: true, Needs: lint.NeedsTree, Check: checkEBRoot,
		Finds: "`$EBROOTX` where X is neither the software itself nor loaded with its toolchain or dependencies.",
		Why:   "The variable is empty during the build, so the path points into the system or nowhere.",
		Bad:   lint.Example{Text: "configopts = '--with-zlib=$EBROOTZLIB'\n"},
		Good:  lint.Example{Text: "dependencies = [('zlib', '1.3.1')]\nconfigopts = '--with-zlib=$EBROOTZLIB'\n"},
	}, {
		ID: "ext-already-provided", Severity: lint.Hint, Scope: lint.ScopeTree, Needs: lint.NeedsTree, Check: checkExtProvided,
		Finds: "A Python extension that a runtime dependency installs too, in the same version.",
		Why:   "The second copy takes time and space, and hides the first when that gets a patch.",
		Bad:   lint.Example{Text: bundle + "dependencies = [('Pool', '1.0')]\nexts_list = [('six', '1.16.0'), (name, version)]\n", Files: pool},
		Good:  lint.Example{Text: bundle + "dependencies = [('Pool', '1.0')]\nexts_list = [(name, version)]\n", Files: pool},
	}, {
		ID: "ext-hides-newer", Severity: lint.Hint, Scope: lint.ScopeTree, Needs: lint.NeedsTree, Check: checkExtHidesNewer,
		Finds: "A Python extension of which a runtime dependency installs a newer version.",
		Why:   "The older copy comes first on the path, also for the packages that were built for the newer one.",
		Bad:   lint.Example{Text: bundle + "dependencies = [('Pool', '1.0')]\nexts_list = [('six', '1.12.0'), (name, version)]\n", Files: pool},
		Good:  lint.Example{Text: bundle + "dependencies = [('Pool', '1.0')]\nexts_list = [(name, version)]\n", Files: pool},
	}, {
		ID: "toolchain-too-high", Severity: lint.Hint, Scope: lint.ScopeTree, Needs: lint.NeedsTree, Check: checkToolchainTooHigh,
		Finds: "A Python package whose toolchain has MPI, although none of its dependencies is built with MPI. A file that sets `toolchainopts` is exempt.",
		Why:   "On a lower toolchain, more software can depend on it.",
		Bad:   lint.Example{Text: bundle + "toolchain = {'name': 'foss', 'version': '2024a'}\n"},
		Good:  lint.Example{Text: bundle + "toolchain = {'name': 'gfbf', 'version': '2024a'}\n"},
	}}
}

// loadedWith returns the easyconfigs that the file's edges of some kinds lead to, and all that those load,
// nearest first. They are complete unless one is missing, unreadable or an external module.
func loadedWith(p *lint.Pass, kinds graph.Kind) (nodes []*graph.Node, complete bool) {
	isWhole := func(n *graph.Node) bool {
		return n.Err() == nil && !n.Summary().HasExternal && !slices.ContainsFunc(n.Edges(), func(e graph.Edge) bool { return e.To == nil })
	}
	w := indexOf(p).newWalk()
	defer indexOf(p).release(w)
	for _, e := range p.Node().Edges() {
		if kinds.Includes(&e) {
			w.Add(&e)
		}
	}
	w.Follow(graph.Loaded.Includes)
	complete = isWhole(p.Node())
	for _, s := range w.Steps {
		if s.Node.Err() == nil {
			nodes = append(nodes, s.Node)
		}
		complete = complete && isWhole(s.Node)
	}
	return nodes, complete
}

func checkEBRoot(p *lint.Pass) {
	uses := rootVariableUses(p)
	if len(uses) == 0 {
		return
	}
	provide := func(n *graph.Node) {
		delete(uses, facts.ModuleVariable(facts.RootPrefix, n.Spec().Name))
		for _, variable := range n.Summary().RootVariables {
			delete(uses, variable)
		}
	}
	provide(p.Node())
	for _, dep := range p.File.Dependencies() {
		delete(uses, facts.ModuleVariable(facts.RootPrefix, dep.Name))
	}
	if len(uses) == 0 {
		return
	}
	loaded, complete := loadedWith(p, graph.All)
	if !complete {
		return
	}
	for _, n := range loaded {
		provide(n)
	}
	for variable, span := range uses {
		p.Report(span, "$%s is empty, as nothing loads that software; add the dependency or correct the name", variable)
	}
}

// rootVariableUses returns where each $EBROOT variable is first read, but for those that the file sets itself.
func rootVariableUses(p *lint.Pass) map[string]text.Span {
	var uses map[string]text.Span
	var exempt []string
	var span text.Span
	for at := range inspect.InStringLiterals(p, "EBROOT") {
		if at < span.End { // within the last name
			continue
		}
		rest := strings.TrimLeft(p.Source[at:], "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
		span = text.Span{Start: at, End: len(p.Source) - len(rest)}
		variable := span.Of(p.Source)
		switch {
		case strings.HasPrefix(rest, "="), strings.HasPrefix(rest, ":-"), strings.HasPrefix(rest, ":+"):
			exempt = append(exempt, variable)
		case variable == "EBROOT", strings.HasPrefix(rest, "%"), strings.HasPrefix(rest, "{"): // the name is computed
		case !strings.HasSuffix(strings.TrimRight(p.Source[max(at-3, 0):at], "{"), "$"):
		case uses == nil:
			uses = map[string]text.Span{variable: span}
		case uses[variable] == text.Span{}:
			uses[variable] = span
		}
	}
	for _, variable := range exempt {
		delete(uses, variable)
	}
	return uses
}

// A distribution is a Python package, named as its index does.
type distribution struct{ name, version string }

type distributionsKey struct{ node *graph.Node }

// distributionsOf returns the Python packages that a build installs.
func distributionsOf(p *lint.Pass, n *graph.Node) []distribution {
	return lint.Shared(p, distributionsKey{n}, func() (all []distribution) {
		file, err := n.Entry().Peek()
		if err != nil || !inspect.InstallsPython(file) && file.Name() != facts.Python {
			return nil
		}
		for _, ext := range file.Extensions() {
			all = append(all, distribution{facts.PythonName(ext.Name), ext.Version})
		}
		if all == nil { // a bundle's own name may be that of another package, as with Arrow
			return []distribution{{facts.PythonName(file.Name()), file.Version()}}
		}
		return all
	})
}

// eachSecondCopy visits the extensions that a runtime dependency installs too, with that one's version, until visit reports one.
func eachSecondCopy(p *lint.Pass, visit func(ext easyconfig.Extension, theirs string, n *graph.Node) (reported bool)) {
	if len(p.File.Extensions()) == 0 || !inspect.InstallsPython(p.File) {
		return
	}
	own := map[string]easyconfig.Extension{}
	for _, ext := range p.File.Extensions() {
		if ext.Version != "" {
			own[facts.PythonName(ext.Name)] = ext
		}
	}
	loaded, _ := loadedWith(p, graph.Runtime)
	for _, n := range loaded {
		for _, theirs := range distributionsOf(p, n) {
			if ext, ok := own[theirs.name]; ok && visit(ext, theirs.version, n) {
				delete(own, theirs.name)
			}
		}
	}
}

func checkExtProvided(p *lint.Pass) {
	eachSecondCopy(p, func(ext easyconfig.Extension, theirs string, n *graph.Node) bool {
		isSame := ext.Version == theirs && !ext.Options.Get("patches").Truth()
		if isSame {
			p.Report(ext.Entry.Index(0).Site(), "%s %s comes with %s already; drop the extension", ext.Name, ext.Version, n.Spec())
		}
		return isSame
	})
}

func checkExtHidesNewer(p *lint.Pass) {
	eachSecondCopy(p, func(ext easyconfig.Extension, theirs string, n *graph.Node) bool {
		hides := theirs != "" && version.Compare(ext.Version, theirs) < 0
		if hides {
			p.Report(ext.Entry.Index(0).Site(), "%s %s hides the %s that comes with %s; drop the extension, unless the software needs the older one", ext.Name, ext.Version, theirs, n.Spec())
		}
		return hides
	})
}

func checkToolchainTooHigh(p *lint.Pass) {
	hasMPI := func(t easyconfig.Toolchain) bool {
		known, _ := p.Facts().Toolchain(t.Name)
		return len(known.MPIModules) > 0
	}
	toolchain := p.File.Toolchain()
	if !hasMPI(toolchain) || !inspect.InstallsPython(p.File) || p.File.Param("toolchainopts").Truth() {
		return
	}
	for _, dep := range p.File.Dependencies() {
		if n := p.Graph.Node(p.Tree.Resolve(toolchain, dep.Spec)); n == nil || n.Err() != nil || hasMPI(n.Spec().Toolchain) {
			return
		}
	}
	p.Report(p.File.Param("toolchain").Site(), "no dependency needs the MPI of %s; unless the package does, use a toolchain without MPI", toolchain)
}
