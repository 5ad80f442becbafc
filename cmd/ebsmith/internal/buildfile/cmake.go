package buildfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

const cmakeLists = "CMakeLists.txt"

func (r *reader) cmake(b *Build) {
	b.bound(cmakeBound(withoutComments(r.text(cmakeLists))))
	script := r.script(cmakeLists)
	project := firstMatch(`(?i)\bproject\s*\(\s*"?([\w.+-]+)`, script)
	script = strings.NewReplacer("${PROJECT_NAME}", project, "${CMAKE_PROJECT_NAME}", project).Replace(script)
	const inProject = `(?i:\bproject)\s*\((?:"[^"]*"|[^)"])*?`
	b.Homepage = firstMatch(inProject+`HOMEPAGE_URL\s+"?([^\s")$]+)`, script)
	b.Description = firstMatch(inProject+`DESCRIPTION\s+"([^"$]*)"`, script)
	for _, m := range allMatches(`(?i:\bfind_package)\s*\(\s*(\w+)([^)]*)`, script) {
		if tool := facts.ToolOfCMakePackage(m[1]); tool != "" {
			b.tool(tool, cmakeLists, cmakeLists+" looks for "+m[1])
			continue
		}
		library := requirement.Requirement{Kind: requirement.CMakePackage, Name: m[1], File: cmakeLists}
		if !strings.Contains(m[2], "REQUIRED") {
			library.Necessity = requirement.Optional
		}
		b.looksFor(library)
	}
	b.Installs = cmakeTargets(script)
}

// cmakeBound knows that CMake 4 refuses a project whose policies are those of a version below 3.5.
func cmakeBound(script string) (bound requirement.Requirement) {
	required := regexp.MustCompile(`(?i)\bcmake_minimum_required\s*\(\s*VERSION\s+"?` + dotted + `(?:\.\.\.` + dotted + `)?`).FindStringSubmatch(script)
	if required == nil {
		return bound
	}
	bound = atLeast(requirement.Software, "CMake", required[1], cmakeLists)
	if policies := cmp.Or(required[2], required[1]); version.Compare(policies, "3.5") < 0 {
		bound.Bounds.Below, bound.Bounds.LiftedBy = "4", "CMAKE_POLICY_VERSION_MINIMUM"
		bound.Reason = cmakeLists + " is written for CMake " + policies + ", which CMake 4 refuses"
	}
	return bound
}

// cmakeTargets takes the targets that are installed, or all of them if no install command names one.
func cmakeTargets(script string) Installs {
	in, installed, output := Installs{Evidence: cmakeLists}, map[string]bool{}, map[string]string{}
	for _, m := range allMatches(`(?i:\binstall)\s*\(\s*TARGETS([^)]*)`, script) {
		for word := range strings.FieldsSeq(m[1]) {
			installed[word] = true
		}
	}
	for _, m := range allMatches(`(?i:set_target_properties)\s*\(\s*([\w.+-]+)[^)]*?\bOUTPUT_NAME\s+"?([^\s")]+)`, script) {
		output[m[1]] = m[2]
	}
	targets := allMatches(`\b(?i:add_(executable|library))\s*\(\s*([\w.+-]+)(?:\s+(\w*)|\))`, script)
	selective := slices.ContainsFunc(targets, func(m []string) bool { return installed[m[2]] })
	sharedByDefault := firstMatch(`(BUILD_SHARED_LIBS\s+(?:"[^"]*"\s+)?(?:ON|TRUE))\b`, script) != ""
	for _, m := range targets {
		switch name, kind := cmp.Or(output[m[2]], m[2]), m[3]; {
		case selective && !installed[m[2]], slices.Contains([]string{"IMPORTED", "ALIAS", "OBJECT", "MODULE"}, kind):
		case strings.EqualFold(m[1], "executable"):
			add(&in.Programs, name)
		case kind == "INTERFACE":
			in.HasHeaderLibrary = true
		case kind == "SHARED" || kind != "STATIC" && sharedByDefault:
			add(&in.Libraries, name)
		default:
			add(&in.StaticLibraries, name)
		}
	}
	return in
}
