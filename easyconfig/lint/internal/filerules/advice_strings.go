package filerules

import (
	"iter"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// StringAdvice is about slips in strings.
func StringAdvice() []lint.Rule {
	return append(lint.Together(lint.NeedsValues, checkStrings, lint.Rule{
		ID: "bad-template", Severity: lint.Warning, Harm: lint.Stops, Scope: lint.ScopeTree, Site: true,
		Finds: "A template that does not exist, that lacks its `%` or its `s`, or that stands for the version of something " +
			"that is no dependency. It looks where `unresolved-template` does not, as in commands.",
		Why:  "EasyBuild stops when it comes to use the value, or hands the text to the shell as it is.",
		Bad:  lint.Example{Text: "postinstallcmds = ['cp -r %(startdir)s/examples %(installdir)/share']\n"},
		Good: lint.Example{Text: "postinstallcmds = ['cp -r %(start_dir)s/examples %(installdir)s/share']\n"},
	}, lint.Rule{
		ID: "missing-f-prefix", Severity: lint.Warning, Harm: lint.MayStop, Scope: lint.ScopeTree, Site: true,
		Finds: "A value that still holds `{NAME}`, where NAME is a constant or a variable of the file.",
		Why:   "Each of several adjacent strings needs its own `f`. Without it the braces reach the build.",
		Bad:   lint.Example{Text: "postinstallcmds = ['rm lib/libdemo.{SHLIB_EXT}']\n"},
		Good:  lint.Example{Text: "postinstallcmds = [f'rm lib/libdemo.{SHLIB_EXT}']\n"},
	}), lint.Rule{
		ID: "missing-comma", Severity: lint.Warning, Scope: lint.ScopeTree, Site: true, Needs: lint.NeedsSyntax, Check: checkCommas,
		Finds: "Two strings in a list or a tuple with no comma between them, and no blank or sign at the seam. " +
			"Parentheses around them show that they are meant to be one, unless an option is glued to a word.",
		Why:  "Python joins them, so two options, files or commands become one.",
		Bad:  lint.Example{Text: "sanity_check_commands = [\n    'demo --help'\n    'demo --version',\n]\n"},
		Good: lint.Example{Text: "sanity_check_commands = [\n    'demo --help',\n    'demo --version',\n]\n"},
	})
}

// ownTemplates are filled in by easyblocks, in the parameters that they read without resolving them first.
const ownTemplates = "python ext_name ext_version src source target excluded_tests"

func checkStrings(p *lint.Pass) {
	reported := map[text.Span]bool{}
	for name, param := range p.File.Params() {
		inPart := name == "exts_list" || name == "components" || name == "exts_default_options"
		for s := range param.Strings() {
			checkString(p, s, inPart, reported)
		}
	}
}

func checkString(p *lint.Pass, s easyconfig.Value, inPart bool, reported map[text.Span]bool) {
	report := func(rule, part, advice string) {
		if advice == "" {
			return
		}
		if len(reported) == 0 {
			for _, f := range p.FindingsOf("unresolved-template") {
				reported[f.Span] = true
			}
		}
		if span := inspect.SpanWithin(p, s, part); !reported[span] {
			reported[span] = true
			// What is no whole template reaches the shell as text, which may do no harm.
			if finding := p.ReportAs(rule, span, "%.60s %s", part, advice); !strings.HasPrefix(part, "%(") || !strings.HasSuffix(part, ")s") {
				finding.Soften()
			}
		}
	}
	for word := range enclosedWords(s.Text(), '(', ')') {
		part, advice := templateFault(p, s.Text(), word, inPart)
		report("bad-template", part, advice)
	}
	for word := range enclosedWords(s.Text(), '{', '}') {
		if inner := word.Of(s.Text()); !strings.HasSuffix(s.Text()[:word.Start], "${") && isPythonName(p, inner) {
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
			from = start + inspect.WordLength(s[start:])
			if from > start && from < len(s) && s[from] == closing && !yield(text.Span{Start: start, End: from}) {
				return
			}
		}
	}
}

func isPythonName(p *lint.Pass, name string) bool {
	_, isConstant := p.Facts().Constant(name)
	return isConstant || p.File.Param(name).Exists()
}

// templateFault judges a word in parentheses. The advice is "" if nothing is wrong with it.
func templateFault(p *lint.Pass, s string, word text.Span, inPart bool) (part, advice string) {
	name, before := word.Of(s), s[:word.Start-1]
	signs, closed := len(before)-len(strings.TrimRight(before, "%")), strings.HasPrefix(s[word.End:], ")s")
	if signs%2 == 1 && closed && !mayLackValue(s[word.Start-2:word.End+2], true) {
		return "", ""
	}
	known := slices.Contains(p.Facts().TemplateNames(), p.Facts().CanonicalTemplate(name))
	switch written := "%(" + name + ")s"; {
	case signs == 0 && closed && known && inspect.WordLength(s[word.End+2:]) == 0:
		return "(" + name + ")s", "lacks the % of a template; write " + written
	case signs%2 == 0:
	case !closed && known:
		return "%(" + name + ")", "lacks the s that ends a template; write " + written
	case !closed, inspect.Listed(ownTemplates, name), comesFromToolchain(p, name), comesFromEasyblock(p, name), !known && p.File.Easyblock() == nil:
	default:
		_, hasValue := p.File.Templates().Lookup(name)
		if why, breaksBuild := templateAdvice(p, name); !hasValue && breaksBuild && (!inPart || !strings.HasPrefix(name, "version")) {
			return written, "has no value" + why
		}
	}
	return "", ""
}

func checkCommas(p *lint.Pass) {
	tokens, last := inspect.Module(p).Tokens, -1
	for i, token := range tokens {
		switch token.Kind {
		case syntax.TokString:
			if last >= 0 && p.CanAffordMore() {
				checkSeam(p, tokens[last], token)
			}
			last = i
		case syntax.TokComment, syntax.TokNL:
		default:
			last = -1
		}
	}
}

// checkSeam looks at two adjacent literals.
func checkSeam(p *lint.Pass, first, second syntax.Token) {
	left, right := syntax.LiteralOf(p.Source, first).Body.Of(p.Source), syntax.LiteralOf(p.Source, second).Body.Of(p.Source)
	if left == "" || right == "" || strings.HasSuffix(left, `\n`) || !inspect.IsWordByte(left[len(left)-1]) && !strings.ContainsAny(left[len(left)-1:], `)}"'*`) {
		return
	}
	isOption := len(right) > 1 && right[0] == '-' && (right[1] == '-' || right[1] == 'D')
	if !isOption && (!inspect.IsWordByte(right[0]) && !strings.ContainsAny(right[:1], "%$-") && !strings.HasPrefix(right, "./") || !isListItem(p, second.Span()) || strings.Contains(left, "://")) {
		return
	}
	words := strings.Fields(left)
	p.Report(text.Span{Start: int(first.End) - 1, End: int(first.End)}, "%.40q and %.40q are joined into one word; put a comma or a blank between them",
		words[len(words)-1], strings.Fields(right)[0])
}

// isListItem reports whether the nearest brackets around a place are those of a list, a tuple or a set.
func isListItem(p *lint.Pass, span text.Span) bool {
	for _, node := range slices.Backward(inspect.Module(p).Path(span)) {
		switch node.Kind {
		case syntax.List, syntax.Tuple, syntax.Set:
			return true
		case syntax.Paren, syntax.Call, syntax.Dict:
			return false
		}
	}
	return false
}
