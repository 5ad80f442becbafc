package buildfile

import (
	"cmp"
	"path"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

func (r *reader) autotools(b *Build) {
	const file = "configure.ac"
	configure := cmp.Or(r.script(file), r.script("configure.in"))
	if b.Unconfigured = !r.has(path.Join(r.start, "configure")) && configure != ""; b.Unconfigured {
		b.tool("Autotools", file, "the archive has no configure script yet")
	}
	if strings.Contains(configure, "PKG_CHECK_MODULES") || strings.Contains(configure, "PKG_PROG_PKG_CONFIG") {
		b.tool("pkgconf", file, "configure uses pkg-config")
	}
	for _, m := range allMatches(`PKG_CHECK_MODULES\([^,]*,[\s\[]*([\w.+-]+)`, configure) {
		b.looksFor(requirement.Requirement{Kind: requirement.PkgConfig, Name: m[1], File: file})
	}
	b.Homepage = firstMatch(`AC_INIT\((?:[^,)]*,){4}[\s\[]*([^\s\])]+)`, configure)
	r.generators(b)
	b.Installs = automakeTargets(r.script("Makefile.am"))
}

func automakeTargets(script string) Installs {
	in := Installs{Evidence: "Makefile.am"}
	for _, m := range allMatches(`(?m)^[ \t]*(bin_PROGRAMS|(?:dist_)?bin_SCRIPTS|lib_LTLIBRARIES|include_HEADERS)[ \t]*\+?=(.*)`, script) {
		for name := range strings.FieldsSeq(m[2]) {
			name = path.Base(name)
			switch m[1] {
			case "include_HEADERS":
				add(&in.Headers, name)
			case "lib_LTLIBRARIES":
				if library, ok := strings.CutPrefix(strings.TrimSuffix(name, ".la"), "lib"); ok {
					add(&in.Libraries, library)
				}
			default:
				add(&in.Programs, name)
			}
		}
	}
	return in
}
