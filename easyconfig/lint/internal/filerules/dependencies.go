package filerules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// DependencyRules are about the dependencies that upstream demands or refuses.
func DependencyRules() []lint.Rule {
	const onCore = "toolchain = {'name': 'GCCcore', 'version': '13.3.0'}\n"
	const built = onCore + "sources = [SOURCE_TAR_GZ]\n"
	generation := map[string]string{
		"g/GCCcore/GCCcore-13.3.0.eb":                "name = 'GCCcore'\nversion = '13.3.0'\n",
		"b/binutils/binutils-2.42-GCCcore-13.3.0.eb": "name = 'binutils'\nversion = '2.42'\n" + onCore,
	}
	return slices.Concat(
		lint.Together(lint.NeedsValues, checkBinutils,
			lint.Rule{
				ID: "binutils-missing", Severity: lint.Error, Scope: lint.ScopeTree,
				Finds: "A file that builds something with GCCcore, but has neither binutils nor GCC among its direct dependencies. " +
					"Easyblocks that only unpack are exempt.",
				Why:  "GCCcore has no assembler and linker, so the build would use those of the operating system.",
				Fix:  "Adds the binutils of that GCCcore as a build dependency.",
				Bad:  lint.Example{Text: built, Files: generation},
				Good: lint.Example{Text: built + "builddependencies = [('binutils', '2.42')]\n", Files: generation},
			},
			lint.Rule{
				ID: "gcccore-no-sources", Severity: lint.Error, Scope: lint.ScopeTree,
				Finds: "A file with GCCcore that has no sources and no extensions, and whose easyblock is no bundle.",
				Why:   "There is nothing to build, and upstream's test for binutils crashes on it.",
				Bad:   lint.Example{Text: onCore},
				Good:  lint.Example{Text: "easyblock = 'Bundle'\n" + onCore},
			}),
		lint.Together(lint.NeedsValues, checkDependencyToolchains,
			lint.Rule{
				ID: "dep-true-toolchain", Severity: lint.Error, Scope: lint.ScopeTree,
				Finds: "`True` as the fourth item of a dependency, unless the file has the system toolchain itself.",
				Why:   "It is the old way to write `SYSTEM`, and does not say what it means.",
				Fix:   "Writes `SYSTEM`.",
				Bad:   lint.Example{Text: onCore + "dependencies = [('Java', '17', '', True)]\n"},
				Good:  lint.Example{Text: onCore + "dependencies = [('Java', '17', '', SYSTEM)]\n"},
			},
			lint.Rule{
				ID: "dep-toolchain-form", Severity: lint.Error, Scope: lint.ScopeTree,
				Finds: "A dependency on a toolchain outside the file's own hierarchy that is not written as `SYSTEM` or as a tuple of name and version.",
				Why:   "EasyBuild writes it back in that form, and upstream requires that a file stays the same when it does.",
				Fix:   "Writes that form.",
				Bad:   lint.Example{Text: "dependencies = [('zlib', '1.3.1', '', {'name': 'GCCcore', 'version': '13.3.0'})]\n"},
				Good:  lint.Example{Text: "dependencies = [('zlib', '1.3.1', '', ('GCCcore', '13.3.0'))]\n"},
			}),
		[]lint.Rule{
			{
				ID: "openssl-osdep", Severity: lint.Error, Scope: lint.ScopeTree,
				Finds: "OpenSSL in `osdependencies`, with a toolchain of generation 2021a or later.",
				Why:   "The OpenSSL wrapper uses the system's library where that is fit, and builds one where it is not.",
				Bad:   lint.Example{Text: onCore + "osdependencies = [OS_PKG_OPENSSL_DEV]\n"},
				Good:  lint.Example{Text: onCore + "dependencies = [('OpenSSL', '3', '', SYSTEM)]\n"},
				Needs: lint.NeedsValues, Check: checkOpenSSL,
			},
			{
				ID: "hdf5-odd", Severity: lint.Error, Scope: lint.ScopeTree,
				Finds: "A direct dependency on an HDF5 1.x whose second version number is odd or missing.",
				Why:   "Those are HDF5's development releases, whose file format may still change. From 2.0 on, every release is stable.",
				Bad:   lint.Example{Text: "dependencies = [('HDF5', '1.13.1')]\n"},
				Good:  lint.Example{Text: "dependencies = [('HDF5', '1.14.5')]\n"},
				Needs: lint.NeedsValues, Check: checkHDF5,
			},
		},
	)
}

func checkBinutils(p *lint.Pass) {
	toolchain := p.File.Toolchain()
	if toolchain.Name != facts.GCCcore {
		return
	}
	if !inspect.SetsAny(p, "sources", "crates", "exts_list", "components") {
		if _, isBundle := p.File.Easyblock().Parameter("components"); !isBundle && p.File.Easyblock() != nil {
			p.ReportAs("gcccore-no-sources", inspect.ParamSpan(p, "sources", "toolchain"),
				"there is nothing for %s to build with %s; add sources or extensions, or use the easyblock Bundle", p.File.EasyblockName(), toolchain)
		}
		return
	}
	providesLinker := func(dep easyconfig.Dependency) bool { return facts.BringsLinker(dep.Name) }
	if slices.ContainsFunc(p.File.Dependencies(), providesLinker) || exempt(p, "binutils-missing") ||
		toolchain.Version == "system" && facts.IsBuiltBeforeBinutils(p.File.Name()) {
		return
	}
	entry, edits := facts.Binutils, []text.Edit(nil)
	if release := binutilsOf(p, toolchain); release != "" {
		entry = fmt.Sprintf("(%s, %s)", p.File.Quote(facts.Binutils), p.File.Quote(release))
		edits = buildDependencyAddition(p, entry)
	}
	p.ReportAs("binutils-missing", inspect.ParamSpan(p, "builddependencies", "toolchain"), "%s has no assembler or linker; add %s to builddependencies", toolchain, entry).
		WithFix("add "+entry, edits...).Changing("builddependencies")
}

// binutilsOf returns the version of binutils that goes with a GCCcore: that of its GCC, or the only one built with it.
func binutilsOf(p *lint.Pass, core easyconfig.Toolchain) string {
	if p.Tree == nil {
		return ""
	}
	if entry := p.Tree.FindToolchain(easyconfig.Toolchain{Name: facts.GCC, Version: core.Version}); entry != nil {
		if gcc, err := entry.Load(); err == nil {
			if dep, ok := gcc.Dependency(facts.Binutils); ok {
				return dep.Version
			}
		}
	}
	var releases []string
	for _, entry := range p.Tree.Entries(facts.Binutils) {
		if rest, ok := strings.CutSuffix(entry.FileName, "-"+core.Name+"-"+core.Version+".eb"); ok {
			releases = append(releases, strings.TrimPrefix(rest, facts.Binutils+"-"))
		}
	}
	if len(releases) != 1 {
		return ""
	}
	return releases[0]
}

// buildDependencyAddition puts an entry first in builddependencies, where most files have binutils.
func buildDependencyAddition(p *lint.Pass, entry string) []text.Edit {
	switch list := p.File.Param("builddependencies"); {
	case !list.Exists():
		return inspect.IfPossible(p.File.SetParam("builddependencies", "["+entry+"]"))
	case list.Len() == 0:
		return inspect.IfPossible(p.File.Append(list, entry))
	case list.Index(0).Index(0).Kind() == easyconfig.String:
		return inspect.IfPossible(p.File.InsertBefore(list.Index(0), entry))
	}
	return nil
}

func checkDependencyToolchains(p *lint.Pass) {
	for _, dep := range p.File.Dependencies() {
		written := dep.Entry.Index(3)
		if dep.Toolchain.IsZero() || !written.Exists() || dep.Toolchain == p.File.Toolchain() {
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
		case written.Kind() == easyconfig.Tuple || mayLieBelow(p, dep.Toolchain):
			continue
		default:
			part := func(position int, key string) string {
				return p.File.Quote(written.Get(key).Or(written.Index(position)).Text())
			}
			form = fmt.Sprintf("(%s, %s)", part(0, "name"), part(1, "version"))
		}
		finding := p.ReportAs(id, written.Site(), "the toolchain of %s is written as %s; write %s", dep.Name, inspect.Abridged(written), form)
		p.Offer(finding, "write "+form, func() ([]text.Edit, error) { return p.File.Replace(written, form) }).
			Changing("dependencies", "builddependencies", "hiddendependencies")
	}
}

// mayLieBelow reports whether a toolchain is in the file's hierarchy, or whether that cannot be told.
func mayLieBelow(p *lint.Pass, toolchain easyconfig.Toolchain) bool {
	if p.Tree == nil {
		return !p.File.Toolchain().IsSystem()
	}
	hierarchy, err := p.Tree.Hierarchy(p.File.Toolchain())
	return err != nil || slices.Contains(hierarchy, toolchain)
}

func checkOpenSSL(p *lint.Pass) {
	for _, entry := range p.File.Param("osdependencies").Items() {
		toolchain := p.File.Toolchain()
		name := inspect.FirstString(entry, func(s string) bool { return strings.Contains(s, "libssl") || strings.Contains(s, "openssl") })
		if facts.HasOpenSSLWrapper(toolchain.Name, toolchain.Version) && name.Exists() {
			p.Report(entry.Site(), "%s is required of the operating system; remove it, and depend on the OpenSSL wrapper of this generation", inspect.Abridged(name))
		}
	}
}

func checkHDF5(p *lint.Pass) {
	for _, dep := range p.File.Dependencies() {
		major, rest, _ := strings.Cut(dep.Version, ".")
		if dep.External || !facts.IsEvenWhenStable(dep.Name, major) {
			continue
		}
		rest, _, _ = strings.Cut(rest, ".")
		if minor, err := strconv.Atoi(rest); err != nil || minor%2 == 1 {
			p.Report(dep.VersionValue.Site(), "%s %s is no stable release; use one whose second number is even", dep.Name, dep.Version)
		}
	}
}
