package lint

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// closureAdvice is about what the dependencies bring along.
func closureAdvice() []Rule {
	const bundle = "easyblock = 'PythonBundle'\n"
	pool := map[string]string{"p/Pool/Pool-1.0.eb": bundle + "name = 'Pool'\nexts_list = [('six', '1.16.0')]\n"}
	return []Rule{{
		ID: "ebroot-without-dep", Severity: Warning, Scope: ScopeTree, Site: true, needs: needsTree, check: checkEBRoot,
		Finds: "`$EBROOTX` where X is neither the software itself nor loaded with its toolchain or dependencies.",
		Why:   "The variable is empty during the build, so the path points into the system or nowhere.",
		Bad:   Example{Text: "configopts = '--with-zlib=$EBROOTZLIB'\n"},
		Good:  Example{Text: "dependencies = [('zlib', '1.3.1')]\nconfigopts = '--with-zlib=$EBROOTZLIB'\n"},
	}, {
		ID: "ext-already-provided", Severity: Hint, Scope: ScopeTree, needs: needsTree, check: checkExtProvided,
		Finds: "A Python extension that a runtime dependency installs too, in the same version.",
		Why:   "The second copy takes time and space, and hides the first when that gets a patch.",
		Bad:   Example{Text: bundle + "dependencies = [('Pool', '1.0')]\nexts_list = [('six', '1.16.0'), (name, version)]\n", Files: pool},
		Good:  Example{Text: bundle + "dependencies = [('Pool', '1.0')]\nexts_list = [(name, version)]\n", Files: pool},
	}, {
		ID: "toolchain-too-high", Severity: Hint, Scope: ScopeTree, needs: needsTree, check: checkToolchainTooHigh,
		Finds: "A Python package whose toolchain has MPI, although none of its dependencies is built with MPI. A file that sets `toolchainopts` is exempt.",
		Why:   "On a lower toolchain, more software can depend on it.",
		Bad:   Example{Text: bundle + "toolchain = {'name': 'foss', 'version': '2024a'}\n"},
		Good:  Example{Text: bundle + "toolchain = {'name': 'gfbf', 'version': '2024a'}\n"},
	}}
}

// loadedWith returns the easyconfigs that the file's edges of some kinds lead to, and all that those load,
// nearest first. They are complete unless one is missing, unreadable or an external module.
func (p *pass) loadedWith(kinds graph.Kind) (files []*easyconfig.File, complete bool) {
	isWhole := func(n *graph.Node, file *easyconfig.File) bool {
		return !slices.ContainsFunc(n.Edges(), func(e graph.Edge) bool { return e.To == nil }) &&
			!slices.ContainsFunc(file.Dependencies(), func(dep easyconfig.Dependency) bool { return dep.External })
	}
	w := p.graph.newWalk()
	defer p.graph.release(w)
	for _, e := range p.node().Edges() {
		if kinds.Includes(&e) {
			w.Add(&e)
		}
	}
	w.Follow(graph.Loaded.Includes)
	complete = isWhole(p.node(), p.file)
	for _, s := range w.Steps {
		file, err := s.Node.Entry().Peek()
		if err == nil {
			files = append(files, file)
		}
		complete = complete && err == nil && isWhole(s.Node, file)
	}
	return files, complete
}

// rootVariable returns the variable that holds the folder of a loaded software.
func rootVariable(software string) string {
	for _, pair := range [...][2]string{{"+", "PLUS"}, {"-", "MIN"}, {".", ""}} {
		software = strings.ReplaceAll(software, pair[0], pair[1])
	}
	return "EBROOT" + strings.ToUpper(software)
}

func checkEBRoot(p *pass) {
	uses := p.rootVariableUses()
	if len(uses) == 0 {
		return
	}
	provide := func(file *easyconfig.File) {
		delete(uses, rootVariable(file.Name()))
		for _, param := range [...]string{"modextravars", "modextrapaths"} {
			for variable := range file.Param(param).Entries() {
				delete(uses, variable.Text())
			}
		}
	}
	provide(p.file)
	for _, dep := range p.file.Dependencies() {
		delete(uses, rootVariable(dep.Name))
	}
	if len(uses) == 0 {
		return
	}
	loaded, complete := p.loadedWith(graph.All)
	if !complete {
		return
	}
	for _, file := range loaded {
		provide(file)
	}
	for variable, span := range uses {
		p.report(span, "$%s is empty, as nothing loads that software; add the dependency or correct the name", variable)
	}
}

// rootVariableUses returns where each $EBROOT variable is first read, but for those that the file sets itself.
func (p *pass) rootVariableUses() map[string]text.Span {
	var uses map[string]text.Span
	var exempt []string
	var span text.Span
	for at := range p.inStringLiterals("EBROOT") {
		if at < span.End { // within the last name
			continue
		}
		rest := strings.TrimLeft(p.src[at:], "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
		span = text.Span{Start: at, End: len(p.src) - len(rest)}
		variable := span.Of(p.src)
		switch {
		case strings.HasPrefix(rest, "="), strings.HasPrefix(rest, ":-"), strings.HasPrefix(rest, ":+"):
			exempt = append(exempt, variable)
		case variable == "EBROOT", strings.HasPrefix(rest, "%"), strings.HasPrefix(rest, "{"): // the name is computed
		case !strings.HasSuffix(strings.TrimRight(p.src[max(at-3, 0):at], "{"), "$"):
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

// distributionKey spells a Python package as its index does, with its version.
func distributionKey(name, version string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "_", "-"), ".", "-") + " " + version
}

func checkExtProvided(p *pass) {
	if len(p.file.Extensions()) == 0 || !installsPython(p.file) {
		return
	}
	own := map[string]easyconfig.Extension{}
	for _, ext := range p.file.Extensions() {
		if ext.Version != "" && !ext.Options.Get("patches").Truth() {
			own[distributionKey(ext.Name, ext.Version)] = ext
		}
	}
	loaded, _ := p.loadedWith(graph.Runtime)
	for _, file := range loaded {
		if !installsPython(file) && file.Name() != "Python" {
			continue
		}
		for _, provided := range append(slices.Clip(file.Extensions()), easyconfig.Extension{Name: file.Name(), Version: file.Version()}) {
			key := distributionKey(provided.Name, provided.Version)
			if ext, ok := own[key]; ok {
				p.report(ext.Entry.Index(0).Site(), "%s %s comes with %s already; drop the extension", ext.Name, ext.Version, file.Spec())
				delete(own, key)
			}
		}
	}
}

func checkToolchainTooHigh(p *pass) {
	hasMPI := func(t easyconfig.Toolchain) bool {
		family, _ := p.facts().Toolchain(t.Name)
		return len(family.MPIModules) > 0
	}
	toolchain := p.file.Toolchain()
	if !hasMPI(toolchain) || !installsPython(p.file) || p.file.Param("toolchainopts").Truth() {
		return
	}
	for _, dep := range p.file.Dependencies() {
		if n := p.graph.Node(p.tree.Resolve(toolchain, dep.Spec)); n == nil || n.Err() != nil || hasMPI(n.Spec().Toolchain) {
			return
		}
	}
	p.report(p.file.Param("toolchain").Site(), "no dependency needs the MPI of %s; unless the package does, use a toolchain without MPI", toolchain)
}
