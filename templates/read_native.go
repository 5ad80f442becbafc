package templates

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// This file reads the build systems of compiled software. It only searches their text, which is enough for a guess.

var (
	// generators holds the software that turns a grammar into code, by the ending of the grammar's file.
	generators = map[string]string{".y": "Bison", ".yy": "Bison", ".l": "flex"}
	// cmakeTools holds the build tools by the names under which CMake looks for them.
	cmakeTools = map[string]string{"PkgConfig": "pkgconf", "BISON": "Bison", "FLEX": "flex"}
)

// script joins the build files of one name, the top one first, without comment lines and line continuations.
func (d *Draft) script(base string) string {
	texts := []string{d.archive.Text(base)}
	for file := range d.ownFiles() {
		if file != base && path.Base(file) == base {
			texts = append(texts, d.archive.Text(file))
		}
	}
	joined := strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r\n", "\n").Replace(strings.Join(texts, "\n"))
	return withoutComments(joined)
}

func (d *Draft) tool(name, reason string) { d.need(Need{Name: name, Build: true, Reason: reason}) }

// asksFor notes a library that the build looks for.
func (d *Draft) asksFor(name string) {
	if !strings.EqualFold(name, "threads") && !strings.EqualFold(name, "openmp") {
		collect(&d.found.asked, "", name)
	}
}

// needGenerators adds Bison and flex for grammars whose generated code is not in the archive.
func (d *Draft) needGenerators() {
	for file := range d.ownFiles() {
		stem := strings.TrimSuffix(file, path.Ext(file))
		generated := func(ending string) bool { return d.has(stem + ending) }
		if tool := generators[path.Ext(file)]; tool != "" && !slices.ContainsFunc([]string{".c", ".cc", ".cpp", ".tab.c"}, generated) {
			d.tool(tool, "the archive has "+file)
		}
	}
}

func (d *Draft) readAutotools() {
	configure := cmp.Or(d.script("configure.ac"), d.script("configure.in"))
	if !d.has("configure") && configure != "" {
		d.tool("Autotools", "the archive has no configure script yet")
		d.found.python["preconfigopts"] = literal("autoreconf -fi && ")
	}
	if strings.Contains(configure, "PKG_CHECK_MODULES") || strings.Contains(configure, "PKG_PROG_PKG_CONFIG") {
		d.tool("pkgconf", "configure uses pkg-config")
	}
	for _, m := range allMatches(`PKG_CHECK_MODULES\([^,]*,[\s\[]*([\w.+-]+)`, configure) {
		d.asksFor(m[1])
	}
	d.about(firstMatch(`AC_INIT\((?:[^,)]*,){4}[\s\[]*([^\s\])]+)`, configure), "")
	d.needGenerators()

	d.found.evidence = "Makefile.am"
	const installed = `(?m)^[ \t]*(bin_PROGRAMS|(?:dist_)?bin_SCRIPTS|lib_LTLIBRARIES|include_HEADERS)[ \t]*\+?=(.*)`
	for _, m := range allMatches(installed, d.script("Makefile.am")) {
		for name := range strings.FieldsSeq(m[2]) {
			name = path.Base(name)
			switch m[1] {
			case "include_HEADERS":
				collect(&d.found.files, "include/", name)
			case "lib_LTLIBRARIES":
				if library, ok := strings.CutPrefix(strings.TrimSuffix(name, ".la"), "lib"); ok {
					d.library(library)
				}
			default:
				d.program(name)
			}
		}
	}
}

func (d *Draft) readCMake() {
	script := d.script("CMakeLists.txt")
	project := firstMatch(`(?i)\bproject\s*\(\s*"?([\w.+-]+)`, script)
	script = strings.NewReplacer("${PROJECT_NAME}", project, "${CMAKE_PROJECT_NAME}", project).Replace(script)
	d.bound(d.cmakeBound(), true)
	inProject := `(?i:\bproject)\s*\((?:"[^"]*"|[^)"])*?`
	d.about(firstMatch(inProject+`HOMEPAGE_URL\s+"?([^\s")$]+)`, script), firstMatch(inProject+`DESCRIPTION\s+"([^"$]*)"`, script))
	for _, m := range allMatches(`(?i:\bfind_package)\s*\(\s*(\w+)([^)]*)`, script) {
		if tool := cmakeTools[m[1]]; tool != "" {
			d.tool(tool, "CMakeLists.txt looks for "+m[1])
		} else if strings.Contains(m[2], "REQUIRED") {
			d.asksFor(m[1])
		}
	}
	d.found.evidence = "CMakeLists.txt"
	d.readCMakeTargets(script)
}

// readCMakeTargets takes the targets that are installed, or all of them if no install command names one.
func (d *Draft) readCMakeTargets(script string) {
	installed, output := map[string]bool{}, map[string]string{}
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
			d.program(name)
		case kind == "INTERFACE":
			collect(&d.found.dirs, "", "include")
		case kind == "SHARED" || kind != "STATIC" && sharedByDefault:
			d.library(name)
		default:
			collect(&d.found.files, "lib/", "lib"+name+".a")
		}
	}
}

func (d *Draft) readMeson() {
	script := d.script("meson.build")
	script = strings.ReplaceAll(script, "meson.project_name()", "'"+firstMatch(`\bproject\s*\(\s*'([\w.+-]+)'`, script)+"'")
	d.bound(d.mesonBound(), true)
	for _, m := range allMatches(`\bdependency\s*\(\s*'([^']+)'`, script) {
		if d.asksFor(m[1]); len(d.found.asked) > 0 {
			d.tool("pkgconf", "meson.build looks for libraries")
		}
	}
	d.needGenerators()

	d.found.evidence = "meson.build"
	installs := regexp.MustCompile(`\binstall\s*:\s*true`)
	call := `\b(executable|library|shared_library|both_libraries|static_library)\s*\(\s*'([^']+)'((?:[^()]|\([^()]*\))*)`
	for _, m := range allMatches(call, script) {
		switch {
		case !installs.MatchString(m[3]):
		case m[1] == "executable":
			d.program(m[2])
		case m[1] == "static_library":
			collect(&d.found.files, "lib/", "lib"+m[2]+".a")
		default:
			d.library(m[2])
		}
	}
}

// readMake takes the programs from the usual variables of a Makefile, or else from its goal "all".
func (d *Draft) readMake() {
	makefile := cmp.Or(d.archive.Text("GNUmakefile"), d.archive.Text("makefile"), d.archive.Text("Makefile"))
	d.needGenerators()
	isAction := func(name string) bool {
		return slices.Contains(strings.Fields(firstMatch(`(?m)^\.PHONY[ \t]*:(.*)`, makefile)), name)
	}
	for _, expression := range []string{`(?m)^(?:PROG|PROGRAM|TARGET|BIN|EXE|EXEC)S?[ \t]*[:?]?=(.*)`, `(?m)^all[ \t]*:(.*)`} {
		names := strings.Fields(firstMatch(expression, makefile))
		for _, name := range names[:min(len(names), 4*maxPaths)] {
			if path.Ext(name) == "" && !isAction(name) {
				d.program(name)
			}
		}
		if len(d.found.programs) > 0 {
			d.found.evidence = "the Makefile"
			break
		}
	}
	names := each(d.found.programs, path.Base)
	if len(names) == 0 {
		names = []string{strings.ToLower(d.software.Name)}
		d.program(names[0])
		d.found.evidence = "the name"
	}
	d.found.python["files_to_copy"] = "[(" + list(each(names, literal)...) + ", 'bin')]"
	d.guess("files_to_copy", "taken from %s; compare them with what make builds", d.found.evidence)
}
