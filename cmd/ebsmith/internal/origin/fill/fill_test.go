package fill

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/templates"
)

// files is an archive in memory. A text that starts with "#!" is a program.
type files map[string]string

func (f files) Folder() string              { return "plover-1.4.2" }
func (f files) Files() []string             { return slices.Sorted(maps.Keys(f)) }
func (f files) Executable(name string) bool { return strings.HasPrefix(f[name], "#!") }

func (f files) Text(name string) string {
	if !Reads(templates.Builtin(), name) {
		return ""
	}
	return f[name]
}

func plover() Software {
	return Software{Name: "plover", Version: "1.4.2", URL: "https://example.org/plover-1.4.2.tar.gz", SHA256: strings.Repeat("a", 64)}
}

// summary gives the text of a draft, then its needs, requirements, guesses and open points.
func summary(t *testing.T, template *templates.Template, software Software, archive Archive) string {
	t.Helper()
	d, err := New(templates.Builtin(), template, software, archive)
	if err != nil {
		t.Fatal(err)
	}
	all := d.Text(easyconfig.System())
	for _, n := range d.Needs {
		all += fmt.Sprintf("need %s>=%s\n", n.Name, strings.TrimPrefix(n.Bounds.String(), ">="))
	}
	for _, r := range slices.Concat(d.Asks, d.Extras) {
		all += fmt.Sprintf("looks for %s\n", r)
	}
	for _, r := range d.Packages {
		all += fmt.Sprintf("require %s build=%t\n", r, r.Build)
	}
	return all + fmt.Sprint(d.Guesses, d.Open)
}

// expect checks that text has each of the parts, except those that start with "!".
func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, absent := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == absent {
			t.Errorf("want %s in:\n%s", part, text)
		}
	}
}

func TestInspect(t *testing.T) {
	const registry = `source = "registry+https://github.com/rust-lang/crates.io-index"`
	for name, c := range map[string]struct {
		archive  files
		template string
		want     []string
	}{
		"autotools": {files{
			"configure.ac":      "AC_INIT([plover], [1.4.2], [bugs], [plover], [https://example.org/p])\nPKG_CHECK_MODULES([Z], [zlib >= 1])\nAC_OUTPUT\n",
			"Makefile.am":       "SUBDIRS = src\n",
			"src/Makefile.am":   "bin_PROGRAMS = wade \\\n  $(EXTRA) dip\nlib_LTLIBRARIES = libwade.la\ninclude_HEADERS = api/wade.h\nwade_SOURCES = parse.y scan.l\n",
			"tests/Makefile.am": "bin_PROGRAMS = check\n", "src/parse.y": "", "src/scan.l": "", "src/scan.c": "",
		}, "ConfigureMake", []string{
			"['bin/wade', 'bin/dip', f'lib/libwade.{SHLIB_EXT}', 'include/wade.h']", "autoreconf", "need Autotools", "looks for pkgconf",
			"need Bison", "!need flex", "homepage = 'https://example.org/p'", "looks for zlib", "!--help",
		}},
		"a script for configure": {files{"configure.ac": "AC_INIT", "autogen.sh": "# after git clone \nautomake --foreign\n[ $NOCONFIGURE ] || ./configure"}, "ConfigureMake",
			[]string{"preconfigopts = 'NOCONFIGURE=1 bash autogen.sh && '"}},
		"one that needs a clone": {files{"configure.ac": "AC_INIT", "bootstrap": "git submodule update\nautoreconf"}, "ConfigureMake", []string{"'autoreconf -fi && '"}},
		"generated configure": {files{"configure": "", "configure.ac": "AC_INIT"}, "ConfigureMake",
			[]string{"!Autotools", "!preconfigopts", "'bin/plover'", "made up from the name"}},
		"cmake": {files{"configure": "", "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20...3.30)
project(wade DESCRIPTION "Reads (many) genomes" HOMEPAGE_URL "https://example.org/w")
find_package(HDF5 REQUIRED)
# add_executable(old a.c)
add_executable(cli a.c)
set_target_properties(cli PROPERTIES OUTPUT_NAME wader)
add_executable(helper b.c)
add_library(${PROJECT_NAME} SHARED c.c)
add_library(core d.c)
install(TARGETS cli ${PROJECT_NAME} core)`}, "CMakeMake", []string{
			"['bin/wader', f'lib/libwade.{SHLIB_EXT}', 'lib/libcore.a']", "need CMake>=3.20\n", "looks for HDF5",
			`"""Reads (many) genomes"""`,
		}},
		"meson": {files{"meson.build": "project('wade', meson_version: '>= 1.1')\nz = dependency('zlib')\n" +
			"library(meson.project_name(), files('a.c'), install : true)\nexecutable('t', 'b.c')\n"}, "MesonNinja",
			[]string{"[f'lib/libwade.{SHLIB_EXT}']", "need Meson>=1.1", "looks for pkgconf", "moduleclass = 'lib'", "!sanity_check_commands"}},
		"readme": {files{"configure": "", "README.md": "# Plover, the bird of our dreams.\n[![CI](a.svg)](b)\n\n**Plover** counts [wading](c) [birds][1]\nby night. It is fast.\n"},
			"ConfigureMake", []string{`"""Plover counts wading birds by night."""`}},
		"programs with bindings": {files{
			"CMakeLists.txt": "add_executable(wade a.c)\ninstall(TARGETS wade)", "pyproject.toml": "[build-system]\nrequires = []\n[project]\nname = 'plover'\n",
		}, "CMakeMake", []string{"['bin/wade']"}},
		"make": {files{"Makefile": ".PHONY: all docs\nall: wade docs a.o\nwade: a.o\n\t$(CC) -o $@ a.o\n"}, "MakeCp", []string{"[(['wade'], 'bin')]"}},
		"links that only make install makes": {files{"run": "", "Makefile": "wade: a.o\n\t$(CC) -o $@ a.o\ninstall:\n" +
			"\tinstall wade run $(PREFIX)/bin\n\tinstall wade /usr/bin/unwade\n"}, "MakeCp", []string{"[(['wade', 'run'], 'bin')]", "!unwade"}},
		"a CC for C++": {files{"Makefile": "CC = g++ -pthread\nF90 = /opt/ifort\nLD = $(CXX)\nCPP = cpp\nwade: a.o\n\t$(CC) -o $@ a.o\n"}, "MakeCp",
			[]string{`buildopts = 'CC="$CXX -pthread" CXX="$CXX" F90="$FC" LD="$CXX"'`}},
		"a CC for MPI":             {files{"Makefile": "CC = mpicc\nCXX ?= g++\nwade:\n\t$(CC) -o $@ a.c\n"}, "MakeCp", []string{`'CC="$MPICC" CXX="$CXX"'`}},
		"a CC of no toolchain":     {files{"Makefile": "CC = nvcc\nwade:\n\t$(CC) -o $@ a.c\n"}, "MakeCp", []string{`buildopts = 'CXX="$CXX"'`}},
		"a CC that differs inside": {files{"Makefile": "CC = gcc\nall:\n\t$(MAKE) -C a\n", "a/Makefile": "CC = g++\nwade:\n\t$(CC) -o $@ a.c\n"}, "MakeCp", []string{"!CC="}},
		"make install": {files{"Makefile": "prefix = /usr\nwade:\n\t$(CC) -o $@ a.c\ninstall:\n\tmkdir -p $(prefix)/bin\n" +
			"\tcp wade $(DESTDIR)$(prefix)/bin\n\tcp wade.h $(prefix)/include/wade\n\tcp run $(prefix)/share/bin\n"}, "MakeInstall", []string{
			"'ConfigureMake'", `installopts = 'CC="$CC" CXX="$CXX" prefix=%(installdir)s'`, "['bin/wade', 'include/wade/wade.h']", "!mkdir",
		}},
		"make install without folders": {files{"Makefile": "wade:\n\t$(CC) -o $@ a.c\ninstall:\n\tcp wade $(PREFIX)/bin\n"}, "MakeInstall", []string{"mkdir -p"}},
		"make install by patterns":     {files{"Makefile": "out/wade:\n\t$(CC) -o $@ a.c\ninstall:\n\tcp out/* $(PREFIX)/bin\n"}, "MakeInstall", []string{"'dirs': ['bin']"}},
		"a PREFIX for programs alone":  {files{"Makefile": "wade:\n\t$(CC) -o $@ a.c\ninstall:\n\tcp wade $(PREFIX)/\n"}, "MakeCp", nil},
		"a shared library to copy":     {files{"Makefile": "libwade.so:\n\t$(CC) -shared -o $@ a.c\n"}, "MakeCp", []string{"f'lib/libwade.{SHLIB_EXT}'", "!.so'"}},
		"bindings beside a Makefile":   {files{"setup.py": "setup(name='wadepy')", "Makefile": "wade:\n\t$(CC) -o $@ a.c\n"}, "MakeCp", []string{"['bin/wade']"}},
		"a Makefile for a package":     {files{"setup.py": "setup(name='wadepy')", "Makefile": "test:\n\tpytest\n"}, "PythonPackage", nil},
		"a project that may be a part": {files{"setup.py": "setup(name='plover')", "CMakeLists.txt": "get_directory_property(UP PARENT_DIRECTORY)\n" +
			"add_executable(wade a.c)\nif(NOT UP)\ninstall(TARGETS wade)\nendif()"}, "CMakeMake", []string{"['bin/wade']"}},
		"shared unless a check says no": {files{"CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\ncheck_c_source_compiles(a ODD)\n" +
			"if(ODD)\nset(BUILD_SHARED_LIBS OFF)\nendif()\noption(BUILD_SHARED_LIBS \"\" ON)\nadd_library(wade a.c)\ninstall(TARGETS wade)"}, "CMakeMake", []string{"!libwade.a"}},
		"a folder of its own": {files{"CMakeLists.txt": "add_library(wade SHARED a.c)\ninstall(TARGETS wade DESTINATION wade-1.4.2/lib)\n" +
			"install(FILES a.h DESTINATION wade-1.4.2/include)"}, "CMakeMake",
			[]string{"f'wade-%(version)s/lib/libwade.{SHLIB_EXT}'", "'LD_LIBRARY_PATH': 'wade-%(version)s/lib'", "'wade-%(version)s/include',"}},
		"an option for the usual folders": {files{"CMakeLists.txt": "option(INSTALL_A \"\" OFF)\noption(INSTALL_FLAT \"\" OFF)\nset(TO wade/lib)\n" +
			"if(INSTALL_FLAT)\nset(TO lib)\nendif()\nadd_library(wade a.c)\ninstall(TARGETS wade DESTINATION ${TO})"}, "CMakeMake",
			[]string{"configopts = '-DINSTALL_FLAT=ON'", "['lib/libwade.a']", "!modextrapaths"}},
		"headers in a folder": {files{"CMakeLists.txt": "add_library(wade a.c)\ninstall(TARGETS wade)\n" +
			"install(FILES a.h b.h DESTINATION include/wade$<$<BOOL:${NUMBERED}>:-1>)"}, "CMakeMake", []string{"['lib/libwade.a', 'include/wade/a.h']", "'dirs': []"}},
		"modules by compiler": {files{"CMakeLists.txt": "project(wade Fortran)\nadd_library(wade a.f90)\ninstall(TARGETS wade)\n" +
			"install(DIRECTORY mod/ DESTINATION include/${CMAKE_Fortran_COMPILER_VERSION})"}, "CMakeMake", []string{"'dirs': ['include']"}},
		"documents that may need a program": {files{
			"meson.build": "project('wade')\nif get_option('docs')\nsubdir('doc')\nendif", "meson.options": "option('docs', type: 'boolean')",
			"doc/meson.build": "if run_command('ls').returncode() != 0\nquill = find_program('quill')\nendif",
		}, "MesonNinja", []string{"configopts = '-Ddocs=false'"}},
		"tests that download": {files{
			"CMakeLists.txt":       "project(wade)\ninclude(CTest)\noption(WADE_EXAMPLES \"\" ON)\nif(BUILD_TESTING OR WADE_EXAMPLES)\nadd_subdirectory(tests)\nendif()",
			"tests/CMakeLists.txt": "FetchContent_Declare(knot URL https://example.org/k.tgz)\nFetchContent_MakeAvailable(knot)",
		}, "CMakeMake", []string{"configopts = '-DBUILD_TESTING=OFF -DWADE_EXAMPLES=OFF'", "tests/CMakeLists.txt:1 fetches https://example.org/k.tgz", "!looks for"}},
		"tests in a folder that is fetched": {files{
			"CMakeLists.txt": "option(WADE_NO_TESTS \"\" OFF)\nif(NOT WADE_NO_TESTS)\nadd_subdirectory(${CMAKE_BINARY_DIR}/knot-src knot)\nendif()",
		}, "CMakeMake", []string{"configopts = '-DWADE_NO_TESTS=ON'"}},
		"tests that need a package": {files{"CMakeLists.txt": "include(CTest)\nif(BUILD_TESTING)\nfind_package(Knot REQUIRED)\nendif()"},
			"CMakeMake", []string{"configopts = '-DBUILD_TESTING=OFF'"}},
		"tests without a switch": {files{"CMakeLists.txt": "add_subdirectory(tests)", "tests/CMakeLists.txt": "find_package(Knot REQUIRED)"},
			"CMakeMake", []string{"!configopts", "looks for Knot"}},
		"tests that need nothing": {files{"CMakeLists.txt": "include(CTest)\nif(BUILD_TESTING)\nadd_subdirectory(tests)\nendif()", "tests/CMakeLists.txt": "find_package(Knot)"},
			"CMakeMake", []string{"!configopts", "!looks for"}},
		"tests of Meson's": {files{
			"meson.build": "project('wade')\nif get_option('tests')\nsubdir('tests')\nendif\nsubdir('examples')", "meson.options": "option('tests', type: 'boolean')",
			"tests/meson.build": "k = dependency('knot')", "examples/meson.build": "dependency('reed')\ndependency('rush', required: false)\ndependency('threads')",
		}, "MesonNinja", []string{"configopts = '-Dtests=false'", "!looks for knot", "looks for reed", "!rush", "!threads"}},
		"names stay out of commands": {files{"Makefile": "all: a;reboot `b` $(C)\n"}, "MakeCp", []string{"!--help", "!reboot"}},
		"python": {files{"CMakeLists.txt": "", "src/Plover/__init__.py": "", "pyproject.toml": `[build-system]
requires = ["hatchling"]
[project]
requires-python = ">=3.10"
dependencies = ["numpy>=2"]
scripts = {wade = "Plover:main"}
urls = {Homepage = "https://example.org/py"}`}, "PythonPackage", []string{
			"require hatchling build=true", "require numpy>=2 build=false", "need Python>=3.10", "{'modulename': 'Plover'}",
			"'bin/wade'", "%(pyshortver)s", "example.org/py",
		}},
		"sdist": {files{"plover.py": "", "PKG-INFO": "Summary: Wades.\r\nRequires-Dist: knot\r\n\r\nRequires-Dist: prose\r\n",
			"plover.egg-info/entry_points.txt": "[console_scripts]\nwade = a:b\n\n[other]\nx = y\n"}, "PythonPackage",
			[]string{"Wades.", "require knot", "!prose", "'files': ['bin/wade']", "!modulename"}},
		"bindings": {files{"CMakeLists.txt": "", "setup.py": "setup(name='pyplover', version='1')"}, "CMakeMake", nil},
		"inner build": {files{"CMakeLists.txt": "project(p C)\nif(SKBUILD)\nfind_package(Knot REQUIRED)\nendif()",
			"pyproject.toml": "[build-system]\nrequires = ['scikit-build-core']"}, "PythonPackage", []string{"looks for Knot", "!need CMake"}},
		"r in a subfolder":   {files{"DESCRIPTION": "Package: moved\n", "pkg/DESCRIPTION": "Package: plover\nImports: knot\n"}, "RPackage", []string{"require knot"}},
		"tool settings only": {files{"CMakeLists.txt": "", "pyproject.toml": "[tool.black]"}, "CMakeMake", nil},
		"broken pyproject":   {files{"setup.py": "", "pyproject.toml": "[x"}, "PythonPackage", []string{"cannot be read", "!sanity_check"}},
		"maturin": {files{"pyproject.toml": "[build-system]\nrequires = ['maturin']",
			"rust/Cargo.lock": "[[package]]\nname = 'libc'\nversion = '0.2.1'\n" + registry + "\nchecksum = 'ff'"},
			"CargoPythonPackage", []string{"('libc', '0.2.1'),", "need Rust", "!sanity_check"}},
		"cargo": {files{"src/main.rs": "", "Cargo.toml": "[package]\nname = 'wade'\nrust-version.workspace = true\n[workspace.package]\nrust-version = '1.80'",
			"Cargo.lock": "[[package]]\nname = 'wade'\nversion = '1.4.2'\n" +
				"[[package]]\nname = 'zed'\nversion = '1.0.0'\n" + registry + "\nchecksum = '" + strings.Repeat("e", 64) + "'\n" +
				"[[package]]\nname = 'fork'\nversion = '2.0.0'\nsource = 'git+https://example.org/f.git?rev=0123abc#0123abcdef99'\n" +
				"[[package]]\nname = 'own'\nversion = '3.0.0'\nsource = 'sparse+https://example.org/index/'\n"},
			"Cargo", []string{
				"crates = [\n    ('fork', '2.0.0', 'https://example.org/f.git', '0123abc'),\n    ('zed', '1.0.0'),\n]",
				"{'fork-2.0.0-0123abc.tar.xz': ''},\n    {'zed-1.0.0.tar.gz': 'eeee", "need Rust>=1.80", "'bin/wade'",
			}},
		"go": {files{"go.mod": "module github.com/a/wade/v2\n\ngo 1.24.0\n", "cmd/dip/main.go": "package main"}, "GoPackage",
			[]string{"installopts = './cmd/dip'", "need Go>=1.24.0", "'https://github.com/a/wade'"}},
		"r": {files{"configure": "", "DESCRIPTION": "Package: Wade\nDescription: Two\n    lines.\nDepends: R (>= 4.1)\nImports: knot,\n\tstint (>= 2)\n"},
			"RPackage", []string{"Two lines.", "need R>=4.1", "require stint>=2", "'dirs': ['Wade']", "{'modulename': 'Wade'}"}},
		"perl":    {files{"Makefile.PL": "WriteMakefile(NAME => 'Bird::Plover')"}, "PerlModule", []string{"'Bird::Plover'", "need Perl"}},
		"tarball": {files{"wade": "#!/bin/sh", "README": ""}, "Tarball", []string{"'files': ['wade']", "{'PATH': ''}"}},
		"data":    {files{"maps/a": "", "README": ""}, "Tarball", []string{"'files': ['README'],\n    'dirs': ['maps']"}},
	} {
		t.Run(name, func(t *testing.T) {
			template, reason := Choose(templates.Builtin(), plover(), c.archive)
			if template.Name != c.template {
				t.Fatalf("chose %s, as %s", template.Name, reason)
			}
			expect(t, summary(t, template, plover(), c.archive), append(c.want, "!\n\n\n")...)
		})
	}
}

func TestChooseWithoutArchive(t *testing.T) {
	for address, want := range map[string]string{
		"https://example.org/p-1-py3-none-any.whl":           "PythonPackage",
		"https://files.pythonhosted.org/packages/p-1.tar.gz": "PythonPackage",
		"https://cran.r-project.org/src/contrib/p_1.tar.gz":  "RPackage",
		"https://example.org/p-1.zip":                        "ConfigureMake",
		"https://example.org/p-1.run":                        "Binary",
	} {
		if got, _ := Choose(templates.Builtin(), Software{URL: address}, nil); got.Name != want {
			t.Errorf("%s: %s, want %s", address, got.Name, want)
		}
	}
}

func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"https://github.com/me/Plover/archive/refs/tags/v1.4.2.tar.gz":             "'me' [GITHUB_SOURCE] V_VERSION_TAR_GZ",
		"https://github.com/me/plover/releases/download/v1.4.2/plover-1.4.2.zip":   "'me' [GITHUB_LOWER_RELEASE] SOURCELOWER_ZIP",
		"https://github.com/me/other/archive/1.4.2.tar.gz":                         " ['https://github.com/me/other/archive/'] VERSION_TAR_GZ",
		"https://ftp.gnu.org/gnu/plover/Plover-1.4.2.tar.xz":                       " [GNU_SOURCE] SOURCE_TAR_XZ",
		"https://sourceforge.net/projects/plover/files/1.4.2/p-1.4.2.tgz/download": " [SOURCEFORGE_SOURCE] 'p-%(version)s.tgz'",
		"https://files.pythonhosted.org/packages/ab/cd/plover-1.4.2.tar.gz":        " [PYPI_SOURCE] SOURCELOWER_TAR_GZ",
		"https://cran.r-project.org/src/contrib/Plover_1.4.2.tar.gz": " [CRAN_SOURCE 'https://cran.r-project.org/src/contrib/Archive/%(name)s'] " +
			"'%(name)s_%(version)s.tar.gz'",
		"https://me:secret@1.4.2.example/v1.4/11.4.2/plover_1.4.2-src.tgz": " ['https://1.4.2.example/v%(version_major_minor)s/11.4.2/'] " +
			"'%(namelower)s_%(version)s-src.tgz'",
		"https://example.org/Plover_1_4_2.zip": " ['https://example.org/'] '%%(name)s_%s.zip' % version.replace('.', '_')",
		"https://example.org/get?file=p-1.4.2.tar.bz2": " ['https://example.org/'] " +
			"{\n    'download_filename': 'get?file=p-%(version)s.tar.bz2',\n    'filename': SOURCE_TAR_BZ2,\n}",
		"https://example.org/1.4.2/src.zip": " ['https://example.org/%(version)s/'] {\n    'download_filename': 'src.zip',\n    'filename': SOURCE_ZIP,\n}",
		"/home/me/Plover-1.4.2.tar.gz":      " [] SOURCE_TAR_GZ",
	} {
		d := Software{Name: "Plover", Version: "1.4.2", URL: address}.download()
		if got := fmt.Sprint(d.account, " ", d.urls, " ", d.source); got != want {
			t.Errorf("%s:\n got %s\nwant %s", address, got, want)
		}
	}
}

func TestVersionIn(t *testing.T) {
	for address, want := range map[string]string{
		"https://example.org/x264-3.1.tar.gz":       "3.1",
		"https://example.org/v2.0rc1.zip":           "2.0rc1",
		"https://example.org/x264_1.2-3.tar.gz":     "1.2-3",
		"https://example.org/1.7/x264-linux.tar.xz": "1.7",
		"http://127.0.0.1/x264.tar.gz":              "",
	} {
		if got := VersionIn("x264", address); got != want {
			t.Errorf("%s: %q, want %q", address, got, want)
		}
	}
}

func TestSiteTemplates(t *testing.T) {
	const own = "\ufeffformat = 1\r\ndetect = [['*.site:magic']]\r\npriority = 99\r\nmoduleclass = 'cae'\r\n---\r\n" +
		"name = {{ name }}\r\n\r\ncrates = {{crates}}\r\n\r\nif True:\r\n    sanity_check_paths = {{sanity_check_paths}}\r\n" +
		"x = f'{{name}}'  # it's Python\r\nmoduleclass = {{moduleclass}}"
	set, err := templates.Builtin().With("site", fstest.MapFS{"House.tmpl": {Data: []byte(own)}, "cargo.tmpl": {Data: []byte(own)}, "README": {}})
	if err != nil {
		t.Fatal(err)
	}
	cargo, _ := set.Lookup("Cargo")
	if len(set.All()) != len(templates.Builtin().All())+1 || cargo.Folder != "site" || !set.Reads("top/a.site") || templates.Builtin().Reads("top/a.site") {
		t.Errorf("the site's templates must add and replace, in the new set only")
	}
	expect(t, summary(t, cargo, plover(), nil), "name = 'plover'\n\nif True:\n    sanity_check_paths = {\n        'files': ['bin/plover'],\n"+
		"        'dirs': [],\n    }\nx = f'{{name}}'  # it's Python\nmoduleclass = 'cae'\n")
}

// A word of the format that the form did not know would leave its line out in silence.
func TestTheFormatsWordsAreKnown(t *testing.T) {
	_, err := templates.Builtin().With("site", fstest.MapFS{"X.tmpl": {Data: []byte("format = 1\n---\nx = {{x}}")}})
	known := slices.Sorted(maps.Keys((&Form{}).values(easyconfig.System())))
	expect(t, fmt.Sprintln(err), "known are "+strings.Join(known, ", ")+"\n")
}
