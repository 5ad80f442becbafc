package lint

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// leftoverAdvice is about lines that do nothing.
func leftoverAdvice() []Rule {
	return []Rule{{
		ID: "default-restated", Severity: Warning, Scope: ScopeTree, needs: needsValues, check: checkDefaultRestated,
		Finds: "A parameter set to the default that it has with this easyblock.",
		Why:   "Readers take it for a choice, and it stays behind when the default moves on.",
		Fix:   "Removes the line.", OnRequest: true,
		Bad:  Example{Text: "easyblock = 'CMakeMake'\nseparate_build_dir = True\n"},
		Good: Example{Text: "easyblock = 'CMakeMake'\n"},
	}, {
		ID: "unused-local", Severity: Warning, Scope: ScopeTree, Site: true, needs: needsValues, check: checkUnusedLocal,
		Finds: "A `local_` or `_` variable that is never read.",
		Why:   "It is left over, or a place that should use it has the value spelled out.",
		Fix:   "Removes its assignments. Look first whether it was meant to be used.", OnRequest: true,
		Bad:  Example{Text: "local_commit = '4f2a9c1'\nsources = [SOURCE_TAR_GZ]\n"},
		Good: Example{Text: "local_commit = '4f2a9c1'\nsources = [local_commit + '.tar.gz']\n"},
	}, {
		ID: "commented-out-code", Severity: Warning, Scope: ScopeTree, needs: needsValues, check: checkCommentedCode,
		Finds: "A comment line that is a dependency tuple or an assignment. A block of comments that also has " +
			"prose is exempt, as it explains an option or an omission.",
		Why:  "Nobody can tell whether it is an option, a reminder or a leftover, and updates pass it by.",
		Bad:  Example{Text: "dependencies = [\n    # ('zlib', '1.3.1'),\n]\n"},
		Good: Example{Text: "dependencies = [\n    # optional, for compressed input:\n    # ('zlib', '1.3.1'),\n]\n"},
	}}
}

func checkDefaultRestated(p *pass) {
	easyblock := p.file.Easyblock()
	if easyblock == nil {
		return
	}
	for name, value := range p.file.Params() {
		usual := p.facts().CanonicalParameter(name)
		if !value.IsLiteral() || value.Site() != value.Span() || !p.isDefault(usual, value) || slices.Contains(easyblock.Mandatory(), usual) {
			continue
		}
		// Any other mention reads it or sets it differently, and one in a branch marks a case.
		mentions, _ := p.mentions(name)
		if key := p.paramSpan(usual); len(mentions) == 1 && p.module.Path(key)[0].Kind == syntax.Assign {
			f := p.report(key, "%s = %s is the default of %s; remove it", name, value, easyblock.Name)
			p.offer(f, "remove "+name, func() ([]text.Edit, error) { return p.file.RemoveParam(usual) }).changing(name)
		}
	}
}

// isDefault leaves out the parameters that must be set, and those whose restated default is an error.
func (p *pass) isDefault(name string, value easyconfig.Value) bool {
	switch name {
	case "name", "version", "homepage", "description", "toolchain", "easyblock", "moduleclass",
		"use_pip", "sanity_pip_check", "download_dep_fail", "source_urls":
		return false
	}
	python, ok := p.file.Easyblock().Parameter(name)
	if !ok {
		python, _ = p.facts().Parameter(name)
	}
	// Most defaults are empty, and need no evaluating to differ from a value that is not.
	if value.Truth() && (len(python) <= len("[]") && value.Kind() != easyconfig.Int || python == "None" || python == "False") {
		return false
	}
	return value.Equal(p.defaultOf(name))
}

func checkUnusedLocal(p *pass) {
	if !strings.Contains(p.src, "local_") && !strings.Contains(p.src, "\n_") {
		return
	}
	isLocal := func(name string) bool { return len(name) > 1 && easyconfig.IsLocal(name) }
	var assigned []*syntax.Node
	read := map[string]bool{}
	var visit func(*syntax.Node) bool
	visit = func(node *syntax.Node) bool {
		if isLocal(assignedName(node)) {
			assigned = append(assigned, node.Kids[0])
			syntax.Walk(node.Kids[1:], visit)
			return false
		}
		if node.Kind == syntax.Name && isLocal(node.Text) {
			read[node.Text] = true
		}
		return true
	}
	syntax.Walk(p.module.Body, visit)
	for _, target := range assigned {
		if name := target.Text; !read[name] {
			read[name] = true // once is enough
			f := p.report(target.Span, "%s is never read; use it or remove it", name)
			p.offer(f, "remove "+name, func() ([]text.Edit, error) { return p.file.RemoveParam(name) }).changing(name)
		}
	}
}

func checkCommentedCode(p *pass) {
	tokens := p.module.Tokens
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Kind != syntax.TokComment || !startsItsLine(tokens, i) {
			continue
		}
		first := i
		for i+2 < len(tokens) && tokens[i+2].Kind == syntax.TokComment { // past the line end
			i += 2
		}
		if p.isCode(tokens[first : i+1]) {
			p.report(tokens[first].Span(), "this code is commented out; remove it, or say in the comment when to use it")
		}
	}
}

// isCode reports whether a block of comment lines holds nothing but dependency tuples or assignments.
func (p *pass) isCode(block []syntax.Token) bool {
	uncommented := func(token syntax.Token) string { return strings.TrimLeft(token.Text(p.src), "# \t") }
	start := uncommented(block[0])
	isTuple := strings.HasPrefix(start, "('") || strings.HasPrefix(start, `("`)
	name, _, assigns := strings.Cut(start, "=")
	name = strings.TrimRight(name, " +")
	if !isTuple && (!assigns || !strings.HasPrefix(name, "local_") && !p.isParameter(name, p.file.Easyblock())) {
		return false
	}
	var code strings.Builder
	for _, token := range block {
		if token.Kind == syntax.TokComment {
			code.WriteString(uncommented(token) + "\n")
		}
	}
	module, err := syntax.Parse(code.String())
	return err == nil && !slices.ContainsFunc(module.Tokens, func(t syntax.Token) bool { return t.Kind == syntax.TokComment }) &&
		!slices.ContainsFunc(module.Body, func(statement *syntax.Node) bool {
			return assignedName(statement) == "" && (statement.Kind != syntax.ExprStmt || statement.Kids[0].Kind != syntax.Tuple)
		})
}
