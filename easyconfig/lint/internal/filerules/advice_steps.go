package filerules

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
)

// StepAdvice is about options that do not reach the step that they were written for.
func StepAdvice() []lint.Rule {
	return []lint.Rule{{
		ID: "options-never-read", Severity: lint.Warning, Scope: lint.ScopeTree, Site: true, Needs: lint.NeedsValues, Check: checkUnreadOptions,
		Finds: "Options for a step that a generic easyblock does not run, such as `prebuildopts` with `Tarball`. " +
			"A file with extensions or components is exempt, as those inherit them.",
		Why:  "EasyBuild takes them without a word, and nothing happens.",
		Bad:  lint.Example{Text: "easyblock = 'Tarball'\nprebuildopts = 'chmod +x bin/demo && '\n"},
		Good: lint.Example{Text: "easyblock = 'Tarball'\npostinstallcmds = ['chmod +x %(installdir)s/bin/demo']\n"},
	}, {
		ID: "options-as-list", Severity: lint.Warning, Scope: lint.ScopeTree, Site: true, Needs: lint.NeedsValues, Check: checkOptionsList,
		Finds: "`configopts` as a list in which each item is one `-D` option, and no two set the same variable. A choice between shared and static libraries is exempt.",
		Why:   "EasyBuild builds once for each item, so no build has all the options.",
		Bad:   lint.Example{Text: "configopts = ['-DWITH_MPI=ON', '-DWITH_DOCS=OFF']\n"},
		Good:  lint.Example{Text: "configopts = '-DWITH_MPI=ON -DWITH_DOCS=OFF'\n"},
	}}
}

func checkUnreadOptions(p *lint.Pass) {
	block := p.File.Easyblock()
	if p.File.Param("exts_list").Truth() || p.File.Param("components").Truth() {
		return
	}
	for _, unread := range block.Unread() {
		for name := range strings.FieldsSeq(unread.Options) {
			if !p.File.Param(name).Truth() || unread.IsLifted(func(param string) (isSet, isTrue bool) {
				return p.File.Param(param).Exists(), p.File.Param(param).Truth()
			}) {
				continue
			}
			if _, isRead := inspect.Mentions(p, name); !isRead || strings.Contains(p.Source, name+" +=") {
				condition := ""
				if unread.Unless != "" {
					condition = " without " + strings.Fields(unread.Unless)[0]
				}
				p.Report(inspect.ParamSpan(p, name), "%s never reads %s%s; move it to a step that runs, or remove it", block.Name, name, condition)
			}
		}
	}
}

func checkOptionsList(p *lint.Pass) {
	list, variables := p.File.Param("configopts"), map[string]bool{}
	if list.Len() < 2 {
		return
	}
	for _, item := range list.Items() {
		option := strings.TrimSpace(item.Text())
		variable, isDefinition := strings.CutPrefix(option, "-D")
		variable = variable[:inspect.WordLength(variable)]
		if !isDefinition || strings.Contains(option, " -") || variables[variable] {
			return
		}
		variables[variable] = true
	}
	for variable := range variables {
		if upper := strings.ToUpper(variable); !strings.Contains(upper, "SHARED") && !strings.Contains(upper, "STATIC") {
			p.Report(inspect.ParamSpan(p, "configopts"), "this list asks for %d builds with one option each; join the options into one string", list.Len())
			return
		}
	}
}
