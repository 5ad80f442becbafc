package release

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const unreadRule = "release-unread"

func buildRules() []lint.Rule {
	const fetches = "include(FetchContent)\noption(DEMO_FETCH \"Download reed\" ON)\nif(DEMO_FETCH)\n" +
		"  FetchContent_Declare(reed URL https://example.org/reed.tar.gz)\n  FetchContent_MakeAvailable(reed)\nendif()\n"
	python := func(config string) lint.Example {
		return lint.Example{Text: "easyblock = 'PythonPackage'\n" + demoSource, Release: map[string]string{"pyproject.toml": config}}
	}
	return []lint.Rule{{
		ID: "easyblock-misfit", Severity: lint.Error,
		Finds: "A generic easyblock whose build file is not where the build starts, while the archive shows another way to build. " +
			"Also a `start_dir` that the archive does not have.",
		Why:  "Projects change their build system, or move it to a folder. The build then stops at its first command.",
		Bad:  lint.Example{Text: "easyblock = 'ConfigureMake'\n" + demoSource, Release: cmakeProject("")},
		Good: lint.Example{Text: demoCMake},
	}, {
		ID: "unknown-build-option", Severity: lint.Error,
		Finds: "An option in `configopts` that the release does not have, or a value that an option of Meson does not take. " +
			"It is an error for Meson, and otherwise a warning.",
		Why:  "Meson stops. CMake goes on, and builds what the option was meant to prevent.",
		Bad:  lint.Example{Text: demoCMake + "configopts = '-DDEMO_GUI=OFF'\n", Release: cmakeProject("option(DEMO_VIEWER \"Windows\" ON)\n")},
		Good: lint.Example{Text: demoCMake + "configopts = '-DDEMO_VIEWER=OFF'\n"},
	}, {
		ID: "build-downloads", Severity: lint.Warning, Harm: lint.MayStop,
		Finds: "A build that downloads, as with CMake's `FetchContent`, or a Python package that runs Cargo in a file without `crates`.",
		Why:   "Build nodes often have no network, and no checksum covers what is fetched.",
		Bad:   lint.Example{Text: demoCMake, Release: cmakeProject(fetches)},
		Good:  lint.Example{Text: demoCMake + "configopts = '-DDEMO_FETCH=OFF'\n"},
	}, {
		ID: unreadRule, Severity: lint.Warning,
		Finds: "An archive, a build file or a list of requirements that cannot be read.",
		Why:   "The other rules cannot tell what it asks for, so only a build will.",
		Bad:   python("[project\n"), Good: python("[project]\nname = \"demo\"\n"),
	}}
}

func (h *hearing) checkBuild(r Reading) {
	if r.Path == "" {
		return
	}
	place := placeOf(r.Source)
	if why := r.unread(); why != "" {
		h.ReportAs(unreadRule, place, "%scannot tell what the release requires: %s", r.owner(), why).StandsFor(r.Source.Name)
	}
	if r.misfit != "" {
		at := cmp.Or(r.option("start_dir").Site(), r.option("srcdir").Site(), r.option("easyblock").Site(), place)
		h.ReportAs("easyblock-misfit", at, "%s%s", r.owner(), r.misfit).StandsFor(r.Source.Name)
		return
	}
	for _, name := range r.unknown {
		f := h.ReportAs("unknown-build-option", cmp.Or(h.spanOf(&r, name), place), "%s%s has no option %s; remove it, or find its new name", r.owner(), r.Source.Name, name)
		if f.StandsFor(r.owner(), name); r.recipe.first() != buildfile.Meson || r.recipe.steered != "" {
			f.Soften()
		}
	}
	for _, v := range r.Of(r.recipe.first()).Refused {
		f := h.ReportAs("unknown-build-option", cmp.Or(h.spanOf(&r, v.Option), place), "%sthe option %s of %s does not take %q; it takes %s",
			r.owner(), v.Option, r.Source.Name, v.Value, text.Some(v.Choices, 6))
		if f.StandsFor(r.owner(), v.Option); r.recipe.steered != "" {
			f.Soften()
		}
	}
	h.checkDownloads(&r)
}

// unread says what kept the build files from being read. A source that is no archive may well be built with make.
func (r *Reading) unread() string {
	if r.recipe.first() == "" || r.recipe.first() == buildfile.Make && r.Absent != "" {
		return ""
	}
	var faults []string
	for _, fault := range r.Damaged {
		faults = append(faults, fault.String())
	}
	unlisted := ""
	if r.misfit == "" {
		unlisted = r.Of(r.recipe.own[len(r.recipe.own)-1]).Unlisted
	}
	return cmp.Or(r.Absent, text.Some(faults, 3), unlisted)
}

// spanOf returns where configopts name an option.
func (h *hearing) spanOf(r *Reading, name string) text.Span {
	for at, rest := 0, h.Source; r.owner() == "" && strings.Contains(rest, "-D"+name); rest = h.Source[at:] {
		start := at + strings.Index(rest, "-D"+name)
		if at = start + len("-D"+name); strings.HasPrefix(h.Source[at:], "=") || strings.HasPrefix(h.Source[at:], ":") {
			return text.Span{Start: start, End: at}
		}
	}
	return r.option("configopts").Site()
}

func (h *hearing) checkDownloads(r *Reading) {
	var downloads []string
	var subject string
	for _, need := range requirement.OfKind(r.Of(r.recipe.first()).Requires, requirement.Download) {
		if what := need.Name + " (" + need.Place() + ")"; need.Necessity == requirement.Required && !slices.Contains(downloads, what) && r.editorOf(need, false) == "" {
			downloads, subject = append(downloads, what), need.Name
		}
	}
	if downloads != nil {
		h.ReportAs("build-downloads", placeOf(r.Source), "%sthe build downloads %s; turn that off, or give it a source or a dependency to use",
			r.owner(), text.Some(downloads, 3)).Subject = subject
	}
	hasCargoClass := h.File.Param("crates").Exists() || h.File.Easyblock().Is("Cargo")
	if !hasCargoClass && !r.vendors && !isWheel(r.Source) && r.runsCargo() && len(r.Of(buildfile.Cargo).Locks.Crates) > 0 {
		h.ReportAs("build-downloads", placeOf(r.Source), "%s is built with Cargo, which downloads its crates; use the easyblock Cargo%s, and `lint --sources --fix` lists them",
			r.Source.Name, h.File.EasyblockName())
	}
}
