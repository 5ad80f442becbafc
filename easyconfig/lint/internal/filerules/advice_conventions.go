package filerules

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// OptionAdvice is about how options are put together.
func OptionAdvice() []lint.Rule {
	return []lint.Rule{{
		ID: "glued-options", Severity: lint.Warning, Scope: lint.ScopeTree, Site: true, Needs: lint.NeedsValues, Check: checkGluedOptions,
		Finds: "`xopts += '-...'` after a string that ends without a blank.",
		Why:   "The two options merge into one, and the second is lost.",
		Fix:   "Adds the blank. The build then gets an option that it never had, so test it.", OnRequest: true,
		Bad:  lint.Example{Text: "configopts = '--enable-shared'\nconfigopts += '--with-pic'\n"},
		Good: lint.Example{Text: "configopts = '--enable-shared '\nconfigopts += '--with-pic'\n"},
	}}
}

func checkGluedOptions(p *lint.Pass) {
	last := map[string]*syntax.Node{} // by parameter, the literal that ends it so far
	for _, statement := range inspect.Module(p).Body {
		name := inspect.AssignedName(statement)
		if statement.Kind == syntax.If || statement.Kind == syntax.For {
			clear(last) // it may have added anything
		}
		if !strings.HasSuffix(name, "opts") {
			continue
		}
		head, tail := outerLiteral(statement.Last(), true), last[name]
		if statement.Kind == syntax.AugAssign && head != nil && tail != nil && strings.HasPrefix(head.Text, "-") && endsInWord(tail.Text) {
			words := strings.Fields(tail.Text)
			f := p.Report(head.Span, "%q is glued to %q before it; put a blank between them", strings.Fields(head.Text)[0], words[len(words)-1])
			if token := inspect.Module(p).Tokens[inspect.Module(p).TokenAt(tail.Span.End)-1]; token.Kind == syntax.TokString {
				f.WithFix("add the blank", text.Edit{Span: text.At(syntax.LiteralOf(p.Source, token).Body.End), New: " "}).Changing(name)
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

// CmakeAdvice is about an option of CMake that has a parameter.
func CmakeAdvice() []lint.Rule {
	const cmake = "easyblock = 'CMakeMake'\n"
	return []lint.Rule{{
		ID: "cmake-shared-libs", Severity: lint.Warning, Scope: lint.ScopePR, Needs: lint.NeedsValues, Check: checkSharedLibs,
		Finds: "`-DBUILD_SHARED_LIBS` in the `configopts` of a single CMake build.",
		Why:   "With the parameter `build_shared_libs`, the easyblock knows which kind of library to expect.",
		Bad:   lint.Example{Text: cmake + "configopts = '-DBUILD_SHARED_LIBS=ON'\n"},
		Good:  lint.Example{Text: cmake + "build_shared_libs = True\n"},
	}}
}

func checkSharedLibs(p *lint.Pass) {
	options := p.File.Param("configopts")
	_, hasParameter := p.File.Easyblock().Parameter("build_shared_libs")
	for _, flag := range []string{"-DBUILD_SHARED_LIBS=", "-DBUILD_SHARED_LIBS:BOOL="} {
		if _, value, found := strings.Cut(options.Text(), flag); found && hasParameter && p.File.Easyblock().Is("CMakeMake") {
			value, _, _ = strings.Cut(strings.ToUpper(value), " ")
			wanted := map[bool]string{true: "True", false: "False"}[inspect.Listed("ON TRUE YES 1", strings.Trim(value, `'"`))]
			p.Report(inspect.SpanWithin(p, options, flag), "set build_shared_libs = %s in place of %s", wanted, strings.TrimSuffix(flag, "="))
		}
	}
}
