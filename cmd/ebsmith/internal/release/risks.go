package release

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/checksum/archive"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// This file has the faults that stop most builds, but that cannot be told for certain.

const (
	gitModules    = ".gitmodules"
	maxSubmodules = 50
)

func riskRules() []lint.Rule {
	tested := cmakeProject("include(CTest)\nif(BUILD_TESTING)\n  find_package(Reed REQUIRED)\nendif()\n")
	hollow, whole := cmakeProject("add_subdirectory(ext/knot)\n"), cmakeProject("add_subdirectory(ext/knot)\n")
	hollow[gitModules] = "[submodule \"knot\"]\npath = ext/knot\n"
	whole[gitModules], whole["ext/knot/CMakeLists.txt"] = hollow[gitModules], "project(knot C)\n"
	return []lint.Rule{{
		ID: "test-requirement-missing", Severity: lint.Warning, Harm: lint.MayStop,
		Finds: "A requirement of the tests, examples or documents that no dependency brings, where CMake or Meson builds them with the file's options.",
		Why:   "They are configured with the rest, so the build stops even if nobody runs them.",
		Bad:   lint.Example{Text: demoCMake, Release: tested},
		Good:  lint.Example{Text: demoCMake + "configopts = '-DBUILD_TESTING=OFF'\n"},
	}, {
		ID: "submodule-missing", Severity: lint.Warning, Harm: lint.MayStop,
		Finds: "A git submodule that a main build file names and the archive lacks, in a file with no further source. " +
			"One that the build also looks for as a library is exempt.",
		Why:  "The archive of a tag on GitHub has only empty folders in their place.",
		Bad:  lint.Example{Text: demoCMake, Release: hollow},
		Good: lint.Example{Text: demoCMake, Release: whole},
	}}
}

// A submodule is a folder that the archive lacks, with the build file that names it.
type submodule struct{ folder, namedIn string }

var submodulePath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*path\s*=\s*([\w./+-]+)\s*$`) })

// emptySubmodules returns those that the build names. One that it also looks for as a library is only a fall-back.
func emptySubmodules(unpacked *archive.Archive, start string, release buildfile.Release) (empty []submodule) {
	matches := submodulePath().FindAllStringSubmatch(unpacked.Text(gitModules), maxSubmodules)
	if matches == nil {
		return nil
	}
	bare := func(name string) string {
		return strings.TrimPrefix(strings.ReplaceAll(facts.PythonName(name), "-", ""), "lib")
	}
	var sought, bypassed []string
	for _, build := range release.Builds {
		bypassed = append(bypassed, build.Bypassed...)
		for _, need := range build.Requires {
			if need.Necessity != requirement.Off {
				sought = append(sought, bare(need.Name))
			}
		}
	}
	files := unpacked.Files()
	for _, m := range matches {
		folder, name := m[1], bare(path.Base(m[1]))
		isSought := slices.ContainsFunc(sought, func(asked string) bool {
			return strings.Contains(asked, name) || len(asked) > 2 && strings.Contains(name, asked)
		})
		isThere := slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(file, folder+"/") })
		if slices.Contains(bypassed, folder) {
			continue
		}
		if isSought || isThere || facts.ServesOnlyAuthors(path.Base(folder)) || strings.Contains(folder, "test") || strings.Contains(folder, "doc") {
			continue
		}
		if at := slices.IndexFunc(files, func(file string) bool {
			isMain := path.Dir(file) == start || path.Dir(file) == path.Join(start, "cmake")
			return isMain && buildfile.IsBuildFile(file) && strings.Contains(unpacked.Text(file), folder) && !isSpareMakefile(unpacked, file)
		}); at >= 0 {
			empty = append(empty, submodule{folder, files[at]})
		}
	}
	return empty
}

// isSpareMakefile tells a variant such as Makefile.arm that the Makefile beside it does not name.
func isSpareMakefile(unpacked *archive.Archive, file string) bool {
	usual, variant, _ := strings.Cut(path.Base(file), ".")
	text := unpacked.Text(path.Join(path.Dir(file), usual))
	return strings.EqualFold(usual, "Makefile") && variant != "" && variant != "am" && text != "" &&
		!strings.Contains(text, path.Base(file)) && !strings.Contains(text, usual+".$")
}

func (h *hearing) checkSubmodules(r *Reading) {
	isSource := func(source easyconfig.Source) bool { return source.Kind == easyconfig.KindSource }
	if r.recipe.steered != "" || slices.ContainsFunc(r.Source.List.Sources[1:], isSource) {
		return
	}
	for _, empty := range r.submodules {
		name := path.Base(empty.folder)
		_, isDependency := h.File.Dependency(name)
		if !isDependency && !mentions(r.recipe.prefixes, name) && !mentions(r.recipe.prefixes, "submodule") {
			h.ReportAs("submodule-missing", placeOf(r.Source), "%s%s names %s, a git submodule that the archive lacks; add it as a source or a dependency, or take an archive that has it",
				r.owner(), empty.namedIn, empty.folder).StandsFor(r.owner(), empty.folder)
		}
	}
}

// checkExtras names each thing once, and leaves to the other rules what the software itself requires.
func (h *hearing) checkExtras(r *Reading, suppliers *needs.Suppliers) {
	if r.recipe.steered != "" {
		return
	}
	build, said := r.Of(r.recipe.first()), map[string]bool{}
	for _, need := range build.Requires {
		said[need.Name] = said[need.Name] || need.Necessity == requirement.Required
	}
	for _, extra := range build.Extras {
		if extra.IsUnsure || said[extra.Name] || r.editorOf(extra.Requirement, false) != "" || r.bringerOf(extra.Requirement) != "" {
			continue
		}
		said[extra.Name] = true
		if extra.Kind == requirement.Download { // a loop may fetch many
			if said[extra.Place()] {
				continue
			}
			said[extra.Place()] = true
		}
		wayOut := "no option is known to leave them out"
		if extra.Off != "" {
			wayOut = extra.Off + " leaves them out"
		}
		if extra.Kind == requirement.Download {
			h.ReportAs("build-downloads", placeOf(r.Source), "%sthe build downloads %s (%s) for tests or examples; %s", r.owner(), extra.Name, extra.Place(), wayOut)
		} else if supply := suppliers.Find(extra.Requirement); !supply.Has {
			h.ReportAs("test-requirement-missing", placeOf(r.Source), "%s%s for tests or examples, which no dependency brings; %s, and %s",
				r.owner(), extra.Why(), supply.Lack(extra.Requirement), wayOut).StandsFor(r.owner(), extra.Name)
		}
	}
}

func (h *hearing) checkRisks() {
	var suppliers *needs.Suppliers
	if h.Tree != nil {
		suppliers = h.judge.suppliers(h.Tree).For(h.File)
	}
	for i := range h.readings {
		if r := &h.readings[i]; r.misfit == "" {
			h.checkSubmodules(r)
			if suppliers != nil {
				h.checkExtras(r, suppliers)
			}
		}
	}
}
