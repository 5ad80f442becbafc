package filerules

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// PathAdvice is about the installed files that an easyconfig names.
func PathAdvice() []lint.Rule {
	paths := func(file string) string { return "sanity_check_paths = {'files': [" + file + "], 'dirs': []}\n" }
	const python = "dependencies = [('Python', '3.12.3')]\n"
	return []lint.Rule{{
		ID: "hardcoded-so", Severity: lint.Warning, Scope: lint.ScopeTree, Needs: lint.NeedsValues, Check: checkHardcodedSo,
		Finds: "A string in `sanity_check_paths` that ends in `.so`.",
		Why:   "Shared libraries have other endings on other systems.",
		Fix:   "Uses `SHLIB_EXT` if the line has room for it, which gives the same value.",
		Bad:   lint.Example{Text: paths("'lib/libdemo.so'")},
		Good:  lint.Example{Text: paths("'lib/libdemo.%s' % SHLIB_EXT")},
	}, {
		ID: "hardcoded-python-version", Severity: lint.Warning, Scope: lint.ScopeTree, Site: true, Needs: lint.NeedsValues, Check: checkHardcodedPython,
		Finds: "A path with `lib/python3.N` although Python is a dependency.",
		Why:   "The path is wrong as soon as the file moves to another Python.",
		Fix:   "Writes `%(pyshortver)s` if that resolves to the same text.", OnRequest: true,
		Bad:  lint.Example{Text: python + paths("'lib/python3.12/site-packages/demo.py'")},
		Good: lint.Example{Text: python + paths("'lib/python%(pyshortver)s/site-packages/demo.py'")},
	}, {
		ID: "no-sanity-command", Severity: lint.Hint, Scope: lint.ScopeTree, Needs: lint.NeedsValues, Check: checkSanityCommand,
		Finds: "A generic easyblock, a file below `bin/` in `sanity_check_paths`, and no `sanity_check_commands`.",
		Why:   "That a program exists does not show that it starts.",
		Bad:   lint.Example{Text: paths("'bin/demo'")},
		Good:  lint.Example{Text: paths("'bin/demo'") + "sanity_check_commands = ['demo --version']\n"},
	}}
}

func checkHardcodedSo(p *lint.Pass) {
	paths := p.File.Param("sanity_check_paths").Span()
	if !strings.Contains(paths.Of(p.Source), ".so") {
		return
	}
	likesFields := strings.Contains(p.Source, "{SHLIB_EXT}")
	for _, token := range inspect.Module(p).Tokens[inspect.Module(p).TokenAt(paths.Start):inspect.Module(p).TokenAt(paths.End)] {
		if token.Kind != syntax.TokString {
			continue
		}
		body := syntax.LiteralOf(p.Source, token).Body
		// Python's extension modules end in .so on every system.
		if name := body.Of(p.Source); !strings.HasSuffix(name, ".so") || strings.Contains(name, ".cpython-") {
			continue
		}
		f := p.Report(token.Span(), "%s spells out .so; use SHLIB_EXT", body.Of(p.Source))
		p.Offer(f, "use SHLIB_EXT", func() ([]text.Edit, error) { return shlibEdits(p, token, body, likesFields), nil })
	}
}

// shlibEdits puts SHLIB_EXT in place of the "so" that ends a literal.
func shlibEdits(p *lint.Pass, token syntax.Token, body text.Span, likesFields bool) []text.Edit {
	const limit, growth = 120, len(" % SHLIB_EXT")
	line := p.Source[text.LineStart(p.Source, body.End):text.LineEnd(p.Source, body.End)]
	if len(line)+growth*strings.Count(line, ".so") > limit {
		return nil
	}
	ending := text.Span{Start: body.End - len("so"), End: body.End}
	switch prefix := strings.ToLower(strings.Trim(p.Source[token.Start:body.Start], `'"`)); {
	case strings.Contains(prefix, "f"):
		return []text.Edit{{Span: ending, New: "{SHLIB_EXT}"}}
	case !likesFields && !strings.Contains(body.Of(p.Source), "%"):
		return []text.Edit{{Span: ending, New: "%s"}, {Span: text.At(int(token.End)), New: " % SHLIB_EXT"}}
	case prefix == "" && !strings.ContainsAny(body.Of(p.Source), "{}"):
		return []text.Edit{{Span: text.At(int(token.Start)), New: "f"}, {Span: ending, New: "{SHLIB_EXT}"}}
	}
	return nil
}

func checkHardcodedPython(p *lint.Pass) {
	if _, ok := p.File.Dependency(facts.Python); !ok {
		return
	}
	const folder = "lib/python"
	for at := range inspect.InStringLiterals(p, folder+"3.") {
		start := at + len(folder)
		span := text.Span{Start: start, End: len(p.Source) - len(strings.TrimLeft(p.Source[start+len("3."):], "0123456789"))}
		param := inspect.AssignedAt(p, at)
		if span.Of(p.Source) == "3." || param == "description" || strings.HasSuffix(p.Source[:at], "/usr/") {
			continue
		}
		short, _ := p.File.Templates().Lookup("pyshortver")
		if span.Of(p.Source) != short {
			p.Report(span, "this path is for Python %s, but the dependency is %s; write python%%(pyshortver)s", span.Of(p.Source), short)
			continue
		}
		p.Report(span, "the Python version %s is spelled out; write python%%(pyshortver)s", short).
			WithFix("write %(pyshortver)s", text.Edit{Span: span, New: "%(pyshortver)s"}).Changing(param)
	}
}

func checkSanityCommand(p *lint.Pass) {
	if easyblock := p.File.Easyblock(); easyblock == nil || !easyblock.Generic || p.File.Param("sanity_check_commands").Truth() {
		return
	}
	file := inspect.FirstString(p.File.Param("sanity_check_paths").Get("files"), func(s string) bool { return strings.HasPrefix(s, "bin/") })
	if file.Exists() {
		p.Report(inspect.ParamSpan(p, "sanity_check_paths"),
			"nothing runs %s; add sanity_check_commands, such as a call with --help", p.File.Resolve(strings.TrimPrefix(file.Text(), "bin/")))
	}
}
