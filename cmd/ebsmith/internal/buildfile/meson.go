package buildfile

import (
	"regexp"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

func (r *reader) meson(b *Build) {
	const file = "meson.build"
	b.bound(atLeast(requirement.Software, "Meson", firstMatch(`meson_version\s*:\s*'\s*>=?\s*`+dotted, withoutComments(r.text(file))), file))
	script := r.script(file)
	script = strings.ReplaceAll(script, "meson.project_name()", "'"+firstMatch(`\bproject\s*\(\s*'([\w.+-]+)'`, script)+"'")
	for _, m := range allMatches(`\bdependency\s*\(\s*'([^']+)'`, script) {
		if b.looksFor(requirement.Requirement{Kind: requirement.PkgConfig, Name: m[1], File: file}) {
			b.tool("pkgconf", file, file+" looks for libraries")
		}
	}
	r.generators(b)

	b.Installs.Evidence = file
	installs := regexp.MustCompile(`\binstall\s*:\s*true`)
	call := `\b(executable|library|shared_library|both_libraries|static_library)\s*\(\s*'([^']+)'((?:[^()]|\([^()]*\))*)`
	for _, m := range allMatches(call, script) {
		switch {
		case !installs.MatchString(m[3]):
		case m[1] == "executable":
			add(&b.Installs.Programs, m[2])
		case m[1] == "static_library":
			add(&b.Installs.StaticLibraries, m[2])
		default:
			add(&b.Installs.Libraries, m[2])
		}
	}
}
