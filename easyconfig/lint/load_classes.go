package lint

import (
	"fmt"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
)

const laterNames = "A name that other files of the tree use is not reported. In a tree of a later EasyBuild, one that is no near miss is a warning."

func classRules() []Rule {
	return []Rule{{
		ID: "unknown-easyblock", Severity: Error, Scope: ScopeTree, Site: true,
		Finds: "An `easyblock` that names no known class, or none for software that has no easyblock of its own. " +
			"EasyBuild takes `easyblock` and `name` from the text of their lines, so neither can be computed. " + laterNames,
		Why: "EasyBuild cannot load the file. Make a site's own easyblock known with `ebsmith facts sync`, or under `[site.easyblocks]`; " +
			"until then, the rules that depend on the easyblock pass over the file.",
		Bad:   Example{Text: "easyblock = 'CmakeMake'\n"},
		Good:  Example{Text: "easyblock = 'CMakeMake'\n"},
		needs: needsValues, check: checkEasyblock,
	}, {
		ID: "unknown-toolchain", Severity: Error, Scope: ScopeTree, Site: true,
		Finds: "A toolchain name that EasyBuild does not know, the former `dummy` among them. " + laterNames,
		Why:   "EasyBuild cannot load the file. Declare a site's own toolchain under `[site.toolchains]` in `.ebsmith.toml`.",
		Fix:   "Replaces the `dummy` toolchain by `SYSTEM`, its successor.",
		Bad:   Example{Text: "toolchain = {'name': 'dummy', 'version': 'dummy'}\n"},
		Good:  Example{Text: "toolchain = SYSTEM\n"},
		needs: needsValues, check: checkToolchainName,
	}}
}

func checkEasyblock(p *pass) {
	written, span, named := textualParam(p.src, "easyblock")
	if !named {
		checkImpliedEasyblock(p)
		return
	}
	class := className(written)
	if _, known := p.facts().Easyblock(class); known {
		return
	}
	if written != p.namedEasyblock() {
		p.report(span, "EasyBuild takes the easyblock from the text of this line, and %q names none; write the class as one plain string", written)
		return
	}
	if !p.isInUse(usedName{p.rule.ID, class}) {
		p.unlessNew(p.report(span, "unknown easyblock %q%s", written, p.classAdvice("easyblocks", class, p.easyblockNames)), class, p.easyblockNames())
	}
}

// className drops the module path that may stand before an easyblock's name.
func className(easyblock string) string { return easyblock[strings.LastIndexByte(easyblock, '.')+1:] }

func checkImpliedEasyblock(p *pass) {
	name, span, named := textualParam(p.src, "name")
	class := p.facts().EasyblockFor(name)
	if _, known := p.facts().Easyblock(class); known || !named || p.isInUse(usedName{p.rule.ID, class}) {
		return
	}
	p.unlessLater(p.report(span, "no easyblock is set, and there is no class %s for %s; set one, such as easyblock = 'ConfigureMake', or %s",
		class, name, howToDeclare("easyblocks", class)))
}

// classAdvice ends the message about an unknown easyblock or toolchain, which a site may declare in table.
func (p *pass) classAdvice(table, name string, known func() []string) string {
	if suggestion := p.suggestion(name, "", known); suggestion != "" {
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

func checkToolchainName(p *pass) {
	toolchain := p.file.Param("toolchain")
	name := toolchain.Get("name")
	if _, known := p.facts().Toolchain(name.Text()); known || name.Kind() != easyconfig.String {
		return
	}
	if name.Text() == "dummy" {
		p.report(name.Site(), "the dummy toolchain is gone; write toolchain = SYSTEM").
			fix("write SYSTEM", ifPossible(p.file.Replace(toolchain, "SYSTEM"))...).changing("toolchain")
		return
	}
	if !p.isInUse(usedName{p.rule.ID, name.Text()}) {
		finding := p.report(name.Site(), "unknown toolchain %q%s", name.Text(), p.classAdvice("toolchains", name.Text(), p.facts().ToolchainNames))
		p.unlessNew(finding, name.Text(), p.facts().ToolchainNames())
	}
}
