package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

func dependencyRules() []Rule {
	const onCore = "toolchain = {'name': 'GCCcore', 'version': '13.3.0'}\n"
	const built = onCore + "sources = [SOURCE_TAR_GZ]\n"
	generation := map[string]string{
		"g/GCCcore/GCCcore-13.3.0.eb":                "name = 'GCCcore'\nversion = '13.3.0'\n",
		"b/binutils/binutils-2.42-GCCcore-13.3.0.eb": "name = 'binutils'\nversion = '2.42'\n" + onCore,
	}
	return slices.Concat(
		together(needsValues, checkBinutils,
			Rule{
				ID: "binutils-missing", Severity: Error, Scope: ScopeTree,
				Finds: "A file that builds something with GCCcore, but has neither binutils nor GCC among its direct dependencies. " +
					"Easyblocks that only unpack are exempt.",
				Why:  "GCCcore has no assembler and linker, so the build would use those of the operating system.",
				Fix:  "Adds the binutils of that GCCcore as a build dependency.",
				Bad:  Example{Text: built, Files: generation},
				Good: Example{Text: built + "builddependencies = [('binutils', '2.42')]\n", Files: generation},
			},
			Rule{
				ID: "gcccore-no-sources", Severity: Error, Scope: ScopeTree,
				Finds: "A file with GCCcore that has no sources and no extensions, and whose easyblock is no bundle.",
				Why:   "There is nothing to build, and upstream's test for binutils crashes on it.",
				Bad:   Example{Text: onCore},
				Good:  Example{Text: "easyblock = 'Bundle'\n" + onCore},
			}),
		together(needsValues, checkDependencyToolchains,
			Rule{
				ID: "dep-true-toolchain", Severity: Error, Scope: ScopeTree,
				Finds: "`True` as the fourth item of a dependency, unless the file has the system toolchain itself.",
				Why:   "It is the old way to write `SYSTEM`, and does not say what it means.",
				Fix:   "Writes `SYSTEM`.",
				Bad:   Example{Text: onCore + "dependencies = [('Java', '17', '', True)]\n"},
				Good:  Example{Text: onCore + "dependencies = [('Java', '17', '', SYSTEM)]\n"},
			},
			Rule{
				ID: "dep-toolchain-form", Severity: Error, Scope: ScopeTree,
				Finds: "A dependency on a toolchain outside the file's own hierarchy that is not written as `SYSTEM` or as a tuple of name and version.",
				Why:   "EasyBuild writes it back in that form, and upstream requires that a file stays the same when it does.",
				Fix:   "Writes that form.",
				Bad:   Example{Text: "dependencies = [('zlib', '1.3.1', '', {'name': 'GCCcore', 'version': '13.3.0'})]\n"},
				Good:  Example{Text: "dependencies = [('zlib', '1.3.1', '', ('GCCcore', '13.3.0'))]\n"},
			}),
		[]Rule{
			{
				ID: "openssl-osdep", Severity: Error, Scope: ScopeTree,
				Finds: "OpenSSL in `osdependencies`, with a toolchain of generation 2021a or later.",
				Why:   "The OpenSSL wrapper uses the system's library where that is fit, and builds one where it is not.",
				Bad:   Example{Text: onCore + "osdependencies = [OS_PKG_OPENSSL_DEV]\n"},
				Good:  Example{Text: onCore + "dependencies = [('OpenSSL', '3', '', SYSTEM)]\n"},
				needs: needsValues, check: checkOpenSSL,
			},
			{
				ID: "hdf5-odd", Severity: Error, Scope: ScopeTree,
				Finds: "A direct dependency on an HDF5 1.x whose second version number is odd or missing.",
				Why:   "Those are HDF5's development releases, whose file format may still change. From 2.0 on, every release is stable.",
				Bad:   Example{Text: "dependencies = [('HDF5', '1.13.1')]\n"},
				Good:  Example{Text: "dependencies = [('HDF5', '1.14.5')]\n"},
				needs: needsValues, check: checkHDF5,
			},
		},
	)
}

func checkBinutils(p *pass) {
	toolchain := p.file.Toolchain()
	if toolchain.Name != "GCCcore" {
		return
	}
	if !p.setsAny("sources", "crates", "exts_list", "components") {
		if _, isBundle := p.file.Easyblock().Parameter("components"); !isBundle && p.file.Easyblock() != nil {
			p.reportAs("gcccore-no-sources", p.paramSpan("sources", "toolchain"),
				"there is nothing for %s to build with %s; add sources or extensions, or use the easyblock Bundle", p.file.EasyblockName(), toolchain)
		}
		return
	}
	providesLinker := func(dep easyconfig.Dependency) bool { return dep.Name == "binutils" || dep.Name == "GCC" }
	if slices.ContainsFunc(p.file.Dependencies(), providesLinker) || p.exempt("binutils-missing") ||
		toolchain.Version == "system" && listed(builtBeforeBinutils, p.file.Name()) {
		return
	}
	entry, edits := "binutils", []text.Edit(nil)
	if release := p.binutilsOf(toolchain); release != "" {
		entry = fmt.Sprintf("(%s, %s)", p.file.Quote("binutils"), p.file.Quote(release))
		edits = p.buildDependencyAddition(entry)
	}
	p.reportAs("binutils-missing", p.paramSpan("builddependencies", "toolchain"), "%s has no assembler or linker; add %s to builddependencies", toolchain, entry).
		fix("add "+entry, edits...).changing("builddependencies")
}

// binutilsOf returns the version of binutils that goes with a GCCcore: that of its GCC, or the only one built with it.
func (p *pass) binutilsOf(core easyconfig.Toolchain) string {
	if p.tree == nil {
		return ""
	}
	if entry := p.tree.FindToolchain(easyconfig.Toolchain{Name: "GCC", Version: core.Version}); entry != nil {
		if gcc, err := entry.Load(); err == nil {
			if dep, ok := gcc.Dependency("binutils"); ok {
				return dep.Version
			}
		}
	}
	var releases []string
	for _, entry := range p.tree.Entries("binutils") {
		if rest, ok := strings.CutSuffix(entry.FileName, "-GCCcore-"+core.Version+".eb"); ok {
			releases = append(releases, strings.TrimPrefix(rest, "binutils-"))
		}
	}
	if len(releases) != 1 {
		return ""
	}
	return releases[0]
}

// buildDependencyAddition puts an entry first in builddependencies, where most files have binutils.
func (p *pass) buildDependencyAddition(entry string) []text.Edit {
	switch list := p.file.Param("builddependencies"); {
	case !list.Exists():
		return ifPossible(p.file.SetParam("builddependencies", "["+entry+"]"))
	case list.Len() == 0:
		return ifPossible(p.file.Append(list, entry))
	case list.Index(0).Index(0).Kind() == easyconfig.String:
		return ifPossible(p.file.InsertBefore(list.Index(0), entry))
	}
	return nil
}

func checkDependencyToolchains(p *pass) {
	for _, dep := range p.file.Dependencies() {
		written := dep.Entry.Index(3)
		if dep.Toolchain.IsZero() || !written.Exists() || dep.Toolchain == p.file.Toolchain() {
			continue
		}
		id, form := "dep-toolchain-form", "SYSTEM"
		switch {
		case written.Kind() == easyconfig.Bool:
			id = "dep-true-toolchain"
		case dep.Toolchain.IsSystem():
			if written.Get("version").Text() == "system" {
				continue
			}
		case written.Kind() == easyconfig.Tuple || p.mayLieBelow(dep.Toolchain):
			continue
		default:
			part := func(position int, key string) string {
				return p.file.Quote(written.Get(key).Or(written.Index(position)).Text())
			}
			form = fmt.Sprintf("(%s, %s)", part(0, "name"), part(1, "version"))
		}
		finding := p.reportAs(id, written.Site(), "the toolchain of %s is written as %s; write %s", dep.Name, abridged(written), form)
		p.offer(finding, "write "+form, func() ([]text.Edit, error) { return p.file.Replace(written, form) }).
			changing("dependencies", "builddependencies", "hiddendependencies")
	}
}

// mayLieBelow reports whether a toolchain is in the file's hierarchy, or whether that cannot be told.
func (p *pass) mayLieBelow(toolchain easyconfig.Toolchain) bool {
	if p.tree == nil {
		return !p.file.Toolchain().IsSystem()
	}
	hierarchy, err := p.tree.Hierarchy(p.file.Toolchain())
	return err != nil || slices.Contains(hierarchy, toolchain)
}

func checkOpenSSL(p *pass) {
	for _, entry := range p.file.Param("osdependencies").Items() {
		toolchain := p.file.Toolchain()
		hasWrapper := listed(gccToolchains, toolchain.Name) && version.Compare(toolchain.Version, "10.3.0") > 0 ||
			listed(yearToolchains, toolchain.Name) && version.Compare(toolchain.Version, "2021") >= 0
		name := firstString(entry, func(s string) bool { return strings.Contains(s, "libssl") || strings.Contains(s, "openssl") })
		if hasWrapper && name.Exists() {
			p.report(entry.Site(), "%s is required of the operating system; remove it, and depend on the OpenSSL wrapper of this generation", abridged(name))
		}
	}
}

func checkHDF5(p *pass) {
	for _, dep := range p.file.Dependencies() {
		if dep.Name != "HDF5" || dep.External {
			continue
		}
		major, rest, _ := strings.Cut(dep.Version, ".")
		rest, _, _ = strings.Cut(rest, ".")
		if minor, err := strconv.Atoi(rest); major == "1" && (err != nil || minor%2 == 1) {
			p.report(dep.VersionValue.Site(), "HDF5 %s is no stable release; use one whose second number is even", dep.Version)
		}
	}
}
