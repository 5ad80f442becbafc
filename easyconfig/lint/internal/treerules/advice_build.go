package treerules

import (
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// BuildAdvice is about the tools that a file is built with.
func BuildAdvice() []lint.Rule {
	const (
		python = "easyblock = 'PythonBundle'\n"
		gcc    = "toolchain = {'name': 'GCC', 'version': '14.3.0'}\n"
		core   = "toolchain = {'name': 'GCCcore', 'version': '14.3.0'}\n"
	)
	lower := map[string]string{
		"g/GCC/GCC-14.3.0.eb":               "name = 'GCC'\nversion = '14.3.0'\ndependencies = [('GCCcore', version)]\n",
		"d/Demo/Demo-0.9-GCCcore-14.2.0.eb": "version = '0.9'\ntoolchain = {'name': 'GCCcore', 'version': '14.2.0'}\n",
	}
	return []lint.Rule{{
		ID: "build-tool-missing", Severity: lint.Warning, Harm: lint.MayStop, Scope: lint.ScopePR, Needs: lint.NeedsTree, Check: checkBuildTools,
		Finds: "A file whose easyblock runs CMake, Meson, Ninja or Cargo, or whose commands run `autoreconf` or `autogen.sh`, " +
			"although nothing loads that tool. A file with the system toolchain is exempt.",
		Why:  "The build takes whatever the machine has, and fails where that is too old or absent.",
		Bad:  lint.Example{Text: core + "preconfigopts = 'autoreconf -i && '\n", Files: map[string]string{"g/GCCcore/GCCcore-14.3.0.eb": "name = 'GCCcore'\nversion = '14.3.0'\n"}},
		Good: lint.Example{Text: core + "builddependencies = [('Autotools', '20250527')]\npreconfigopts = 'autoreconf -i && '\n"},
	}, {
		ID: "toolchain-above-usual", Severity: lint.Hint, Scope: lint.ScopePR, Needs: lint.NeedsTree, Check: checkAboveUsual,
		Finds: "A new file of a Python package with a higher toolchain than the software's files in its latest earlier generation, " +
			"although all its dependencies exist at their level. A file that sets `toolchainopts` unlike them is exempt.",
		Why:  "On a lower toolchain, more software can depend on it.",
		Bad:  lint.Example{Text: python + gcc, Files: lower},
		Good: lint.Example{Text: python + core, Files: lower},
	}}
}

// toolsOf returns, by what asks for it, the software of which any one would do.
func toolsOf(p *lint.Pass) map[string][]string {
	tools, block := map[string][]string{}, p.File.Easyblock()
	for _, software := range block.Tools(p.File.Param("configure_cmd").Exists()) {
		tools[block.Name+" runs "+software] = []string{software}
	}
	for command, providers := range facts.CommandProviders() {
		if strings.Contains(p.File.Param("preconfigopts").Text(), command) {
			tools["preconfigopts runs "+command] = providers
		}
	}
	return tools
}

func checkBuildTools(p *lint.Pass) {
	if p.File.Toolchain().IsSystem() {
		return
	}
	tools := toolsOf(p)
	for _, reason := range slices.Sorted(maps.Keys(tools)) {
		isTool := func(name string) bool { return slices.Contains(tools[reason], name) }
		if slices.ContainsFunc(p.File.Dependencies(), func(dep easyconfig.Dependency) bool { return isTool(dep.Name) }) {
			continue
		}
		if loaded, complete := loadedWith(p, graph.All); complete && !slices.ContainsFunc(loaded, func(n *graph.Node) bool { return isTool(n.Spec().Name) }) {
			p.Report(inspect.ParamSpan(p, "builddependencies", "easyblock"), "%s, which nothing loads; add %s to builddependencies", reason, tools[reason][0])
		}
	}
}

func checkAboveUsual(p *lint.Pass) {
	levels, _ := p.Tree.Hierarchy(p.File.Toolchain())
	if len(levels) < 2 || !inspect.InstallsPython(p.File) { // compiled code mostly has a reason, such as Fortran modules
		return
	}
	earlier := latestEarlierBuilds(p)
	if len(earlier) == 0 || slices.ContainsFunc(earlier, func(f *easyconfig.File) bool {
		return f.Toolchain().Name != earlier[0].Toolchain().Name || !f.Param("toolchainopts").Equal(p.File.Param("toolchainopts"))
	}) {
		return
	}
	at := slices.IndexFunc(levels, func(level easyconfig.Toolchain) bool { return level.Name == earlier[0].Toolchain().Name })
	if at > 0 && !slices.ContainsFunc(p.File.Dependencies(), func(dep easyconfig.Dependency) bool { return p.Tree.Resolve(levels[at], dep.Spec) == nil }) && p.Added() {
		p.Report(p.File.Param("toolchain").Site(), "%s has a lower toolchain, and all dependencies exist for %s; use that unless this version needs more",
			earlier[0].FileName(), levels[at])
	}
}

// latestEarlierBuilds returns the software's files on the newest GCCcore before the file's own.
func latestEarlierBuilds(p *lint.Pass) (builds []*easyconfig.File) {
	own, _ := p.Tree.Core(p.File.Toolchain())
	newest := ""
	for _, entry := range p.Tree.ReadEntries(p.File.Name()) {
		core, ok := p.Tree.Core(p.Graph.Node(entry).Spec().Toolchain)
		if !ok || version.Compare(core.Version, own.Version) >= 0 || newest != "" && version.Compare(core.Version, newest) < 0 {
			continue
		}
		if core.Version != newest {
			builds, newest = nil, core.Version
		}
		if file, err := p.Peek(entry); err == nil {
			builds = append(builds, file)
		}
	}
	return builds
}
