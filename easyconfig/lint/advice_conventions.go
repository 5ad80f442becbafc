package lint

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// conventionAdvice is about how parameters are written.
func conventionAdvice() []Rule {
	others := map[string]string{
		"d/Demo/Demo-0.8.eb": "version = '0.8'\nmoduleclass = 'bio'\n",
		"d/Demo/Demo-0.9.eb": "version = '0.9'\nmoduleclass = 'bio'\n",
	}
	return []Rule{{
		ID: "glued-options", Severity: Warning, Scope: ScopeTree, Site: true, needs: needsValues, check: checkGluedOptions,
		Finds: "`xopts += '-...'` after a string that ends without a blank.",
		Why:   "The two options merge into one, and the second is lost.",
		Fix:   "Adds the blank. The build then gets an option that it never had, so test it.", OnRequest: true,
		Bad:  Example{Text: "configopts = '--enable-shared'\nconfigopts += '--with-pic'\n"},
		Good: Example{Text: "configopts = '--enable-shared '\nconfigopts += '--with-pic'\n"},
	}, {
		ID: "moduleclass-drift", Severity: Warning, Scope: ScopeTree, needs: needsTree, check: checkModuleclassDrift,
		Finds: "A `moduleclass` that differs from the one on which all other files of this software, two or more, agree.",
		Why:   "Sites that list modules by class would show the software in two places.",
		Bad:   Example{Text: "moduleclass = 'tools'\n", Files: others},
		Good:  Example{Text: "moduleclass = 'bio'\n", Files: others},
	}}
}

func checkGluedOptions(p *pass) {
	last := map[string]*syntax.Node{} // by parameter, the literal that ends it so far
	for _, statement := range p.module.Body {
		name := assignedName(statement)
		if statement.Kind == syntax.If || statement.Kind == syntax.For {
			clear(last) // it may have added anything
		}
		if !strings.HasSuffix(name, "opts") {
			continue
		}
		head, tail := outerLiteral(statement.Last(), true), last[name]
		if statement.Kind == syntax.AugAssign && head != nil && tail != nil && strings.HasPrefix(head.Text, "-") && endsInWord(tail.Text) {
			words := strings.Fields(tail.Text)
			f := p.report(head.Span, "%q is glued to %q before it; put a blank between them", strings.Fields(head.Text)[0], words[len(words)-1])
			if token := p.module.Tokens[p.module.TokenAt(tail.Span.End)-1]; token.Kind == syntax.TokString {
				f.fix("add the blank", text.Edit{Span: text.At(syntax.LiteralOf(p.src, token).Body.End), New: " "}).changing(name)
			}
		}
		last[name] = outerLiteral(statement.Last(), false)
	}
}

// endsInWord reports whether s ends with something other than a blank or a sign that a value follows.
func endsInWord(s string) bool {
	return s != "" && strings.TrimSpace(s[len(s)-1:]) != "" && !strings.ContainsAny(s[len(s)-1:], `,=:;(&|\`) &&
		strings.Count(s, `"`)%2 == 0 && strings.Count(s, "'")%2 == 0
}

// outerLiteral returns the literal text that begins or ends a string expression, or nil if that is computed.
func outerLiteral(node *syntax.Node, first bool) *syntax.Node {
	node = node.Unwrapped()
	switch {
	case node.Kind == syntax.String:
		return node
	case len(node.Kids) == 0:
	case node.Kind == syntax.Binary && node.Text == "%":
		if format := outerLiteral(node.Kids[0], first); format != nil && (first || !strings.HasSuffix(format.Text, "%s")) {
			return format
		}
	case node.Kind == syntax.FString, node.Kind == syntax.Binary && node.Text == "+":
		if first {
			return outerLiteral(node.Kids[0], first)
		}
		return outerLiteral(node.Last(), first)
	}
	return nil
}

func checkModuleclassDrift(p *pass) {
	own := p.file.Param("moduleclass")
	if theirs, others := p.family().otherClass(p.fileName(), own.Text()); others >= 2 && own.Exists() {
		p.report(own.Site(), "moduleclass is %s, but the %d other files of %s have '%s'; use theirs", own, others, p.file.Name(), theirs).
			standsFor(own.Text())
	}
}
