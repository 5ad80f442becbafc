package lint

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// onGCC is the start of an example whose toolchain brings binutils.
const onGCC = "toolchain = {'name': 'GCC', 'version': '13.3.0'}\n"

func dependencyAdvice() []Rule {
	gcc := map[string]string{"g/GCC/GCC-13.3.0.eb": "name = 'GCC'\nversion = '13.3.0'\ndependencies = [('binutils', '2.42')]\n"}
	pkgconf := map[string]string{"p/pkgconf/pkgconf-2.2.0.eb": "name = 'pkgconf'\nversion = '2.2.0'\n"}
	return []Rule{{
		ID: "duplicate-dep", Severity: Warning, Scope: ScopeTree, Site: true, needs: needsValues, check: checkDuplicateDep,
		Finds: "A name listed twice in `dependencies` and `builddependencies` together. Iterated and `multi_deps` builds are exempt.",
		Why:   "A runtime dependency is there during the build too, and the next update will change only one of the two.",
		Fix:   "Drops an exact repeat, and keeps the runtime entry.", OnRequest: true,
		Bad:  Example{Text: "builddependencies = [('zlib', '1.3.1')]\ndependencies = [('zlib', '1.3.1')]\n"},
		Good: Example{Text: "dependencies = [('zlib', '1.3.1')]\n"},
	}, {
		ID: "build-tool-at-runtime", Severity: Warning, Scope: ScopeTree, needs: needsValues, check: checkBuildToolAtRuntime,
		Finds: "A build tool such as CMake, Meson or hatchling in `dependencies`. Other build tools and plain bundles " +
			"are exempt, and so is an entry with a comment, which is taken to give the reason.",
		Why:  "Everybody who loads the module gets the tool too, in that one version.",
		Bad:  Example{Text: "dependencies = [('CMake', '3.29.3')]\n"},
		Good: Example{Text: "builddependencies = [('CMake', '3.29.3')]\n"},
	}, {
		ID: "pkg-config", Severity: Warning, Scope: ScopeTree, needs: needsTree, check: checkPkgConfig,
		Finds: "A dependency on `pkg-config` where the toolchain has a `pkgconf`.",
		Why:   "Recent generations use pkgconf throughout.",
		Fix:   "Swaps it for the newest pkgconf of the toolchain.", OnRequest: true,
		Bad:  Example{Text: "builddependencies = [('pkg-config', '0.29.2')]\n", Files: pkgconf},
		Good: Example{Text: "builddependencies = [('pkgconf', '2.2.0')]\n", Files: pkgconf},
	}, {
		ID: "toolchain-part-as-dep", Severity: Warning, Scope: ScopeTree, needs: needsTree, check: checkToolchainPart,
		Finds: "A dependency that the toolchain brings already. It looks for OpenMPI, FlexiBLAS and FFTW, " +
			"and for binutils among the build dependencies of any toolchain but GCCcore.",
		Why: "It does nothing, and must be kept in step with the toolchain.",
		Fix: "Removes the entry.", OnRequest: true,
		Bad:  Example{Text: onGCC + "builddependencies = [('binutils', '2.42'), ('CMake', '3.29.3')]\n", Files: gcc},
		Good: Example{Text: onGCC + "builddependencies = [('CMake', '3.29.3')]\n", Files: gcc},
	}, {
		ID: "suffix-missing", Severity: Warning, Scope: ScopeTree, needs: needsValues, check: checkSuffixMissing,
		Finds: "A build with CUDA, or an R package, whose `versionsuffix` does not say so. The system toolchain and " +
			"R-bundle-CRAN are exempt.",
		Why: "Users and dependent easyconfigs tell such builds apart by the module's name.",
		Bad: Example{Text: onGCC + "dependencies = [('CUDA', '12.6.0', '', SYSTEM)]\n"},
		Good: Example{Text: "versionsuffix = '-CUDA-%(cudaver)s'\n" + onGCC +
			"dependencies = [('CUDA', '12.6.0', '', SYSTEM)]\n"},
	}}
}

func checkDuplicateDep(p *pass) {
	deps := p.file.Dependencies()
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
				f := p.report(dep.Entry.Site(), "%s is in %s already; drop this entry", dep.Name, kept.Role.Param())
				p.offerRemoval(f, dep)
			default:
				p.report(dep.Entry.Site(), "%s is in %s already, as %s; keep one of the two", dep.Name, kept.Role.Param(), kept.FullVersion())
			}
		}
	}
}

// offerRemoval attaches a fix that removes a dependency, and its list if that would be left empty.
func (p *pass) offerRemoval(f *Finding, dep easyconfig.Dependency) {
	list := dep.Role.Param()
	p.offer(f, "remove "+dep.Name, func() ([]text.Edit, error) {
		if dep.Iteration > 0 {
			return p.file.Remove(dep.Entry)
		}
		return p.removal(list, dep.Entry)
	}).changing(list)
}

// extendsTool reports whether software is a plugin or a wrapper of a tool, going by the start of its name.
func extendsTool(software, tool string) bool {
	const stem = 5 // hatch-vcs for hatchling, pkgconfig for pkgconf
	software, tool = strings.ToLower(software), strings.ToLower(strings.ReplaceAll(tool, "-", ""))
	return strings.Contains(software, tool[:min(stem, len(tool))]) || strings.Contains(software, "cmake")
}

func checkBuildToolAtRuntime(p *pass) {
	for _, dep := range p.file.Dependencies() {
		if dep.Role != easyconfig.Runtime || !facts.IsBuildTool(dep.Name) {
			continue
		}
		if facts.IsBuildTool(p.file.Name()) || p.file.EasyblockName() == "Bundle" && p.file.Param("components").Len() == 0 {
			return
		}
		if !extendsTool(p.file.Name(), dep.Name) && !p.explained(dep.Entry) {
			p.report(dep.Entry.Site(), "%s is a build tool; move it to builddependencies, or say in a comment why it is needed at run time", dep.Name)
		}
	}
}

func checkPkgConfig(p *pass) {
	dep, ok := p.file.Dependency("pkg-config")
	if !ok || dep.External {
		return
	}
	newest := ""
	for _, file := range p.tree.Builds("pkgconf", p.file.Toolchain()) {
		if file.Suffix() == "" && (newest == "" || version.Compare(file.Version(), newest) > 0) {
			newest = file.Version()
		}
	}
	if newest == "" {
		return
	}
	f := p.report(dep.Entry.Site(), "pkg-config has given way to pkgconf; use pkgconf %s", newest)
	if _, both := p.file.Dependency("pkgconf"); both {
		p.offerRemoval(f, dep)
		return
	}
	p.offer(f, "use pkgconf "+newest, func() ([]text.Edit, error) {
		return p.file.Replace(dep.Entry, "("+p.file.Quote("pkgconf")+", "+p.file.Quote(newest)+")")
	}).changing(dep.Role.Param())
}

func checkToolchainPart(p *pass) {
	toolchain := p.file.Toolchain()
	if toolchain.IsSystem() || toolchain.Name == "GCCcore" {
		return
	}
	for _, dep := range p.file.Dependencies() {
		candidate := dep.Name == "binutils" && dep.Role == easyconfig.Build ||
			dep.Role <= easyconfig.Build && facts.IsToolchainLibrary(dep.Name)
		if candidate && dep.Toolchain.IsZero() && p.toolchainBrings(dep) {
			p.offerRemoval(p.report(dep.Entry.Site(), "%s %s is part of %s already; remove it", dep.Name, dep.Version, toolchain), dep)
		}
	}
}

func (p *pass) toolchainBrings(dep easyconfig.Dependency) bool {
	levels, _ := p.tree.Hierarchy(p.file.Toolchain())
	return slices.ContainsFunc(levels, func(level easyconfig.Toolchain) bool {
		n := p.graph.Node(p.tree.FindToolchain(level))
		return n != nil && slices.ContainsFunc(n.Edges(), func(e graph.Edge) bool {
			part := e.Spec()
			return e.Kind == graph.Runtime && part.Name == dep.Name && part.Version == dep.Version && part.Suffix == dep.Suffix
		})
	})
}

func checkSuffixMissing(p *pass) {
	if p.file.Toolchain().IsSystem() {
		return
	}
	for _, dep := range p.file.Dependencies() {
		template := ""
		switch {
		case dep.Role != easyconfig.Runtime:
		case dep.Name == "CUDA":
			template = "cudaver"
		case dep.Name == "R" && isRPackage(p.file) && p.file.Name() != "R-bundle-CRAN":
			template = "rver"
		}
		if template != "" && !strings.Contains(p.file.Spec().FullVersion(), "-"+dep.Name+"-") {
			p.report(dep.Entry.Site(), "the versionsuffix does not name %s; add '-%[1]s-%%(%s)s' to it, and rename the file", dep.Name, template)
		}
	}
}

func isRPackage(file *easyconfig.File) bool {
	return file.EasyblockName() == "RPackage" ||
		file.EasyblockName() == "Bundle" && file.Param("exts_defaultclass").Text() == "RPackage"
}
