package lint

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// pathAdvice is about the installed files that an easyconfig names.
func pathAdvice() []Rule {
	paths := func(file string) string { return "sanity_check_paths = {'files': [" + file + "], 'dirs': []}\n" }
	const python = "dependencies = [('Python', '3.12.3')]\n"
	return []Rule{{
		ID: "hardcoded-so", Severity: Warning, Scope: ScopeTree, needs: needsValues, check: checkHardcodedSo,
		Finds: "A string in `sanity_check_paths` that ends in `.so`.",
		Why:   "Shared libraries have other endings on other systems.",
		Fix:   "Uses `SHLIB_EXT` if the line has room for it, which gives the same value.",
		Bad:   Example{Text: paths("'lib/libdemo.so'")},
		Good:  Example{Text: paths("'lib/libdemo.%s' % SHLIB_EXT")},
	}, {
		ID: "hardcoded-python-version", Severity: Warning, Scope: ScopeTree, Site: true, needs: needsValues, check: checkHardcodedPython,
		Finds: "A path with `lib/python3.N` although Python is a dependency.",
		Why:   "The path is wrong as soon as the file moves to another Python.",
		Fix:   "Writes `%(pyshortver)s` if that resolves to the same text.", OnRequest: true,
		Bad:  Example{Text: python + paths("'lib/python3.12/site-packages/demo.py'")},
		Good: Example{Text: python + paths("'lib/python%(pyshortver)s/site-packages/demo.py'")},
	}, {
		ID: "no-sanity-command", Severity: Hint, Scope: ScopeTree, needs: needsValues, check: checkSanityCommand,
		Finds: "A generic easyblock, a file below `bin/` in `sanity_check_paths`, and no `sanity_check_commands`.",
		Why:   "That a program exists does not show that it starts.",
		Bad:   Example{Text: paths("'bin/demo'")},
		Good:  Example{Text: paths("'bin/demo'") + "sanity_check_commands = ['demo --version']\n"},
	}}
}

func checkHardcodedSo(p *pass) {
	paths := p.file.Param("sanity_check_paths").Span()
	if !strings.Contains(paths.Of(p.src), ".so") {
		return
	}
	likesFields := strings.Contains(p.src, "{SHLIB_EXT}")
	for _, token := range p.module.Tokens[p.module.TokenAt(paths.Start):p.module.TokenAt(paths.End)] {
		if token.Kind != syntax.TokString {
			continue
		}
		body := syntax.LiteralOf(p.src, token).Body
		// Python's extension modules end in .so on every system.
		if name := body.Of(p.src); !strings.HasSuffix(name, ".so") || strings.Contains(name, ".cpython-") {
			continue
		}
		f := p.report(token.Span(), "%s spells out .so; use SHLIB_EXT", body.Of(p.src))
		p.offer(f, "use SHLIB_EXT", func() ([]text.Edit, error) { return p.shlibEdits(token, body, likesFields), nil })
	}
}

// shlibEdits puts SHLIB_EXT in place of the "so" that ends a literal.
func (p *pass) shlibEdits(token syntax.Token, body text.Span, likesFields bool) []text.Edit {
	const limit, growth = 120, len(" % SHLIB_EXT")
	line := p.src[text.LineStart(p.src, body.End):text.LineEnd(p.src, body.End)]
	if len(line)+growth*strings.Count(line, ".so") > limit {
		return nil
	}
	ending := text.Span{Start: body.End - len("so"), End: body.End}
	switch prefix := strings.ToLower(strings.Trim(p.src[token.Start:body.Start], `'"`)); {
	case strings.Contains(prefix, "f"):
		return []text.Edit{{Span: ending, New: "{SHLIB_EXT}"}}
	case !likesFields && !strings.Contains(body.Of(p.src), "%"):
		return []text.Edit{{Span: ending, New: "%s"}, {Span: text.At(int(token.End)), New: " % SHLIB_EXT"}}
	case prefix == "" && !strings.ContainsAny(body.Of(p.src), "{}"):
		return []text.Edit{{Span: text.At(int(token.Start)), New: "f"}, {Span: ending, New: "{SHLIB_EXT}"}}
	}
	return nil
}

func checkHardcodedPython(p *pass) {
	if _, ok := p.file.Dependency("Python"); !ok {
		return
	}
	const folder = "lib/python"
	for at := range p.inStringLiterals(folder + "3.") {
		start := at + len(folder)
		span := text.Span{Start: start, End: len(p.src) - len(strings.TrimLeft(p.src[start+len("3."):], "0123456789"))}
		param := p.assignedAt(at)
		if span.Of(p.src) == "3." || param == "description" || strings.HasSuffix(p.src[:at], "/usr/") {
			continue
		}
		short, _ := p.file.Templates().Lookup("pyshortver")
		if span.Of(p.src) != short {
			p.report(span, "this path is for Python %s, but the dependency is %s; write python%%(pyshortver)s", span.Of(p.src), short)
			continue
		}
		p.report(span, "the Python version %s is spelled out; write python%%(pyshortver)s", short).
			fix("write %(pyshortver)s", text.Edit{Span: span, New: "%(pyshortver)s"}).changing(param)
	}
}

func checkSanityCommand(p *pass) {
	if easyblock := p.file.Easyblock(); easyblock == nil || !easyblock.Generic || p.file.Param("sanity_check_commands").Truth() {
		return
	}
	file := firstString(p.file.Param("sanity_check_paths").Get("files"), func(s string) bool { return strings.HasPrefix(s, "bin/") })
	if file.Exists() {
		p.report(p.paramSpan("sanity_check_paths"),
			"nothing runs %s; add sanity_check_commands, such as a call with --help", p.file.Resolve(strings.TrimPrefix(file.Text(), "bin/")))
	}
}
