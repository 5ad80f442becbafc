package filerules

import (
	"regexp"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// RawTextRules declares the rules that upstream applies to the text, comments and strings included.
func RawTextRules() []lint.Rule {
	return append(lint.Together(lint.NeedsText, checkLineStarts,
		lint.Rule{
			ID: "param-redefined", Severity: lint.Error, Scope: lint.ScopeTree,
			Finds: "A name followed by `=` at the very start of two lines. Local variables and lines inside strings count too.",
			Why:   "The second assignment silently discards the first.",
			Bad:   lint.Example{Text: "configopts = '--with-png '\nconfigopts = '--with-jpeg'\n"},
			Good:  lint.Example{Text: "configopts = '--with-png '\nconfigopts += '--with-jpeg'\n"},
		},
		lint.Rule{
			ID: "multiple-blocks", Severity: lint.Error, Scope: lint.ScopeTree,
			Finds: "Two or more lines of the form `[word]`, which cut the file into several easyconfigs.",
			Why:   "A file's name can stand for only one of them. EasyBuild also cuts at such lines inside a string.",
			Bad:   lint.Example{Text: "usage = \"\"\"Sections of the settings:\n[input]\n[output]\n\"\"\"\n"},
			Good:  lint.Example{Text: "usage = \"\"\"Sections of the settings: [input] and [output]\"\"\"\n"},
		}),
		lint.Rule{
			ID: "root-variable", Severity: lint.Error, Scope: lint.ScopeTree,
			Finds: "The text `$root`, anywhere in the file.",
			Why:   "Only module files in Tcl have that variable; in Lua it stays as it is.",
			Bad:   lint.Example{Text: "modextravars = {'DEMO_DATA': '$root/share'}\n"},
			Good:  lint.Example{Text: "modextravars = {'DEMO_DATA': '%(installdir)s/share'}\n"},
			Needs: lint.NeedsText, Check: checkRootVariable,
		},
		lint.Rule{
			ID: "old-url", Severity: lint.Error, Scope: lint.ScopeTree,
			Finds: "One of EasyBuild's former addresses under `hpcugent`, anywhere in the file.",
			Why:   "The project has moved to `easybuilders`.",
			Bad:   lint.Example{Text: "# see https://github.com/hpcugent/easybuild\n"},
			Good:  lint.Example{Text: "# see https://github.com/easybuilders/easybuild\n"},
			Needs: lint.NeedsText, Check: checkOldURLs,
		},
	)
}

func checkRootVariable(p *lint.Pass) {
	for span := range inspect.Occurrences(p.Source, "$root") {
		p.Report(span, "$root has no meaning in a Lua module file; write %%(installdir)s")
	}
}

func checkOldURLs(p *lint.Pass) {
	const account = "hpcugent"
	for span := range inspect.Occurrences(p.Source, account) {
		before, after := p.Source[:span.Start], p.Source[span.End:]
		if strings.HasSuffix(before, "github.com/") && strings.HasPrefix(after, "/easybuild") ||
			strings.HasPrefix(after, ".github.com/easybuild") || strings.HasPrefix(after, ".github.io/easybuild") {
			p.Report(span, "EasyBuild has moved from %s; use its address under github.com/easybuilders", account)
		}
	}
}

func checkLineStarts(p *lint.Pass) {
	firstLine := borrowNames()
	defer returnNames(firstLine)
	var blocks []text.Span
	end, number := len(p.Source)-len(strings.TrimPrefix(p.Source, text.BOM)), 0
	for line := range strings.Lines(p.Source[end:]) {
		start := end
		end, number = end+len(line), number+1
		name := line[:inspect.WordLength(line)]
		if name == "" {
			if marker := blockMarker(line); marker != "" {
				at := start + strings.IndexByte(line, '[')
				blocks = append(blocks, text.Span{Start: at, End: at + len(marker)})
			}
		} else if strings.HasPrefix(strings.TrimLeft(line[len(name):], " \t"), "=") {
			if first, seen := firstLine[name]; seen {
				p.ReportAs("param-redefined", text.Span{Start: start, End: start + len(name)},
					"%s is already set on line %d; keep one of the two, or add to it with +=", name, first).StandsFor(name)
			} else {
				firstLine[name] = number
			}
		}
	}
	if len(blocks) > 1 {
		p.ReportAs("multiple-blocks", blocks[1], "%s and %s each start an easyconfig of their own; give each a file, or put more text on these lines",
			blocks[0].Of(p.Source), blocks[1].Of(p.Source))
	}
}

var bracketedWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[[\w.[:^ascii:]-]+\]$`) })

// blockMarker returns the text of a line that is only a word in square brackets.
func blockMarker(line string) string {
	if !strings.HasSuffix(strings.TrimRight(line, " \t\r\n"), "]") {
		return ""
	}
	return bracketedWord().FindString(strings.TrimSpace(line))
}
