package release

import (
	"cmp"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// VersionRule is the id of the rule for a dependency that is out of bounds.
const VersionRule = "requirement-version"

const demoCMake = "easyblock = 'CMakeMake'\n" + demoSource

// cmakeProject is a release with one build file.
func cmakeProject(body string) map[string]string {
	return map[string]string{"CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(Demo C)\n" + body}
}

func requirementRules() []lint.Rule {
	reed := func(versions ...string) map[string]string {
		files := map[string]string{}
		for _, version := range versions {
			files["r/reed/reed-"+version+".eb"] = "name = 'reed'\nversion = '" + version + "'\n"
		}
		return files
	}
	with := func(version string) string { return demoCMake + "dependencies = [('reed', '" + version + "')]\n" }
	return []lint.Rule{{
		ID: "requirement-missing", Severity: lint.Error,
		Finds: "A library, a program or a package that the release requires, with the file's options, and that no dependency brings. " +
			"It is a warning where the build may get by, as when a command edits the build file or the system may have the tool.",
		Why:  "The build stops, or it works only on machines that happen to have the thing.",
		Fix:  "Adds the dependency, if the generation has an easyconfig for it.",
		Bad:  lint.Example{Text: demoCMake, Release: cmakeProject("find_package(Reed REQUIRED)\n"), Files: reed("2.0")},
		Good: lint.Example{Text: with("2.0"), Files: reed("2.0")},
	}, {
		ID: VersionRule, Severity: lint.Error,
		Finds: "A dependency whose version the release does not accept. That includes CMake 4 for a project that is written for CMake before 3.5. " +
			"It is a warning where nothing checks the version, as for the build requirements of a Python package.",
		Why:  "The build or its `pip check` stops.",
		Fix:  "Takes a version within the bounds, if the generation has one that fits the other dependencies.",
		Bad:  lint.Example{Text: with("1.0"), Release: cmakeProject("find_package(Reed 2.0 REQUIRED)\n"), Files: reed("1.0", "2.0")},
		Good: lint.Example{Text: with("2.0"), Files: reed("1.0", "2.0")},
	}, {
		ID: "requirement-optional", Severity: lint.Hint,
		Finds: "Software that the release uses if it finds it, or under a condition that cannot be decided, and that the generation has but the file does not.",
		Why:   "The build takes the system's copy where there is one, so its result depends on the machine.",
		Bad:   lint.Example{Text: demoCMake, Release: cmakeProject("find_package(Reed)\n"), Files: reed("2.0")},
		Good:  lint.Example{Text: with("2.0"), Files: reed("2.0")},
	}}
}

func (h *hearing) checkRequirements() {
	if h.Tree == nil || !slices.ContainsFunc(h.readings, func(r Reading) bool { return r.Builds != nil }) {
		return
	}
	demands := h.judge.DemandsOn(h.File, h.Tree, h.readings)
	for i := range h.readings {
		for _, unread := range demands.Unread[&h.readings[i]] {
			h.ReportAs(unreadRule, placeOf(h.readings[i].Source), "%s%s", h.readings[i].owner(), unread.Text)
		}
	}
	// What a dependency without an easyconfig would bring along is not known.
	isPartial := len(demands.Gaps) > 0 && len(h.FindingsOf("dep-missing")) > 0
	for _, g := range demands.Gaps {
		var f *lint.Finding
		switch {
		case g.Necessity != requirement.Required:
			if g.Offer != nil && g.Have.By == "" {
				h.ReportAs("requirement-optional", placeOf(g.Reading.Source), "%s%s can use %s; %s", g.Reading.owner(), g.Place(), g, g.lack)
			}
			continue
		case g.Have.By != "":
			f = h.reportVersion(g, demands)
		default:
			f = h.reportMissing(g, demands)
			if isPartial && g.Stops() {
				g.Leeway = "a missing dependency may bring it"
			}
		}
		// That another file got by with the same fault may excuse a lack, but not a version that the build refuses.
		if f.StandsFor(g.Fault()); g.Have.By != "" && !g.IsPackage() {
			f.StandsFor(g.Fault(), h.File.FileName())
		}
		if f.Subject = g.Name; !g.Stops() {
			f.Message += "; " + cmp.Or(g.Excuse, g.Leeway)
			f.Soften()
		}
	}
}

func (h *hearing) reportMissing(g Gap, demands Demands) *lint.Finding {
	why := g.Why()
	if g.Reason != "" {
		why += ", so the build needs " + g.Name
	}
	f := h.ReportAs("requirement-missing", placeOf(g.Reading.Source), "%s%s, which no dependency brings; %s", g.Reading.owner(), why, g.lack)
	if dep, ok := g.AsDependency(h.File, h.Tree); ok {
		h.offerSolved(f, "add "+dep.Name, bump.Request{Deps: []bump.Dep{dep}, Bounds: demands.Limits.Bounds()})
	}
	return f
}

func (h *hearing) reportVersion(g Gap, demands Demands) *lint.Finding {
	dep, isDirect := h.File.Dependency(g.Have.By)
	place := placeOf(g.Reading.Source)
	if isDirect {
		place = dep.Entry.Site()
	}
	var f *lint.Finding
	if g.Have.By == g.Software && !g.IsPackage() && g.Kind != requirement.PerlModule {
		f = h.ReportAs(VersionRule, place, "%s %s will not do: %s%s", g.Have.By, g.Have.Version, g.Reading.owner(), g.Why())
	} else {
		f = h.ReportAs(VersionRule, place, "%s%s, but %s has %s", g.Reading.owner(), g.Why(), g.Have.By, g.Have.Version)
	}
	if lifted := g.Bounds; lifted.LiftedBy != "" {
		if lifted.Below = ""; lifted.Allows(g.Have.Version) {
			f.Message += "; take an older " + g.Have.By + ", or add -D" + lifted.LiftedBy + "=" + facts.OldestCMakePolicy + " to configopts"
		}
	}
	if isDirect && demands.Limits.On(dep.Name).Excludes(dep.Version) {
		h.offerSolved(f, "take another version of "+dep.Name, bump.Request{Bounds: demands.Limits.Bounds()})
	}
	return f
}

// offerSolved offers the edit that bump would make, unless that renames the file or leaves something open.
func (h *hearing) offerSolved(f *lint.Finding, title string, request bump.Request) {
	if h.judge.Solver == nil || !h.CanAffordMore() {
		return
	}
	h.offer(f, title, func() (*easyconfig.File, error) {
		h.judge.solving.Lock()
		defer h.judge.solving.Unlock()
		result, err := bump.File(h.judge.Solver.In(h.Tree), h.File, request)
		if err != nil || result.Remarks.HasOpen() || result.File.FileName() != h.File.FileName() {
			return nil, err
		}
		return result.File, nil
	}, easyconfig.Runtime.Param(), easyconfig.Build.Param())
}
