package filerules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// ModuleRules declares the rules about what goes into the module file.
func ModuleRules() []lint.Rule {
	return []lint.Rule{
		{
			ID: "moduleclass", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
			Finds: "A `moduleclass` that is missing, is `base`, or is not a known class. The site preset reports only unknown ones.",
			Why:   "The class files the module where users look for it. EasyBuild does not load a file with an unknown one.",
			Bad:   lint.Example{Text: "moduleclass = 'tool'\n"},
			Good:  lint.Example{Text: "moduleclass = 'tools'\n"},
			Needs: lint.NeedsValues, Check: checkModuleClass,
		},
		{
			ID: "cpath", Severity: lint.Error, Scope: lint.ScopeTree,
			Finds: "The key `CPATH` in `modextrapaths`.",
			Why:   "Sites choose which variables lead to headers, and `MODULE_LOAD_ENV_HEADERS` follows their choice.",
			Fix:   "Writes `MODULE_LOAD_ENV_HEADERS`, which stands for `CPATH` unless a site says otherwise.",
			Bad:   lint.Example{Text: "modextrapaths = {'CPATH': 'include/demo'}\n"},
			Good:  lint.Example{Text: "modextrapaths = {MODULE_LOAD_ENV_HEADERS: 'include/demo'}\n"},
			Needs: lint.NeedsValues, Check: checkCPath,
		},
		{
			ID: "r-libs", Severity: lint.Error, Scope: lint.ScopeTree,
			Finds: "The key `R_LIBS` in `modextrapaths` or `modextravars`.",
			Why:   "R searches `R_LIBS` before the user's own library, so the module would hide what users install.",
			Fix:   "Writes `R_LIBS_SITE`, which R searches after it.",
			Bad:   lint.Example{Text: "modextrapaths = {'R_LIBS': ''}\n"},
			Good:  lint.Example{Text: "modextrapaths = {'R_LIBS_SITE': ''}\n"},
			Needs: lint.NeedsValues, Check: checkRLibs,
		},
		{
			ID: "pythonpath-standard", Severity: lint.Error, Scope: lint.ScopeTree,
			Finds: "The folder `lib/pythonX.Y/site-packages` under `PYTHONPATH` in `modextrapaths`.",
			Why:   "EasyBuild adds that folder by itself, in the way that the site has chosen.",
			Fix:   "Removes the folder, unless the software brings its own `bin/python`, for which EasyBuild adds nothing.",
			Bad:   lint.Example{Text: "modextrapaths = {'PYTHONPATH': ['lib/python3.12/site-packages', 'scripts']}\n"},
			Good:  lint.Example{Text: "modextrapaths = {'PYTHONPATH': ['scripts']}\n"},
			Needs: lint.NeedsValues, Check: checkPythonPath,
		},
	}
}

func checkModuleClass(p *lint.Pass) {
	class := p.File.Param("moduleclass")
	unset := !class.Exists() || class.Text() == "base"
	if !unset && slices.Contains(p.Facts().ModuleClasses(), class.Text()) || p.Site && (unset || !class.Truth()) {
		return
	}
	choices := slices.DeleteFunc(slices.Clone(p.Facts().ModuleClasses()), func(name string) bool { return name == "base" })
	switch {
	case !class.Exists():
		end := len(strings.TrimRight(p.Source, " \t\r\n"))
		p.Report(text.Span{Start: text.LineStart(p.Source, end), End: end}, "moduleclass is not set; end the file with one of %s", strings.Join(choices, ", "))
	case unset:
		p.Report(class.Site(), "the moduleclass 'base' says nothing; choose from %s", strings.Join(choices, ", "))
	default:
		inspect.UnlessNew(p, p.Report(class.Site(), "unknown moduleclass %s%s", inspect.Abridged(class), inspect.ChoiceAdvice(p, class.Text(), choices)), class.Text(), choices)
	}
}

func checkCPath(p *lint.Pass) {
	paths := p.File.Param("modextrapaths")
	if key, _ := paths.Entry("CPATH"); key.Exists() {
		finding := p.Report(key.Site(), "CPATH is only one of the variables that a site may use for headers; write MODULE_LOAD_ENV_HEADERS")
		if !paths.Get("CPP_HEADERS").Exists() {
			finding.WithFix("write MODULE_LOAD_ENV_HEADERS", inspect.IfPossible(p.File.Replace(key, "MODULE_LOAD_ENV_HEADERS"))...).Changing("modextrapaths")
		}
	}
}

func checkRLibs(p *lint.Pass) {
	for _, param := range [...]string{"modextrapaths", "modextravars"} {
		if key, _ := p.File.Param(param).Entry("R_LIBS"); key.Exists() {
			finding := p.Report(key.Site(), "R_LIBS would hide the user's own R packages; write R_LIBS_SITE")
			if !p.File.Param(param).Get("R_LIBS_SITE").Exists() {
				finding.WithFix("write R_LIBS_SITE", inspect.IfPossible(p.File.Replace(key, p.File.Quote("R_LIBS_SITE")))...).Changing(param)
			}
		}
	}
}

var standardSitePackages = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^lib/python\d\.\d+/site-packages$`)
})

func checkPythonPath(p *lint.Pass) {
	key, value := p.File.Param("modextrapaths").Entry("PYTHONPATH")
	if !key.Exists() {
		return
	}
	folders := []easyconfig.Value{value}
	if value.IsSequence() {
		folders = inspect.ItemsOf(value)
	}
	for _, folder := range folders {
		if !standardSitePackages().MatchString(p.File.Resolve(folder.Text())) {
			continue
		}
		finding := p.Report(folder.Site(), "EasyBuild adds %s to PYTHONPATH by itself; remove it", inspect.Abridged(folder))
		if bringsPython(p) {
			continue
		}
		p.Offer(finding, "remove the folder", func() ([]text.Edit, error) {
			if len(folders) == 1 {
				return inspect.Removal(p, "modextrapaths", key)
			}
			return p.File.Remove(folder)
		}).Changing("modextrapaths")
	}
}

func bringsPython(p *lint.Pass) bool {
	isPython := func(path string) bool { return path == "bin/python" || path == "bin/python3" }
	return p.File.Easyblock().BringsPython() || inspect.FirstString(p.File.Param("sanity_check_paths"), isPython).Exists()
}
