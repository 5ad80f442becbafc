package filerules

import (
	"fmt"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
)

const laterNames = "A name that other files of the tree use is not reported. In a tree of a later EasyBuild, one that is no near miss is a warning."

// ClassRules are about unknown easyblocks and toolchains.
func ClassRules() []lint.Rule {
	return []lint.Rule{{
		ID: "unknown-easyblock", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
		Finds: "An `easyblock` that names no known class, or none for software that has no easyblock of its own. " +
			"EasyBuild takes `easyblock` and `name` from the text of their lines, so neither can be computed. " + laterNames,
		Why: "EasyBuild cannot load the file. Make a site's own easyblock known with `ebsmith facts sync`, or under `[site.easyblocks]`; " +
			"until then, the rules that depend on the easyblock pass over the file.",
		Bad:   lint.Example{Text: "easyblock = 'CmakeMake'\n"},
		Good:  lint.Example{Text: "easyblock = 'CMakeMake'\n"},
		Needs: lint.NeedsEvaluation, Check: checkEasyblock,
	}, {
		ID: "unknown-toolchain", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
		Finds: "A toolchain name that EasyBuild does not know, the former `dummy` among them. " + laterNames,
		Why:   "EasyBuild cannot load the file. Declare a site's own toolchain under `[site.toolchains]` in `.ebsmith.toml`.",
		Fix:   "Replaces the `dummy` toolchain by `SYSTEM`, its successor.",
		Bad:   lint.Example{Text: "toolchain = {'name': 'dummy', 'version': 'dummy'}\n"},
		Good:  lint.Example{Text: "toolchain = SYSTEM\n"},
		Needs: lint.NeedsEvaluation, Check: checkToolchainName,
	}}
}

func checkEasyblock(p *lint.Pass) {
	written, span, named := lint.TextualParam(p.Source, "easyblock")
	if !named {
		checkImpliedEasyblock(p)
		return
	}
	class := className(written)
	if _, known := p.Facts().Easyblock(class); known {
		return
	}
	if written != inspect.NamedEasyblock(p) {
		p.Report(span, "EasyBuild takes the easyblock from the text of this line, and %q names none; write the class as one plain string", written)
		return
	}
	if !isInUse(p, usedName{easyblockName, class}) {
		inspect.UnlessNew(p, p.Report(span, "unknown easyblock %q%s", written, classAdvice(p, "easyblocks", class, p.Facts().EasyblockNames)), class, inspect.EasyblockNames(p))
	}
}

// className drops the module path that may stand before an easyblock's name.
func className(easyblock string) string { return easyblock[strings.LastIndexByte(easyblock, '.')+1:] }

func checkImpliedEasyblock(p *lint.Pass) {
	name, span, named := lint.TextualParam(p.Source, "name")
	class := p.Facts().EasyblockFor(name)
	if _, known := p.Facts().Easyblock(class); known || !named || isInUse(p, usedName{easyblockName, class}) {
		return
	}
	inspect.UnlessLater(p, p.Report(span, "no easyblock is set, and there is no class %s for %s; set one, such as easyblock = 'ConfigureMake', or %s",
		class, name, howToDeclare("easyblocks", class)))
}

// classAdvice ends the message about an unknown easyblock or toolchain, which a site may declare in table.
func classAdvice(p *lint.Pass, table, name string, known func() []string) string {
	if suggestion := inspect.Suggestion(p, name, "", known); suggestion != "" {
		return suggestion + " Otherwise, " + howToDeclare(table, name)
	}
	return "; " + howToDeclare(table, name)
}

func howToDeclare(table, name string) string {
	if name == "" || strings.ContainsAny(name, ".+ ") {
		name = fmt.Sprintf("%q", name)
	}
	return fmt.Sprintf("run `ebsmith facts sync`, or declare your site's own as [site.%s.%s] in .ebsmith.toml", table, name)
}

func checkToolchainName(p *lint.Pass) {
	toolchain := p.File.Param("toolchain")
	name := toolchain.Get("name")
	if _, known := p.Facts().Toolchain(name.Text()); known || name.Kind() != easyconfig.String {
		return
	}
	if name.Text() == "dummy" {
		p.Report(name.Site(), "the dummy toolchain is gone; write toolchain = SYSTEM").
			WithFix("write SYSTEM", inspect.IfPossible(p.File.Replace(toolchain, "SYSTEM"))...).Changing("toolchain")
		return
	}
	if !isInUse(p, usedName{toolchainName, name.Text()}) {
		finding := p.Report(name.Site(), "unknown toolchain %q%s", name.Text(), classAdvice(p, "toolchains", name.Text(), p.Facts().ToolchainNames))
		inspect.UnlessNew(p, finding, name.Text(), p.Facts().ToolchainNames())
	}
}
