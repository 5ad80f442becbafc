package lint

import (
	"regexp"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// rawTextRules declares the rules that upstream applies to the text, comments and strings included.
func rawTextRules() []Rule {
	return append(together(needsText, checkLineStarts,
		Rule{
			ID: "param-redefined", Severity: Error, Scope: ScopeTree,
			Finds: "A name followed by `=` at the very start of two lines. Local variables and lines inside strings count too.",
			Why:   "The second assignment silently discards the first.",
			Bad:   Example{Text: "configopts = '--with-png '\nconfigopts = '--with-jpeg'\n"},
			Good:  Example{Text: "configopts = '--with-png '\nconfigopts += '--with-jpeg'\n"},
		},
		Rule{
			ID: "multiple-blocks", Severity: Error, Scope: ScopeTree,
			Finds: "Two or more lines of the form `[word]`, which cut the file into several easyconfigs.",
			Why:   "A file's name can stand for only one of them. EasyBuild also cuts at such lines inside a string.",
			Bad:   Example{Text: "usage = \"\"\"Sections of the settings:\n[input]\n[output]\n\"\"\"\n"},
			Good:  Example{Text: "usage = \"\"\"Sections of the settings: [input] and [output]\"\"\"\n"},
		}),
		Rule{
			ID: "root-variable", Severity: Error, Scope: ScopeTree,
			Finds: "The text `$root`, anywhere in the file.",
			Why:   "Only module files in Tcl have that variable; in Lua it stays as it is.",
			Bad:   Example{Text: "modextravars = {'DEMO_DATA': '$root/share'}\n"},
			Good:  Example{Text: "modextravars = {'DEMO_DATA': '%(installdir)s/share'}\n"},
			needs: needsText, check: checkRootVariable,
		},
		Rule{
			ID: "old-url", Severity: Error, Scope: ScopeTree,
			Finds: "One of EasyBuild's former addresses under `hpcugent`, anywhere in the file.",
			Why:   "The project has moved to `easybuilders`.",
			Bad:   Example{Text: "# see https://github.com/hpcugent/easybuild\n"},
			Good:  Example{Text: "# see https://github.com/easybuilders/easybuild\n"},
			needs: needsText, check: checkOldURLs,
		},
	)
}

func checkRootVariable(p *pass) {
	for span := range occurrences(p.src, "$root") {
		p.report(span, "$root has no meaning in a Lua module file; write %%(installdir)s")
	}
}

func checkOldURLs(p *pass) {
	const account = "hpcugent"
	for span := range occurrences(p.src, account) {
		before, after := p.src[:span.Start], p.src[span.End:]
		if strings.HasSuffix(before, "github.com/") && strings.HasPrefix(after, "/easybuild") ||
			strings.HasPrefix(after, ".github.com/easybuild") || strings.HasPrefix(after, ".github.io/easybuild") {
			p.report(span, "EasyBuild has moved from %s; use its address under github.com/easybuilders", account)
		}
	}
}

func checkLineStarts(p *pass) {
	firstLine := borrowNames()
	defer returnNames(firstLine)
	var blocks []text.Span
	end, number := len(p.src)-len(strings.TrimPrefix(p.src, text.BOM)), 0
	for line := range strings.Lines(p.src[end:]) {
		start := end
		end, number = end+len(line), number+1
		name := line[:wordLength(line)]
		if name == "" {
			if marker := blockMarker(line); marker != "" {
				at := start + strings.IndexByte(line, '[')
				blocks = append(blocks, text.Span{Start: at, End: at + len(marker)})
			}
		} else if strings.HasPrefix(strings.TrimLeft(line[len(name):], " \t"), "=") {
			if first, seen := firstLine[name]; seen {
				p.reportAs("param-redefined", text.Span{Start: start, End: start + len(name)},
					"%s is already set on line %d; keep one of the two, or add to it with +=", name, first).standsFor(name)
			} else {
				firstLine[name] = number
			}
		}
	}
	if len(blocks) > 1 {
		p.reportAs("multiple-blocks", blocks[1], "%s and %s each start an easyconfig of their own; give each a file, or put more text on these lines",
			blocks[0].Of(p.src), blocks[1].Of(p.src))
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
