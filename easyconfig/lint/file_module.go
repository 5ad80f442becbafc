package lint

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// moduleRules declares the rules about what goes into the module file.
func moduleRules() []Rule {
	return []Rule{
		{
			ID: "moduleclass", Severity: Error, Scope: ScopeTree, Site: true,
			Finds: "A `moduleclass` that is missing, is `base`, or is not a known class. The site preset reports only unknown ones.",
			Why:   "The class files the module where users look for it. EasyBuild does not load a file with an unknown one.",
			Bad:   Example{Text: "moduleclass = 'tool'\n"},
			Good:  Example{Text: "moduleclass = 'tools'\n"},
			needs: needsValues, check: checkModuleClass,
		},
		{
			ID: "cpath", Severity: Error, Scope: ScopeTree,
			Finds: "The key `CPATH` in `modextrapaths`.",
			Why:   "Sites choose which variables lead to headers, and `MODULE_LOAD_ENV_HEADERS` follows their choice.",
			Fix:   "Writes `MODULE_LOAD_ENV_HEADERS`, which stands for `CPATH` unless a site says otherwise.",
			Bad:   Example{Text: "modextrapaths = {'CPATH': 'include/demo'}\n"},
			Good:  Example{Text: "modextrapaths = {MODULE_LOAD_ENV_HEADERS: 'include/demo'}\n"},
			needs: needsValues, check: checkCPath,
		},
		{
			ID: "r-libs", Severity: Error, Scope: ScopeTree,
			Finds: "The key `R_LIBS` in `modextrapaths` or `modextravars`.",
			Why:   "R searches `R_LIBS` before the user's own library, so the module would hide what users install.",
			Fix:   "Writes `R_LIBS_SITE`, which R searches after it.",
			Bad:   Example{Text: "modextrapaths = {'R_LIBS': ''}\n"},
			Good:  Example{Text: "modextrapaths = {'R_LIBS_SITE': ''}\n"},
			needs: needsValues, check: checkRLibs,
		},
		{
			ID: "pythonpath-standard", Severity: Error, Scope: ScopeTree,
			Finds: "The folder `lib/pythonX.Y/site-packages` under `PYTHONPATH` in `modextrapaths`.",
			Why:   "EasyBuild adds that folder by itself, in the way that the site has chosen.",
			Fix:   "Removes the folder, unless the software brings its own `bin/python`, for which EasyBuild adds nothing.",
			Bad:   Example{Text: "modextrapaths = {'PYTHONPATH': ['lib/python3.12/site-packages', 'scripts']}\n"},
			Good:  Example{Text: "modextrapaths = {'PYTHONPATH': ['scripts']}\n"},
			needs: needsValues, check: checkPythonPath,
		},
	}
}

func checkModuleClass(p *pass) {
	class := p.file.Param("moduleclass")
	unset := !class.Exists() || class.Text() == "base"
	if !unset && slices.Contains(p.facts().ModuleClasses(), class.Text()) || p.site && (unset || !class.Truth()) {
		return
	}
	choices := slices.DeleteFunc(slices.Clone(p.facts().ModuleClasses()), func(name string) bool { return name == "base" })
	switch {
	case !class.Exists():
		end := len(strings.TrimRight(p.src, " \t\r\n"))
		p.report(text.Span{Start: text.LineStart(p.src, end), End: end}, "moduleclass is not set; end the file with one of %s", strings.Join(choices, ", "))
	case unset:
		p.report(class.Site(), "the moduleclass 'base' says nothing; choose from %s", strings.Join(choices, ", "))
	default:
		p.unlessNew(p.report(class.Site(), "unknown moduleclass %s%s", abridged(class), p.choiceAdvice(class.Text(), choices)), class.Text(), choices)
	}
}

func checkCPath(p *pass) {
	paths := p.file.Param("modextrapaths")
	if key, _ := paths.Entry("CPATH"); key.Exists() {
		finding := p.report(key.Site(), "CPATH is only one of the variables that a site may use for headers; write MODULE_LOAD_ENV_HEADERS")
		if !paths.Get("CPP_HEADERS").Exists() {
			finding.fix("write MODULE_LOAD_ENV_HEADERS", ifPossible(p.file.Replace(key, "MODULE_LOAD_ENV_HEADERS"))...).changing("modextrapaths")
		}
	}
}

func checkRLibs(p *pass) {
	for _, param := range [...]string{"modextrapaths", "modextravars"} {
		if key, _ := p.file.Param(param).Entry("R_LIBS"); key.Exists() {
			finding := p.report(key.Site(), "R_LIBS would hide the user's own R packages; write R_LIBS_SITE")
			if !p.file.Param(param).Get("R_LIBS_SITE").Exists() {
				finding.fix("write R_LIBS_SITE", ifPossible(p.file.Replace(key, p.file.Quote("R_LIBS_SITE")))...).changing(param)
			}
		}
	}
}

var standardSitePackages = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^lib/python\d\.\d+/site-packages$`)
})

func checkPythonPath(p *pass) {
	key, value := p.file.Param("modextrapaths").Entry("PYTHONPATH")
	if !key.Exists() {
		return
	}
	folders := []easyconfig.Value{value}
	if value.IsSequence() {
		folders = itemsOf(value)
	}
	for _, folder := range folders {
		if !standardSitePackages().MatchString(p.file.Resolve(folder.Text())) {
			continue
		}
		finding := p.report(folder.Site(), "EasyBuild adds %s to PYTHONPATH by itself; remove it", abridged(folder))
		if p.bringsPython() {
			continue
		}
		p.offer(finding, "remove the folder", func() ([]text.Edit, error) {
			if len(folders) == 1 {
				return p.removal("modextrapaths", key)
			}
			return p.file.Remove(folder)
		}).changing("modextrapaths")
	}
}

func (p *pass) bringsPython() bool {
	isPython := func(path string) bool { return path == "bin/python" || path == "bin/python3" }
	return slices.ContainsFunc([]string{"Conda", "EB_Anaconda", "EB_Python"}, p.file.Easyblock().Is) ||
		firstString(p.file.Param("sanity_check_paths"), isPython).Exists()
}
