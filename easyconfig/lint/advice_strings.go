package lint

import (
	"iter"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

func stringAdvice() []Rule {
	return append(together(needsValues, checkStrings, Rule{
		ID: "bad-template", Severity: Warning, Scope: ScopeTree, Site: true,
		Finds: "A template that does not exist, that lacks its `%` or its `s`, or that stands for the version of something " +
			"that is no dependency. It looks where `unresolved-template` does not, as in commands.",
		Why:  "EasyBuild stops when it comes to use the value, or hands the text to the shell as it is.",
		Bad:  Example{Text: "postinstallcmds = ['cp -r %(startdir)s/examples %(installdir)/share']\n"},
		Good: Example{Text: "postinstallcmds = ['cp -r %(start_dir)s/examples %(installdir)s/share']\n"},
	}, Rule{
		ID: "missing-f-prefix", Severity: Warning, Scope: ScopeTree, Site: true,
		Finds: "A value that still holds `{NAME}`, where NAME is a constant or a variable of the file.",
		Why:   "Each of several adjacent strings needs its own `f`. Without it the braces reach the build.",
		Bad:   Example{Text: "postinstallcmds = ['rm lib/libdemo.{SHLIB_EXT}']\n"},
		Good:  Example{Text: "postinstallcmds = [f'rm lib/libdemo.{SHLIB_EXT}']\n"},
	}), Rule{
		ID: "missing-comma", Severity: Warning, Scope: ScopeTree, Site: true, needs: needsSyntax, check: checkCommas,
		Finds: "Two strings in a list or a tuple with no comma between them, and no blank or sign at the seam. " +
			"Parentheses around them show that they are meant to be one, unless an option is glued to a word.",
		Why:  "Python joins them, so two options, files or commands become one.",
		Bad:  Example{Text: "sanity_check_commands = [\n    'demo --help'\n    'demo --version',\n]\n"},
		Good: Example{Text: "sanity_check_commands = [\n    'demo --help',\n    'demo --version',\n]\n"},
	})
}

// ownTemplates are filled in by easyblocks, in the parameters that they read without resolving them first.
const ownTemplates = "python ext_name ext_version src source target excluded_tests"

func checkStrings(p *pass) {
	reported := map[text.Span]bool{}
	for _, f := range p.findings {
		reported[f.span] = reported[f.span] || f.Rule == "unresolved-template"
	}
	for name, param := range p.file.Params() {
		inPart := name == "exts_list" || name == "components" || name == "exts_default_options"
		for s := range param.Strings() {
			p.checkString(s, inPart, reported)
		}
	}
}

func (p *pass) checkString(s easyconfig.Value, inPart bool, reported map[text.Span]bool) {
	report := func(rule, part, advice string) {
		if advice == "" {
			return
		}
		if span := p.spanWithin(s, part); !reported[span] {
			reported[span] = true
			p.reportAs(rule, span, "%.60s %s", part, advice)
		}
	}
	for word := range enclosedWords(s.Text(), '(', ')') {
		part, advice := p.templateFault(s.Text(), word, inPart)
		report("bad-template", part, advice)
	}
	for word := range enclosedWords(s.Text(), '{', '}') {
		if inner := word.Of(s.Text()); !strings.HasSuffix(s.Text()[:word.Start], "${") && p.isPythonName(inner) {
			report("missing-f-prefix", "{"+inner+"}", "is not filled in; put f before its string")
		}
	}
}

// enclosedWords yields each word that stands alone between two brackets.
func enclosedWords(s string, opening, closing byte) iter.Seq[text.Span] {
	return func(yield func(text.Span) bool) {
		for from := 0; ; {
			at := strings.IndexByte(s[from:], opening)
			if at < 0 {
				return
			}
			start := from + at + 1
			from = start + wordLength(s[start:])
			if from > start && from < len(s) && s[from] == closing && !yield(text.Span{Start: start, End: from}) {
				return
			}
		}
	}
}

func (p *pass) isPythonName(name string) bool {
	_, isConstant := p.facts().Constant(name)
	return isConstant || p.file.Param(name).Exists()
}

// templateFault judges a word in parentheses. The advice is "" if nothing is wrong with it.
func (p *pass) templateFault(s string, word text.Span, inPart bool) (part, advice string) {
	name, before := word.Of(s), s[:word.Start-1]
	signs, closed := len(before)-len(strings.TrimRight(before, "%")), strings.HasPrefix(s[word.End:], ")s")
	if signs%2 == 1 && closed && !mayLackValue(s[word.Start-2:word.End+2], true) {
		return "", ""
	}
	known := slices.Contains(p.facts().TemplateNames(), p.facts().CanonicalTemplate(name))
	switch written := "%(" + name + ")s"; {
	case signs == 0 && closed && known && wordLength(s[word.End+2:]) == 0:
		return "(" + name + ")s", "lacks the % of a template; write " + written
	case signs%2 == 0:
	case !closed && known:
		return "%(" + name + ")", "lacks the s that ends a template; write " + written
	case !closed, listed(ownTemplates, name), p.comesFromToolchain(name), p.comesFromEasyblock(name), !known && p.file.Easyblock() == nil:
	default:
		_, hasValue := p.file.Templates().Lookup(name)
		if why, breaksBuild := p.templateAdvice(name); !hasValue && breaksBuild && (!inPart || !strings.HasPrefix(name, "version")) {
			return written, "has no value" + why
		}
	}
	return "", ""
}

func checkCommas(p *pass) {
	tokens, last := p.module.Tokens, -1
	for i, token := range tokens {
		switch token.Kind {
		case syntax.TokString:
			if last >= 0 && p.canAffordMore() {
				p.checkSeam(tokens[last], token)
			}
			last = i
		case syntax.TokComment, syntax.TokNL:
		default:
			last = -1
		}
	}
}

// checkSeam looks at two adjacent literals.
func (p *pass) checkSeam(first, second syntax.Token) {
	left, right := syntax.LiteralOf(p.src, first).Body.Of(p.src), syntax.LiteralOf(p.src, second).Body.Of(p.src)
	if left == "" || right == "" || strings.HasSuffix(left, `\n`) || !isWordByte(left[len(left)-1]) && !strings.ContainsAny(left[len(left)-1:], `)}"'*`) {
		return
	}
	isOption := len(right) > 1 && right[0] == '-' && (right[1] == '-' || right[1] == 'D')
	if !isOption && (!isWordByte(right[0]) && !strings.ContainsAny(right[:1], "%$-") && !strings.HasPrefix(right, "./") || !p.isListItem(second.Span()) || strings.Contains(left, "://")) {
		return
	}
	words := strings.Fields(left)
	p.report(text.Span{Start: int(first.End) - 1, End: int(first.End)}, "%.40q and %.40q are joined into one word; put a comma or a blank between them",
		words[len(words)-1], strings.Fields(right)[0])
}

// isListItem reports whether the nearest brackets around a place are those of a list, a tuple or a set.
func (p *pass) isListItem(span text.Span) bool {
	for _, node := range slices.Backward(p.module.Path(span)) {
		switch node.Kind {
		case syntax.List, syntax.Tuple, syntax.Set:
			return true
		case syntax.Paren, syntax.Call, syntax.Dict:
			return false
		}
	}
	return false
}
