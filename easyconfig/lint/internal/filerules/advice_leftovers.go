package filerules

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// LeftoverAdvice is about lines that do nothing.
func LeftoverAdvice() []lint.Rule {
	return []lint.Rule{{
		ID: "default-restated", Severity: lint.Warning, Scope: lint.ScopeTree, Needs: lint.NeedsValues, Check: checkDefaultRestated,
		Finds: "A parameter set to the default that it has with this easyblock.",
		Why:   "Readers take it for a choice, and it stays behind when the default moves on.",
		Fix:   "Removes the line.", OnRequest: true,
		Bad:  lint.Example{Text: "easyblock = 'CMakeMake'\nseparate_build_dir = True\n"},
		Good: lint.Example{Text: "easyblock = 'CMakeMake'\n"},
	}, {
		ID: "unused-local", Severity: lint.Warning, Scope: lint.ScopeTree, Site: true, Needs: lint.NeedsValues, Check: checkUnusedLocal,
		Finds: "A `local_` or `_` variable that is never read.",
		Why:   "It is left over, or a place that should use it has the value spelled out.",
		Fix:   "Removes its assignments. Look first whether it was meant to be used.", OnRequest: true,
		Bad:  lint.Example{Text: "local_commit = '4f2a9c1'\nsources = [SOURCE_TAR_GZ]\n"},
		Good: lint.Example{Text: "local_commit = '4f2a9c1'\nsources = [local_commit + '.tar.gz']\n"},
	}, {
		ID: "commented-out-code", Severity: lint.Warning, Scope: lint.ScopeTree, Needs: lint.NeedsValues, Check: checkCommentedCode,
		Finds: "A comment line that is a dependency tuple or an assignment. A block of comments that also has " +
			"prose is exempt, as it explains an option or an omission.",
		Why:  "Nobody can tell whether it is an option, a reminder or a leftover, and updates pass it by.",
		Bad:  lint.Example{Text: "dependencies = [\n    # ('zlib', '1.3.1'),\n]\n"},
		Good: lint.Example{Text: "dependencies = [\n    # optional, for compressed input:\n    # ('zlib', '1.3.1'),\n]\n"},
	}}
}

func checkDefaultRestated(p *lint.Pass) {
	easyblock := p.File.Easyblock()
	if easyblock == nil {
		return
	}
	for name, value := range p.File.Params() {
		usual := p.Facts().CanonicalParameter(name)
		if !value.IsLiteral() || value.Site() != value.Span() || !isDefault(p, usual, value) || slices.Contains(easyblock.Mandatory(), usual) {
			continue
		}
		// Any other mention reads it or sets it differently, and one in a branch marks a case.
		mentions, _ := inspect.Mentions(p, name)
		if key := inspect.ParamSpan(p, usual); len(mentions) == 1 && inspect.Module(p).Path(key)[0].Kind == syntax.Assign {
			f := p.Report(key, "%s = %s is the default of %s; remove it", name, value, easyblock.Name)
			p.Offer(f, "remove "+name, func() ([]text.Edit, error) { return p.File.RemoveParam(usual) }).Changing(name)
		}
	}
}

// isDefault leaves out the parameters that must be set, and those whose restated default is an error.
func isDefault(p *lint.Pass, name string, value easyconfig.Value) bool {
	switch name {
	case "name", "version", "homepage", "description", "toolchain", "easyblock", "moduleclass",
		"use_pip", "sanity_pip_check", "download_dep_fail", "source_urls":
		return false
	}
	python, ok := p.File.Easyblock().Parameter(name)
	if !ok {
		python, _ = p.Facts().Parameter(name)
	}
	// Most defaults are empty, and need no evaluating to differ from a value that is not.
	if value.Truth() && (len(python) <= len("[]") && value.Kind() != easyconfig.Int || python == "None" || python == "False") {
		return false
	}
	return value.Equal(inspect.DefaultOf(p, name))
}

func checkUnusedLocal(p *lint.Pass) {
	if !text.Contains(p.Source, "local_") && !text.Contains(p.Source, "\n_") {
		return
	}
	isLocal := func(name string) bool { return len(name) > 1 && easyconfig.IsLocal(name) }
	var assigned []*syntax.Node
	read := map[string]bool{}
	var visit func(*syntax.Node) bool
	visit = func(node *syntax.Node) bool {
		if isLocal(inspect.AssignedName(node)) {
			assigned = append(assigned, node.Kids[0])
			syntax.Walk(node.Kids[1:], visit)
			return false
		}
		if node.Kind == syntax.Name && isLocal(node.Text) {
			read[node.Text] = true
		}
		return true
	}
	syntax.Walk(inspect.Module(p).Body, visit)
	for _, target := range assigned {
		if name := target.Text; !read[name] {
			read[name] = true // once is enough
			f := p.Report(target.Span, "%s is never read; use it or remove it", name)
			p.Offer(f, "remove "+name, func() ([]text.Edit, error) { return p.File.RemoveParam(name) }).Changing(name)
		}
	}
}

func checkCommentedCode(p *lint.Pass) {
	tokens := inspect.Module(p).Tokens
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Kind != syntax.TokComment || !inspect.StartsItsLine(tokens, i) {
			continue
		}
		first := i
		for i+2 < len(tokens) && tokens[i+2].Kind == syntax.TokComment { // past the line end
			i += 2
		}
		if isCode(p, tokens[first:i+1]) {
			p.Report(tokens[first].Span(), "this code is commented out; remove it, or say in the comment when to use it")
		}
	}
}

// isCode reports whether a block of comment lines holds nothing but dependency tuples or assignments.
func isCode(p *lint.Pass, block []syntax.Token) bool {
	uncommented := func(token syntax.Token) string { return strings.TrimLeft(token.Text(p.Source), "# \t") }
	start := uncommented(block[0])
	isTuple := strings.HasPrefix(start, "('") || strings.HasPrefix(start, `("`)
	name, _, assigns := strings.Cut(start, "=")
	name = strings.TrimRight(name, " +")
	if !isTuple && (!assigns || !strings.HasPrefix(name, "local_") && !inspect.IsParameter(p, name, p.File.Easyblock())) {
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
			return inspect.AssignedName(statement) == "" && (statement.Kind != syntax.ExprStmt || statement.Kids[0].Kind != syntax.Tuple)
		})
}
