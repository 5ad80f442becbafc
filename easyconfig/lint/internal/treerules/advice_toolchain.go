package treerules

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// ToolchainAdvice is about dependencies that the toolchain has, or has a successor of.
func ToolchainAdvice() []lint.Rule {
	const onGCC = "toolchain = {'name': 'GCC', 'version': '13.3.0'}\n"
	gcc := map[string]string{"g/GCC/GCC-13.3.0.eb": "name = 'GCC'\nversion = '13.3.0'\ndependencies = [('binutils', '2.42')]\n"}
	pkgconf := map[string]string{"p/pkgconf/pkgconf-2.2.0.eb": "name = 'pkgconf'\nversion = '2.2.0'\n"}
	return []lint.Rule{{
		ID: "pkg-config", Severity: lint.Warning, Scope: lint.ScopeTree, Needs: lint.NeedsTree, Check: checkPkgConfig,
		Finds: "A dependency on `pkg-config` where the toolchain has a `pkgconf`.",
		Why:   "Recent generations use pkgconf throughout.",
		Fix:   "Swaps it for the newest pkgconf of the toolchain.", OnRequest: true,
		Bad:  lint.Example{Text: "builddependencies = [('pkg-config', '0.29.2')]\n", Files: pkgconf},
		Good: lint.Example{Text: "builddependencies = [('pkgconf', '2.2.0')]\n", Files: pkgconf},
	}, {
		ID: "toolchain-part-as-dep", Severity: lint.Warning, Scope: lint.ScopeTree, Needs: lint.NeedsTree, Check: checkToolchainPart,
		Finds: "A dependency that the toolchain brings already. It looks for OpenMPI, FlexiBLAS and FFTW, " +
			"and for binutils among the build dependencies of any toolchain but GCCcore.",
		Why: "It does nothing, and must be kept in step with the toolchain.",
		Fix: "Removes the entry.", OnRequest: true,
		Bad:  lint.Example{Text: onGCC + "builddependencies = [('binutils', '2.42'), ('CMake', '3.29.3')]\n", Files: gcc},
		Good: lint.Example{Text: onGCC + "builddependencies = [('CMake', '3.29.3')]\n", Files: gcc},
	}}
}

func checkPkgConfig(p *lint.Pass) {
	dep, ok := p.File.Dependency(facts.PkgConfig)
	if !ok || dep.External {
		return
	}
	successor, _ := facts.Successor(dep.Name)
	newest := ""
	for _, file := range p.Tree.Builds(successor, p.File.Toolchain()) {
		if file.Suffix() == "" && (newest == "" || version.Compare(file.Version(), newest) > 0) {
			newest = file.Version()
		}
	}
	if newest == "" {
		return
	}
	f := p.Report(dep.Entry.Site(), "%s has given way to %s; use %[2]s %s", dep.Name, successor, newest)
	if _, both := p.File.Dependency(successor); both {
		inspect.OfferRemoval(p, f, dep)
		return
	}
	p.Offer(f, "use "+successor+" "+newest, func() ([]text.Edit, error) {
		return p.File.Replace(dep.Entry, "("+p.File.Quote(successor)+", "+p.File.Quote(newest)+")")
	}).Changing(dep.Role.Param())
}

func checkToolchainPart(p *lint.Pass) {
	toolchain := p.File.Toolchain()
	if toolchain.IsSystem() || toolchain.Name == facts.GCCcore {
		return
	}
	for _, dep := range p.File.Dependencies() {
		candidate := dep.Name == facts.Binutils && dep.Role == easyconfig.Build ||
			dep.Role <= easyconfig.Build && facts.IsToolchainLibrary(dep.Name)
		if candidate && dep.Toolchain.IsZero() && toolchainBrings(p, dep) {
			inspect.OfferRemoval(p, p.Report(dep.Entry.Site(), "%s %s is part of %s already; remove it", dep.Name, dep.Version, toolchain), dep)
		}
	}
}

func toolchainBrings(p *lint.Pass, dep easyconfig.Dependency) bool {
	levels, _ := p.Tree.Hierarchy(p.File.Toolchain())
	return slices.ContainsFunc(levels, func(level easyconfig.Toolchain) bool {
		n := p.Graph.Node(p.Tree.FindToolchain(level))
		return n != nil && slices.ContainsFunc(n.Edges(), func(e graph.Edge) bool {
			part := e.Spec()
			return e.Kind == graph.Runtime && part.Name == dep.Name && part.Version == dep.Version && part.Suffix == dep.Suffix
		})
	})
}
