package buildfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// A nativeCase is a release, the words for its build, and what must be read from it.
type nativeCase struct {
	files       files
	words, want string
}

func readNative(system System, archive files, words string) (Build, []Damage) {
	release := Read(archive, Options{Systems: []System{system}, Configure: strings.Fields(words), Make: strings.Fields(words)})
	return release.Of(system), release.Damaged
}

// outline words a build. A requirement is followed by its line if it is required, by "?" if optional and by "??" if unknown.
func outline(b Build, damaged []Damage) string {
	var parts []string
	for _, r := range b.Requires {
		if r.Name != facts.Pkgconf && r.Name != facts.Autotools {
			ending := []string{fmt.Sprint(":", r.Line), "?", "??", "(off by " + r.Switch + ")"}[r.Necessity]
			parts = append(parts, strings.Join(append([]string{r.String()}, r.Others...), "|")+ending)
		}
	}
	in := b.Installs
	lists := map[string][]string{
		"bin": in.Programs, "so": in.Libraries, "a": in.StaticLibraries, "h": slices.Concat(in.Headers, in.Others), "made": b.Products, "unheeded": b.Unheeded,
	}
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		if len(lists[name]) > 0 {
			parts = append(parts, fmt.Sprint(name, lists[name]))
		}
	}
	for _, d := range damaged {
		parts = append(parts, d.String())
	}
	return strings.Join(parts, " ")
}

func checkNative(t *testing.T, system System, cases map[string]nativeCase) {
	t.Helper()
	for name, c := range cases {
		if got := outline(readNative(system, c.files, c.words)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

const (
	link    = "\nwren: a.c\n\t$(CC) -o $@ $^ $(L)\n"
	tooLong = " cannot be read: it takes more than 12000000 steps"
	tooDeep = " cannot be read: it nests more than 400 levels deep"
)

var makeCases = map[string]nativeCase{
	"flavours":       {files{"Makefile": "A = -lreed\nL := $(A)\nA = -lsedge\nL ?= -lrush\nL += \\\n -lknot -lm" + link}, "", "reed:1 knot:6 made[wren]"},
	"as it is saved": {files{"Makefile": "\ufeffL = -lreed # caf\xe9\r\nWren: a.c\r\n\tgcc -o Wren a.c $(L)"}, "", "reed:1 made[Wren]"},
	"command line":   {files{"Makefile": "L = -lreed\nifeq ($(K),1)\noverride L += -lknot\nendif" + link}, "L= K=1", "knot:3 made[wren]"},
	"an option":      {files{"Makefile": "ifdef KNOT\nL = -lknot\nendif" + link}, "", "knot(off by KNOT) made[wren]"},
	"Linux":          {files{"Makefile": "ifeq ($(shell uname -s),Darwin)\nL = $(X)\nelse ifeq ($(shell uname -m),arm64)\nelse\nL = -lreed\nendif" + link}, "", "reed:5 made[wren]"},
	"undecided":      {files{"Makefile": "L = -lreed\nifeq ($(shell hostname),a)\nL += -lknot\nendif" + link}, "", "reed:1 knot?? made[wren]"},
	"an open word":   {files{"Makefile": "L = -lreed" + link}, "$FLAGS", "reed??"},
	"a lost include": {files{"Makefile": "L = -lreed\ninclude site.mk" + link}, "", "reed?? made[wren]"},
	"a user's file":  {files{"Makefile": "L = -lreed\n-include site.mk" + link}, "", "reed:1 made[wren]"},
	"only the goal":  {files{"Makefile": "all: wren\ncheck:\n\tcc -o t t.c -lknot" + link}, "", "made[wren]"},
	"pkg-config":     {files{"Makefile": "L = $(shell pkg-config --libs reed) `knot-config --libs`" + link}, "", "reed:1 knot-config:1 made[wren]"},
	"a probe":        {files{"Makefile": "L := $(shell pkg-config --libs reed)\nifeq ($(L),)\nX = 1\nendif" + link}, "", "reed? made[wren]"},
	"a compiler":     {files{"Makefile": "CC = mpicc" + link}, "", "mpicc:3 made[wren]"},
	"built-in rules": {files{"Makefile": "LDLIBS = -lreed\nall: $(basename $(wildcard *.c))", "Wren.c": ""}, "", "reed:1 made[Wren]"},
	"templates": {
		files{"Makefile": "all: a b\ndefine P\n$(1): $(1).c\n\tcc -o bin/$$@ -lreed\nendef\n$(foreach p,a b,$(eval $(call P,$(p))))"}, "", "reed:4 made[bin/a bin/b]",
	},
	"folders": {
		files{
			"Makefile":     "all:\n\tfor d in lib src; do $(MAKE) -C $$d; done\n\tcd tests && make\n\tmv src/wren .\ninstall:\n\tinstall -m 755 wren $(P)/bin",
			"lib/Makefile": "libown.a:\n\t$(AR) rc $@", "src/Makefile": "include ../c.mk" + link, "c.mk": "L = -L../lib -lown -lreed", "tests/Makefile": "L = -lknot" + link,
		}, "", "reed:1 bin[wren] made[lib/libown.a wren]",
	},
	"lists of headers": {files{"Makefile": "L = -lreed\ninclude Depend.list\n-include a.deps" + link}, "", "reed:1 made[wren]"},
	"find": {
		files{"Makefile": "L = -lreed\nall: $(basename $(shell find ./src -type f -name '*.c'))\nLDLIBS = $(L)\n-include $(shell find . -name '*.d')", "src/a/b.c": "", "c.c": ""},
		"", "reed:1 made[src/a/b]",
	},
	"lists elsewhere": {files{"Makefile": "L = -lreed\ninclude $(wildcard $(HOME)/*.d)" + link}, "", "reed:1 made[wren]"},
	"its own folder":  {files{"Makefile": "TOP := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))\ninclude $(TOP)/a.mk" + link, "a.mk": "L = -lreed"}, "", "reed:1 made[wren]"},
	"copies":          {files{"Makefile": "L = -Lx -lreed -lknot" + link, "ext/reed/a.c": "", "ext/knot/a.hpp": ""}, "", "reed?? knot:1 made[wren]"},
	"another find":    {files{"Makefile": "L = -lreed\n-include $(shell find . -newer a -name '*.mk')" + link}, "", "reed?? made[wren]"},
	"two words":       {files{"Makefile": "L = -l reed -l m" + link}, "", "reed:3 made[wren]"},
	"flags of Go":     {files{"Makefile": "wren:\n\tgo build -ldflags -s -o $@"}, "", "go:2 made[wren]"},
	"counting":        {files{"Makefile": "A = a reed knot\nL = $(addprefix -l,$(wordlist 2,$(words $(A)),$(A)) $(wordlist 9,2,$(A)))" + link}, "", "reed:4 knot:4 made[wren]"},
	"eval in a loop":  {files{"Makefile": "$(foreach l,reed knot,$(eval L += -l$(l)))" + link}, "", "reed:1 knot:1 made[wren]"},
	"rules in a loop": {files{"Makefile": "P = a b\ndefine R\n$(p): $(p).c\n\tcc -o $$@ $$($(p)_L)\nALL += $(p)\nendef\nb_L = -lreed\n.DEFAULT_GOAL = all\n$(foreach p,$(P),$(eval $(R)))\nall: $(ALL)"}, "", "reed:7 made[a b]"},
	"value in a loop": {files{"Makefile": "define R\nL := $(L) -l$(p)\nendef\n$(foreach p,reed,$(eval $(value R)))" + link}, "", "reed:6 made[wren]"},
	"stripped":        {files{"Makefile": "a: wren\n\tstrip wren -o $@" + link}, "", "made[wren a]"},
	"a grammar":       {files{"Makefile": "all: a.c b.c\na.c: a.y\n\tbison a.y\nb.c: b.l\n\tflex b.l", "b.c": ""}, "", "bison:3 flex??"},
	"doubling":        {files{"Makefile": "A := x\n" + strings.Repeat("A := $(A) $(A)\n", 60)}, "", "Makefile" + tooLong},
	"no name":         {files{"Makefile": "./:" + link}, "", "made[wren]"},
	"own reader":      {files{"Makefile": "include Makefile"}, "", "Makefile" + tooDeep},
}

func TestMake(t *testing.T) { checkNative(t, Make, makeCases) }

const knotOption = "AC_ARG_WITH([knot], [help], [], [with_knot=check])\nAS_IF([test \"x$with_knot\" != xno], [\n" +
	"AC_CHECK_LIB([knot], [tie], [], [if test $with_knot != check; then AC_MSG_ERROR([no knot]); fi])])"

const nearbyReed = "for d in $srcdir/reed* ../reed; do test -f $d/reed.c && near=$d; done\nif test -z \"$near\"; then\nAC_CHECK_LIB(reed, f, [], [AC_MSG_ERROR(x)])\nfi"

var autoconfCases = map[string]nativeCase{
	"look-ups": {
		files{"configure.ac": "dnl AC_CHECK_LIB(a, b)\nAC_CHECK_LIB(reed, f,, AC_MSG_ERROR([it's (gone)]))\nAC_CHECK_HEADERS([stdio.h windows.h \\\n knot.h])\nAC_SEARCH_LIBS(bind, socket nsl,, [exit 1])"},
		"", "reed:2 knot.h?",
	},
	"a later error": {files{"configure.ac": "AC_PATH_PROG([R], [reed], [no])\ncase $R in no) AC_MSG_ERROR(x);; esac"}, "", "reed:1"},
	"pkg-config":    {files{"configure.ac": "m4_define([v], [1.2])\nPKG_CHECK_MODULES([A], [reed >= v sedge])\nPKG_CHECK_MODULES(B, knot, [], [:])"}, "", "reed>=1.2:2 sedge:2 knot?"},
	"either":        {files{"configure.ac": "AC_CHECK_LIB(reed, f, [], [AC_CHECK_LIB(sedge, f, [], [AC_MSG_ERROR(x)])])"}, "", "reed|sedge:1"},
	"if another":    {files{"configure.ac": "AC_CHECK_LIB(reed, f, [AC_CHECK_LIB(sedge, f, [], [AC_MSG_ERROR(x)])])"}, "", "reed? sedge?"},
	"by default":    {files{"configure.ac": knotOption}, "", "knot?"},
	"asked for":     {files{"configure.ac": knotOption}, "--with-knot=$EBROOTKNOT --enable-gone", "knot:3 unheeded[--enable-gone]"},
	"turned off":    {files{"configure.ac": knotOption}, "--without-knot", "knot(off by --with-knot)"},
	"undecided":     {files{"configure.ac": "AC_CHECK_FUNC(f, [], [PKG_CHECK_MODULES(A, reed)])\nAS_CASE([$host], [*-darwin*], [PKG_CHECK_MODULES(A, knot)])"}, "", "reed??"},
	"own macros": {
		files{"configure.ac": "NEED([reed])\nOTHER([a], [b=1]) AX_MPI(, [AC_MSG_ERROR(x)])", "m4/a.m4": "\n\nAC_DEFUN([NEED], [AC_CHECK_LIB([$1], f, , [AC_MSG_ERROR(x)])])"},
		"--with-other", "reed:3 mpicc:2",
	},
	"Automake": {
		files{
			"configure.ac": ") AC_INIT([Wren], [1])\nLT_INIT\nAC_CHECK_LIB(knot, f, [k=yes])\nAM_CONDITIONAL([K], [test x$k = xyes])", "Makefile.am": "SUBDIRS = src",
			"src/Makefile.am": "bin_PROGRAMS = wren\nwren_LDADD = -lreed -lown $(X)\nif K\nbin_PROGRAMS += tie\nendif\nlib_LTLIBRARIES = libown.la\n" +
				"pkginclude_HEADERS = a.h\ncheck_PROGRAMS = t\nt_LDADD = -lsedge\nwren_SOURCES = a.y",
		}, "", "knot? Bison:0 reed:2 bin[wren] h[include/wren/a.h] so[own]",
	},
	"two subshells": {files{"configure.ac": "if ((test a = a) && (test $((1+2)) = 3)); then :; fi\nPKG_CHECK_MODULES(A, reed)"}, "", "reed:2"},
	"its own help":  {files{"configure.ac": "m4_divert_push([HELP_BEGIN])cat <<END\nm4_divert_pop([HELP_BEGIN])\nPKG_CHECK_MODULES(A, reed)"}, "", "reed:3"},
	"a test's headers": {
		files{"configure.ac": "AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <stdio.h>\n#include <reed.h>\n#ifdef K\n#include <knot.h>\n#endif]])], [], [AC_MSG_ERROR(x)])\nAC_TRY_COMPILE([#include <sedge.h>\n], [f()])"},
		"", "reed.h:1 sedge.h?",
	},
	"no copy nearby":    {files{"configure.ac": nearbyReed}, "", "reed:3"},
	"a copy nearby":     {files{"configure.ac": nearbyReed, "reed-2/reed.c": ""}, "", "reed??"},
	"a package's flags": {files{"configure.ac": "test -n \"$A_CFLAGS\" || PKG_CHECK_MODULES(A, reed)\nA_CFLAGS=-g"}, "", "reed:1"},
	"terminals":         {files{"configure.ac": "AX_LIB_READLINE\nAX_WITH_CURSES\ntest $ax_cv_curses = yes || AC_MSG_ERROR(x)"}, "", "readline? ncurses:2"},
	"a built folder":    {files{"configure.ac": "", "Makefile.am": "bin_PROGRAMS = $(top_builddir)/bin/wren"}, "", "bin[wren]"},
	"only generated":    {files{"configure": "\nac_user_opts='\nwith_knot\n'", "Makefile.am": "bin_PROGRAMS = wren"}, "--with-knot --with-gone", "bin[wren] unheeded[--with-gone]"},
	"endless":           {files{"configure.ac": "m4_define([a], [a a])a"}, "", "configure.ac" + tooLong},
	"brackets":          {files{"configure.ac": strings.Repeat("(\n", 100_000)}, "", "configure.ac cannot be read: its macros give no valid shell: it nests too deeply"},
}

func TestAutoconf(t *testing.T) { checkNative(t, Autotools, autoconfCases) }

var knotFeature = files{"meson.build": "project('a')\ndependency('knot', required: get_option('k'))", "meson.options": "option('k', type: 'feature')"}

var mesonCases = map[string]nativeCase{
	"look-ups": {
		files{"meson.build": "project('a', 'c', meson_version: '>= 1.1')\ndependency('reed',\n version: ['>=2', '<3']) # it's\ncc = meson.get_compiler('c')\n" +
			"foreach l : ['m', 'knot']\n cc.find_library(l)\nendforeach\ncc.has_header('sedge.h')\nfind_program('gen.py')\ndependency('threads')", "gen.py": ""},
		"", "Meson>=1.1:1 reed>=2,<3:2 knot:6 sedge.h?",
	},
	"auto":        {knotFeature, "-Dgone=1 -Dc_args=-g", "knot? unheeded[gone]"},
	"enabled":     {knotFeature, "--auto-features=enabled", "knot:2"},
	"disabled":    {knotFeature, "-D k=disabled", "knot(off by k)"},
	"open":        {knotFeature, "-Dk=$K", "knot??"},
	"either":      {files{"meson.build": "d = dependency('reed', required: false)\nif not d.found()\n d = dependency('sedge')\nendif"}, "", "reed|sedge:1"},
	"asked twice": {files{"meson.build": "if dependency('reed', required: false).found()\n dependency('reed')\nendif"}, "", "reed?"},
	"an error":    {files{"meson.build": "d = dependency('reed', required: false)\nassert(d.found(), 'x')"}, "", "reed:1"},
	"undecided":   {files{"meson.build": "if host_machine.system() == 'windows'\n dependency('knot')\nelif run_command('a').stdout() == ''\n subdir_done()\nendif\ndependency('reed')"}, "", "reed??"},
	"wraps": {
		files{
			"meson.build": "dependency('reed')\nsubproject('knot')", "subprojects/r.wrap": "[wrap-git]\nurl = https://r.invalid\n[provide]\nreed = reed_dep",
			"subprojects/knot.wrap": "[wrap-file]\nsource_url = https://k.invalid",
		}, "", "reed? https://k.invalid:2 https://r.invalid?",
	},
	"installs": {
		files{
			"meson.build": "project('wren', default_options: ['default_library=both'])\nsubdir('src')\nsubdir('tests')", "tests/meson.build": "dependency('knot')",
			"src/meson.build": "n = meson.project_name()\nlibrary(n, install: true)\nexecutable(f'@n@-cli', install: true)\nexecutable('x')\ninstall_headers('i/a.h', subdir: n)",
		}, "", "a[wren] bin[wren-cli] h[include/wren/a.h] so[wren]",
	},
	"circular": {files{"meson.build": "get_option('auto_features')", "meson.options": "option('auto_features', type: 'feature')"}, "", ""},
	"broken":   {files{"meson.build": "\ndependency('reed"}, "", "meson.build cannot be read: line 2: a string is not closed"},
	"doubling": {files{"meson.build": "a = 'x'\n" + strings.Repeat("a += a\n", 60)}, "", "meson.build" + tooLong},
	"brackets": {files{"meson.build": strings.Repeat("[", 100_000)}, "", "meson.build" + tooDeep},
}

func TestMeson(t *testing.T) { checkNative(t, Meson, mesonCases) }

// fuzzNative checks that any text is read to an end, alike each time, and that only plain names come of it.
func fuzzNative(f *testing.F, system System, file string, cases map[string]nativeCase) {
	for _, c := range cases {
		if !strings.Contains(c.want, "cannot be read: it") {
			f.Add(c.files[file], c.words)
		}
	}
	f.Fuzz(func(t *testing.T, text, words string) {
		archive := files{file: text, "Makefile.am": text, "meson.options": text}
		b, damaged := readNative(system, archive, words)
		if first, again := outline(b, damaged), outline(readNative(system, archive, words)); first != again {
			t.Errorf("%s, then %s", first, again)
		}
		for _, r := range b.Requires {
			if r.Kind != requirement.Download && !IsPlainPath(r.Name) {
				t.Errorf("it asks for %q", r.Name)
			}
		}
	})
}

func FuzzMake(f *testing.F)     { fuzzNative(f, Make, "Makefile", makeCases) }
func FuzzAutoconf(f *testing.F) { fuzzNative(f, Autotools, "configure.ac", autoconfCases) }
func FuzzMeson(f *testing.F)    { fuzzNative(f, Meson, "meson.build", mesonCases) }
