package filerules

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
)

// onGCC is the start of an example whose toolchain brings binutils.
const onGCC = "toolchain = {'name': 'GCC', 'version': '13.3.0'}\n"

// DependencyAdvice is about the lists of dependencies.
func DependencyAdvice() []lint.Rule {
	return []lint.Rule{{
		ID: "duplicate-dep", Severity: lint.Warning, Scope: lint.ScopeTree, Site: true, Needs: lint.NeedsValues, Check: checkDuplicateDep,
		Finds: "A name listed twice in `dependencies` and `builddependencies` together. Iterated and `multi_deps` builds are exempt.",
		Why:   "A runtime dependency is there during the build too, and the next update will change only one of the two.",
		Fix:   "Drops an exact repeat, and keeps the runtime entry.", OnRequest: true,
		Bad:  lint.Example{Text: "builddependencies = [('zlib', '1.3.1')]\ndependencies = [('zlib', '1.3.1')]\n"},
		Good: lint.Example{Text: "dependencies = [('zlib', '1.3.1')]\n"},
	}, {
		ID: "build-tool-at-runtime", Severity: lint.Warning, Scope: lint.ScopeTree, Needs: lint.NeedsValues, Check: checkBuildToolAtRuntime,
		Finds: "A build tool such as CMake, Meson or hatchling in `dependencies`. Other build tools and plain bundles " +
			"are exempt, and so is an entry with a comment, which is taken to give the reason.",
		Why:  "Everybody who loads the module gets the tool too, in that one version.",
		Bad:  lint.Example{Text: "dependencies = [('CMake', '3.29.3')]\n"},
		Good: lint.Example{Text: "builddependencies = [('CMake', '3.29.3')]\n"},
	}}
}

func checkDuplicateDep(p *lint.Pass) {
	deps := p.File.Dependencies()
	if len(deps) < 2 || slices.ContainsFunc(deps, func(d easyconfig.Dependency) bool { return d.Iteration > 0 }) {
		return
	}
	first := make(map[string]int, len(deps))
	for _, role := range [...]easyconfig.Role{easyconfig.Runtime, easyconfig.Build} {
		for i, dep := range deps {
			if dep.Role != role {
				continue
			}
			at, repeated := first[dep.Name]
			switch kept := deps[at]; {
			case !repeated:
				first[dep.Name] = i
			case kept.Spec == dep.Spec:
				f := p.Report(dep.Entry.Site(), "%s is in %s already; drop this entry", dep.Name, kept.Role.Param())
				inspect.OfferRemoval(p, f, dep)
			default:
				p.Report(dep.Entry.Site(), "%s is in %s already, as %s; keep one of the two", dep.Name, kept.Role.Param(), kept.FullVersion())
			}
		}
	}
}

func checkBuildToolAtRuntime(p *lint.Pass) {
	for _, dep := range p.File.Dependencies() {
		if dep.Role != easyconfig.Runtime || !facts.IsBuildTool(dep.Name) {
			continue
		}
		if facts.IsBuildTool(p.File.Name()) || p.File.EasyblockName() == "Bundle" && p.File.Param("components").Len() == 0 {
			return
		}
		if !facts.ExtendsTool(p.File.Name(), dep.Name) && !inspect.Explained(p, dep.Entry) {
			p.Report(dep.Entry.Site(), "%s is a build tool; move it to builddependencies, or say in a comment why it is needed at run time", dep.Name)
		}
	}
}

// SuffixAdvice is about the dependencies that a module is named after.
func SuffixAdvice() []lint.Rule {
	return []lint.Rule{{
		ID: "suffix-missing", Severity: lint.Warning, Scope: lint.ScopeTree, Needs: lint.NeedsValues, Check: checkSuffixMissing,
		Finds: "A build with CUDA, or an R package, whose `versionsuffix` does not say so. The system toolchain and " +
			"R-bundle-CRAN are exempt.",
		Why: "Users and dependent easyconfigs tell such builds apart by the module's name.",
		Bad: lint.Example{Text: onGCC + "dependencies = [('CUDA', '12.6.0', '', SYSTEM)]\n"},
		Good: lint.Example{Text: "versionsuffix = '-CUDA-%(cudaver)s'\n" + onGCC +
			"dependencies = [('CUDA', '12.6.0', '', SYSTEM)]\n"},
	}}
}

func checkSuffixMissing(p *lint.Pass) {
	if p.File.Toolchain().IsSystem() {
		return
	}
	for _, dep := range p.File.Dependencies() {
		custom, ok := facts.SuffixCustomFor(dep.Name)
		applies := ok && dep.Role == easyconfig.Runtime && !slices.Contains(custom.Except, p.File.Name()) && (custom.Packages == "" || installs(p.File, custom.Packages))
		if applies && !strings.Contains(p.File.Spec().FullVersion(), "-"+dep.Name+"-") {
			p.Report(dep.Entry.Site(), "the versionsuffix does not name %s; add '-%[1]s-%%(%s)s' to it, and rename the file", dep.Name, custom.Template)
		}
	}
}

// installs reports whether a file is built by an easyblock, or is a bundle of extensions that are.
func installs(file *easyconfig.File, class string) bool {
	return file.EasyblockName() == class || file.EasyblockName() == "Bundle" && file.Param("exts_defaultclass").Text() == class
}
