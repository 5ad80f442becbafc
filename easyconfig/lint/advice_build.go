package lint

import (
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// buildAdvice is about the tools that a file is built with.
func buildAdvice() []Rule {
	const (
		cmake  = "easyblock = 'CMakeMake'\n"
		python = "easyblock = 'PythonBundle'\n"
		gcc    = "toolchain = {'name': 'GCC', 'version': '14.3.0'}\n"
		core   = "toolchain = {'name': 'GCCcore', 'version': '14.3.0'}\n"
	)
	lower := map[string]string{
		"g/GCC/GCC-14.3.0.eb":               "name = 'GCC'\nversion = '14.3.0'\ndependencies = [('GCCcore', version)]\n",
		"d/Demo/Demo-0.9-GCCcore-14.2.0.eb": "version = '0.9'\ntoolchain = {'name': 'GCCcore', 'version': '14.2.0'}\n",
	}
	return []Rule{{
		ID: "cmake-shared-libs", Severity: Warning, Scope: ScopePR, needs: needsValues, check: checkSharedLibs,
		Finds: "`-DBUILD_SHARED_LIBS` in the `configopts` of a single CMake build.",
		Why:   "With the parameter `build_shared_libs`, the easyblock knows which kind of library to expect.",
		Bad:   Example{Text: cmake + "configopts = '-DBUILD_SHARED_LIBS=ON'\n"},
		Good:  Example{Text: cmake + "build_shared_libs = True\n"},
	}, {
		ID: "build-tool-missing", Severity: Warning, Scope: ScopePR, needs: needsTree, check: checkBuildTools,
		Finds: "A file whose easyblock runs CMake, Meson, Ninja or Cargo, or whose commands run `autoreconf` or `autogen.sh`, " +
			"although nothing loads that tool. A file with the system toolchain is exempt.",
		Why:  "The build takes whatever the machine has, and fails where that is too old or absent.",
		Bad:  Example{Text: core + "preconfigopts = 'autoreconf -i && '\n", Files: map[string]string{"g/GCCcore/GCCcore-14.3.0.eb": "name = 'GCCcore'\nversion = '14.3.0'\n"}},
		Good: Example{Text: core + "builddependencies = [('Autotools', '20250527')]\npreconfigopts = 'autoreconf -i && '\n"},
	}, {
		ID: "toolchain-above-usual", Severity: Hint, Scope: ScopePR, needs: needsTree, check: checkAboveUsual,
		Finds: "A new file of a Python package with a higher toolchain than the software's files in its latest earlier generation, " +
			"although all its dependencies exist at their level. A file that sets `toolchainopts` unlike them is exempt.",
		Why:  "On a lower toolchain, more software can depend on it.",
		Bad:  Example{Text: python + gcc, Files: lower},
		Good: Example{Text: python + core, Files: lower},
	}}
}

func checkSharedLibs(p *pass) {
	options := p.file.Param("configopts")
	_, hasParameter := p.file.Easyblock().Parameter("build_shared_libs")
	for _, flag := range []string{"-DBUILD_SHARED_LIBS=", "-DBUILD_SHARED_LIBS:BOOL="} {
		if _, value, found := strings.Cut(options.Text(), flag); found && hasParameter && p.file.Easyblock().Is("CMakeMake") {
			value, _, _ = strings.Cut(strings.ToUpper(value), " ")
			wanted := map[bool]string{true: "True", false: "False"}[listed("ON TRUE YES 1", strings.Trim(value, `'"`))]
			p.report(p.spanWithin(options, flag), "set build_shared_libs = %s in place of %s", wanted, strings.TrimSuffix(flag, "="))
		}
	}
}

// toolsOf returns, by what asks for it, the software of which any one would do.
func (p *pass) toolsOf() map[string][]string {
	tools := map[string][]string{}
	for class, software := range map[string]string{"CMakeMake": "CMake", "MesonNinja": "Ninja", "Cargo": "Rust"} {
		if block := p.file.Easyblock(); block.Is(class) && block.Generic && !p.file.Param("configure_cmd").Exists() {
			tools[block.Name+" runs "+software] = []string{software}
		}
	}
	if p.namedEasyblock() == "MesonNinja" {
		tools["MesonNinja runs Meson"] = []string{"Meson"}
	}
	for _, command := range []string{"autoreconf", "autogen.sh"} {
		if strings.Contains(p.file.Param("preconfigopts").Text(), command) {
			tools["preconfigopts runs "+command] = []string{"Autotools", "Autoconf"}
		}
	}
	return tools
}

func checkBuildTools(p *pass) {
	if p.file.Toolchain().IsSystem() {
		return
	}
	tools := p.toolsOf()
	for _, reason := range slices.Sorted(maps.Keys(tools)) {
		isTool := func(name string) bool { return slices.Contains(tools[reason], name) }
		if slices.ContainsFunc(p.file.Dependencies(), func(dep easyconfig.Dependency) bool { return isTool(dep.Name) }) {
			continue
		}
		if loaded, complete := p.loadedWith(graph.All); complete && !slices.ContainsFunc(loaded, func(f *easyconfig.File) bool { return isTool(f.Name()) }) {
			p.report(p.paramSpan("builddependencies", "easyblock"), "%s, which nothing loads; add %s to builddependencies", reason, tools[reason][0])
		}
	}
}

func checkAboveUsual(p *pass) {
	levels, _ := p.tree.Hierarchy(p.file.Toolchain())
	if len(levels) < 2 || !installsPython(p.file) { // compiled code mostly has a reason, such as Fortran modules
		return
	}
	earlier := p.latestEarlierBuilds()
	if len(earlier) == 0 || slices.ContainsFunc(earlier, func(f *easyconfig.File) bool {
		return f.Toolchain().Name != earlier[0].Toolchain().Name || !f.Param("toolchainopts").Equal(p.file.Param("toolchainopts"))
	}) {
		return
	}
	at := slices.IndexFunc(levels, func(level easyconfig.Toolchain) bool { return level.Name == earlier[0].Toolchain().Name })
	if at > 0 && !slices.ContainsFunc(p.file.Dependencies(), func(dep easyconfig.Dependency) bool { return p.tree.Resolve(levels[at], dep.Spec) == nil }) && p.added() {
		p.report(p.file.Param("toolchain").Site(), "%s has a lower toolchain, and all dependencies exist for %s; use that unless this version needs more",
			earlier[0].FileName(), levels[at])
	}
}

// latestEarlierBuilds returns the software's files on the newest GCCcore before the file's own.
func (p *pass) latestEarlierBuilds() (builds []*easyconfig.File) {
	own, _ := p.tree.Core(p.file.Toolchain())
	newest := ""
	for _, entry := range p.tree.Entries(p.file.Name()) {
		core, ok := p.tree.Core(p.graph.Node(entry).Spec().Toolchain)
		if !ok || version.Compare(core.Version, own.Version) >= 0 || newest != "" && version.Compare(core.Version, newest) < 0 {
			continue
		}
		if core.Version != newest {
			builds, newest = nil, core.Version
		}
		if file, err := entry.Peek(); err == nil {
			builds = append(builds, file)
		}
	}
	return builds
}
