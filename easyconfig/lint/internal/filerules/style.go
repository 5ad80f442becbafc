package filerules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/style"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// StyleRules are the rules of pycodestyle and flake8.
func StyleRules() []lint.Rule {
	rules := slices.Concat(whitespaceRules(), layoutRules(), statementRules())
	for i := range rules {
		rules[i].Severity, rules[i].Scope, rules[i].Site = lint.Error, lint.ScopeTree, true
		rules[i].Style = true
	}
	return lint.Together(lint.NeedsLayout, checkStyle, rules...)
}

func checkStyle(p *lint.Pass) {
	for _, fault := range style.Check(inspect.Module(p)) {
		if p.Site && isInMarkedComment(p.Source, fault.Span.Start) {
			if fault.Edits = nil; styleRuleOf(fault.Code) == "comment-style" {
				continue
			}
		}
		finding := p.ReportAs(styleRuleOf(fault.Code), fault.Span, "%s (%s)", fault.Message, fault.Code)
		if finding.WithFix(fault.Remedy, fault.Edits...); fault.Prose != "" {
			finding.Changing(fault.Prose)
		}
		if p.Site { // no build stops for it, and a site's repository has no CI of upstream's
			finding.Severity = lint.Warning
		}
	}
}

// commentMarker matches a line that a site's own tools read, such as one that begins with #DOC or #SBATCH.
var commentMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[ \t]*#[A-Z][A-Z0-9_]+\b`) })

// isInMarkedComment also takes a comment with such a marker behind code, if the offset is its start.
func isInMarkedComment(src string, offset int) bool {
	const longest = 1000 // keeps many faults in one long line cheap
	from := max(0, offset-longest)
	starts := func(at int) bool { return commentMarker().MatchString(src[at:min(at+longest, len(src))]) }
	return starts(from+text.LineStart(src[from:], offset-from)) || starts(offset)
}

// styleRuleOf names the rule that a code of pycodestyle or flake8 falls under.
func styleRuleOf(code string) string {
	// The first beginning that fits counts.
	for _, group := range [...]struct{ beginning, rule string }{
		{"E501", "line-length"},
		{"W291", "trailing-whitespace"}, {"W299", "trailing-whitespace"},
		{"W293", "blank-line-whitespace"},
		{"W292", "end-of-file"}, {"W391", "end-of-file"},
		{"W191", "tabs"}, {"E101", "tabs"},
		{"E11", "indent"}, {"E1", "continuation-indent"},
		{"E26", "comment-style"}, {"E2", "spacing"},
		{"E3", "blank-lines"},
		{"E", "statement-style"},
		{"W605", "invalid-escape"},
		{"F60", "duplicate-key"},
		{"C4", "comprehension"},
	} {
		if strings.HasPrefix(code, group.beginning) {
			return group.rule
		}
	}
	return "pyflakes"
}

// endingWith is a whole easyconfig whose last line is followed by ending.
func endingWith(ending string) lint.Example {
	return lint.Example{Whole: true, Text: `easyblock = 'Bundle'

name = 'Demo'
version = '1.0'

homepage = 'https://example.org'
description = "A demo."

toolchain = SYSTEM

moduleclass = 'tools'` + ending}
}

func whitespaceRules() []lint.Rule {
	const inProse = "Inside a string they go only from `description`, `examples` and `citing`, where they mean nothing."
	return []lint.Rule{{
		ID: "trailing-whitespace",
		Finds: "Blanks at the end of a line (W291, W299). Comments and strings count. `# noqa` helps only on a " +
			"comment line, in `description`, `examples` and `citing`, and after a string of several lines.",
		Why:  "They cannot be seen, and show up in later diffs. EasyBuild's own check spares some, but flake8 in upstream's CI does not.",
		Fix:  "Removes them. " + inProse,
		Bad:  lint.Example{Text: "configopts = '--enable-shared'  \n"},
		Good: lint.Example{Text: "configopts = '--enable-shared'\n"},
	}, {
		ID:    "blank-line-whitespace",
		Finds: "A line that holds nothing but blanks (W293). Lines inside strings count.",
		Why:   "It looks empty but is not, and upstream's CI rejects it.",
		Fix:   "Empties the line. " + inProse,
		Bad:   lint.Example{Text: "description = \"\"\"A demo.\n    \nIt does little.\"\"\"\n"},
		Good:  lint.Example{Text: "description = \"\"\"A demo.\n\nIt does little.\"\"\"\n"},
	}, {
		ID:    "end-of-file",
		Finds: "A last line without a line end (W292), or an empty last line (W391).",
		Why:   "Whoever adds a line later has to change this one too, and upstream's CI rejects it.",
		Fix:   "Ends the file with exactly one line end, of the kind that it uses.",
		Bad:   endingWith("\n\n"),
		Good:  endingWith("\n"),
	}, {
		ID:    "tabs",
		Finds: "A tab in the indentation (W191), or tabs mixed with blanks (E101). Lines inside strings count.",
		Why:   "Editors disagree on the width of a tab. In a string that needs one, such as a Makefile, write `\\t`.",
		Fix:   "Indents with blanks, except inside strings.",
		Bad:   lint.Example{Text: "sanity_check_commands = [\n\t'demo --help',\n]\n"},
		Good:  lint.Example{Text: "sanity_check_commands = [\n    'demo --help',\n]\n"},
	}}
}

func layoutRules() []lint.Rule {
	entry := "{'Demo-1.0_fix-the-build-with-newer-compilers.patch':%'" + strings.Repeat("5e", 32) + "'},"
	checksums := func(gap string) lint.Example {
		return lint.Example{Text: "checksums = [\n    " + strings.Replace(entry, "%", gap, 1) + "\n]\n"}
	}
	return []lint.Rule{{
		ID: "line-length",
		Finds: "A line of more than 120 characters (E501). A line that is one long word, such as a URL, passes " +
			"in a comment or inside a string of several lines; so does a line with `# noqa`.",
		Why: "Reviewers read easyconfigs side by side, and upstream's CI rejects longer lines.",
		Fix: "Wraps a list, dict, tuple or call, or moves a comment to the line above, if all lines then fit. " +
			"Strings and comments are never cut.",
		Bad:  checksums(" "),
		Good: checksums("\n     "),
	}, {
		ID:    "indent",
		Finds: "A statement or a comment that is not indented by 4 blanks for each block around it (E111 to E117).",
		Why:   "Indentation is what shows a reader where a block ends.",
		Fix:   "Re-indents the whole block. Every statement stays in the block that it was in.",
		Bad:   lint.Example{Text: "if ARCH == 'x86_64':\n  configopts = '--enable-avx'\n"},
		Good:  lint.Example{Text: "if ARCH == 'x86_64':\n    configopts = '--enable-avx'\n"},
	}, {
		ID: "continuation-indent",
		Finds: "A badly indented line inside brackets or after a backslash (E121 to E129, E131). Items either hang by 4 " +
			"blanks, with the closing bracket under the start of the opening line, or line up with a first item on that " +
			"line, and the closing bracket with them. `# noqa` anywhere in the statement silences the rule.",
		Why:  "The indentation should show what belongs to which bracket. Upstream also checks the codes that pycodestyle skips by default.",
		Fix:  "Re-indents the statement's lines, each together with those that hang from it.",
		Bad:  lint.Example{Text: "sanity_check_paths = {\n  'files': ['bin/demo'],\n  'dirs': [],\n  }\n"},
		Good: lint.Example{Text: "sanity_check_paths = {\n    'files': ['bin/demo'],\n    'dirs': [],\n}\n"},
	}, {
		ID: "spacing",
		Finds: "Missing or surplus blanks around brackets, commas, colons, operators and keywords (E20x, E211, E22x, " +
			"E231, E25x, E27x). Several blanks after a comma or a colon are fine.",
		Why:  "Files that are spaced alike can be searched and compared, and upstream's CI rejects others.",
		Fix:  "Adds or removes the blanks.",
		Bad:  lint.Example{Text: "sanity_check_paths={ 'files':['bin/demo'],'dirs':[] }\n"},
		Good: lint.Example{Text: "sanity_check_paths = {'files': ['bin/demo'], 'dirs': []}\n"},
	}, {
		ID: "comment-style",
		Finds: "A comment that does not begin with `#` and a blank (E262, E265, E266), or follows code after fewer " +
			"than two blanks (E261). A line of nothing but `#` is fine. The site preset leaves " +
			"comments with a marker in capitals, such as `#DOC`, as they are.",
		Why:  "Upstream's CI rejects it, also where the comment is code that was switched off.",
		Fix:  "Mends the `#` and the blanks around it; the words stay.",
		Bad:  lint.Example{Text: "#needed by the bindings\nconfigopts = '--enable-shared' # not the default\n"},
		Good: lint.Example{Text: "# needed by the bindings\nconfigopts = '--enable-shared'  # not the default\n"},
	}, {
		ID: "blank-lines",
		Finds: "More than two empty lines in a row, or more than one inside a block (E303). Also the wrong number " +
			"around a function or a class (E301, E302, E304 to E306).",
		Why:  "One empty line is enough to set a group of parameters apart.",
		Fix:  "Removes the surplus lines.",
		Bad:  lint.Example{Text: "configopts = '--enable-shared'\n\n\n\nbuildopts = 'V=1'\n"},
		Good: lint.Example{Text: "configopts = '--enable-shared'\n\nbuildopts = 'V=1'\n"},
	}}
}

func statementRules() []lint.Rule {
	return []lint.Rule{{
		ID: "statement-style",
		Finds: "A statement in a form that pycodestyle rejects. These are a backslash inside brackets (E502), several " +
			"statements on a line or a final `;` (E701 to E704), late or combined imports (E401, E402), `== None`, " +
			"`== True` and `not x in y` (E711 to E714), and E721, E722, E731, E742 and E743.",
		Why:  "Each has a plainer form, and upstream's CI asks for that.",
		Fix:  "Removes a needless backslash or final semicolon.",
		Bad:  lint.Example{Text: "sanity_check_commands = [\n    'demo --help', \\\n    'demo --version',\n];\n"},
		Good: lint.Example{Text: "sanity_check_commands = [\n    'demo --help',\n    'demo --version',\n]\n"},
	}, {
		ID:    "invalid-escape",
		Finds: "A backslash in a string that begins no escape of Python (W605). It is usually meant for `sed` or the shell.",
		Why:   "Python keeps the backslash for now, but warns, and plans to refuse it.",
		Fix:   "Doubles the backslash, which gives the same string.",
		Bad:   lint.Example{Text: `prebuildopts = "sed -i 's/\.so/.a/' Makefile && "`},
		Good:  lint.Example{Text: `prebuildopts = r"sed -i 's/\.so/.a/' Makefile && "`},
	}, {
		ID:    "duplicate-key",
		Finds: "A dict that gives one key different values (F601, F602).",
		Why:   "Only the last value counts; the others are lost without a word.",
		Bad:   lint.Example{Text: "modextrapaths = {'PATH': 'scripts', 'PATH': 'tools'}\n"},
		Good:  lint.Example{Text: "modextrapaths = {'PATH': ['scripts', 'tools']}\n"},
	}, {
		ID: "pyflakes",
		Finds: "A likely slip that pyflakes knows. These are an f-string without fields (F541), a `%` or `.format` whose " +
			"values do not fit (F50x, F52x), an unused or overwritten import (F40x, F811), `is` with a literal (F632), " +
			"a tuple as a condition (F631, F634), and F622 and F901. Branches that never run count too.",
		Why:  "The code does not do what it seems to, or fails on the machine that takes the other branch.",
		Fix:  "Drops the `f` of an f-string without fields.",
		Bad:  lint.Example{Text: "configopts = f'--prefix=%(installdir)s'\n"},
		Good: lint.Example{Text: "configopts = '--prefix=%(installdir)s'\n"},
	}, {
		ID:    "comprehension",
		Finds: "A call or a comprehension that does needless work (C4xx), such as `dict()` or `list(x for x in y)`.",
		Why:   "A literal or a plain comprehension says the same, and upstream's settings for flake8 ask for it.",
		Bad:   lint.Example{Text: "modextravars = dict(DEMO_HOME='%(installdir)s')\n"},
		Good:  lint.Example{Text: "modextravars = {'DEMO_HOME': '%(installdir)s'}\n"},
	}}
}
