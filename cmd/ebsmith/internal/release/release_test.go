package release

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/checksum/archive/archivetest"
	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// complete adds to a snippet what every easyconfig needs; see [lint.Example].
func complete(snippet string) string {
	var head string
	for _, line := range []string{"easyblock = 'ConfigureMake'", "name = 'Demo'", "version = '1.0'", "homepage = 'https://example.org'", "description = 'A demo.'", "toolchain = SYSTEM"} {
		if name, _, _ := strings.Cut(line, " "); !strings.Contains("\n"+snippet, "\n"+name+" =") {
			head += line + "\n"
		}
	}
	return head + snippet + "moduleclass = 'tools'\n"
}

// linterOf lays an example out on disk, and has an offline judge join its lint.
func linterOf(t *testing.T, e lint.Example) *lint.Linter {
	t.Helper()
	dir, files, packed := t.TempDir(), map[string]string{}, map[string]string{}
	for name, content := range e.Files {
		if files["tree/"+name] = content; strings.HasSuffix(name, ".eb") {
			files["tree/"+name] = complete(content)
		}
	}
	for name, content := range e.Release {
		packed["Demo-1.0/"+name] = content
	}
	const place = "tree/d/Demo/Demo-1.0.eb"
	if files[place] = e.Text; !e.Whole {
		files[place] = complete(e.Text)
	}
	files["sources/Demo-1.0.tar.gz"] = string(archivetest.Gzip(t, archivetest.Tar(t, packed)))
	for name, content := range files {
		archivetest.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		archivetest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	root := filepath.Join(dir, "tree")
	trees := tree.New(easyconfig.Options{}, tree.Root{FS: os.DirFS(root), Path: root})
	finder := &checksum.Finder{Client: fetch.New(fetch.Options{Offline: true}), Sourcepaths: []string{filepath.Join(dir, "sources")}}
	judge := &Judge{Ctx: t.Context(), Finder: finder, Fetches: true, Root: dir, Short: strings.Clone, Solver: solve.New(trees, solve.Policy{})}
	options := lint.Options{FS: os.DirFS(dir), Tree: trees, Rules: func(string) []lint.Selection { return []lint.Selection{{Hints: true}} }}
	judge.Join(&options)
	return lint.New(options, lint.Target{Path: place})
}

func isOfRelease(f lint.Finding) bool {
	rule, _ := Catalogue().Lookup(f.Rule)
	return rule.Needs == lint.NeedsSources
}

// verdictOn returns a line for each finding about the release, and for each suppression that is called unused.
func verdictOn(t *testing.T, e lint.Example) (said string) {
	t.Helper()
	findings, err := linterOf(t, e).Check()
	archivetest.Must(t, err)
	for _, f := range findings {
		if isOfRelease(f) || slices.Contains([]string{"syntax", "eval-error", "unused-suppression"}, f.Rule) {
			said += string(f.Severity) + " " + f.Rule + ": " + f.Message + "\n"
		}
	}
	return said
}

func TestExamples(t *testing.T) {
	for _, r := range Catalogue().Rules() {
		if r.Needs != lint.NeedsSources {
			continue
		}
		t.Run(r.ID, func(t *testing.T) {
			if said := verdictOn(t, r.Bad); !strings.Contains(said, " "+r.ID+":") {
				t.Errorf("the bad example has only %q", said)
			}
			good := r.Good
			if good.Release == nil {
				good.Release = r.Bad.Release
			}
			if said := verdictOn(t, good); said != "" {
				t.Errorf("the good example has %s", said)
			}
			repairs := linterOf(t, r.Bad).Fix(func(f lint.Finding) bool { return f.Rule == r.ID })
			if len(repairs) > 0 != (r.Fix != "") {
				t.Fatalf("there are %d repairs, and the declared fix is %q", len(repairs), r.Fix)
			}
			for _, repair := range repairs {
				if said := verdictOn(t, lint.Example{Text: repair.After, Whole: true, Files: r.Bad.Files, Release: r.Bad.Release}); said != "" {
					t.Errorf("fixing leaves %s in\n%s", said, repair.After)
				}
			}
		})
	}
}

func TestVerdicts(t *testing.T) {
	type files = map[string]string
	const (
		python       = "easyblock = 'PythonPackage'\n" + demoSource + "dependencies = [('Python', '3.12.3')]\n"
		pythonBundle = "easyblock = 'PythonBundle'\nexts_list = [('part', '1', {'source_tmpl': 'Demo-1.0.tar.gz'})]\n"
		perl         = "easyblock = 'PerlModule'\n" + demoSource
		meson        = "easyblock = 'MesonNinja'\n" + demoSource + "builddependencies = [('Meson', '1'), ('Ninja', '1')]\n"
		needsReed    = "find_package(Reed REQUIRED)\n"
		failing      = demoSource + "patches = ['no-reed.patch']\n"
	)
	requiring := func(line string) files {
		return files{"setup.py": "", "PKG-INFO": "Metadata-Version: 2.2\nName: Demo\nRequires-Dist: " + line + "\n"}
	}
	meta := func(module string) files {
		return files{"Makefile.PL": "", "META.json": `{"prereqs": {"runtime": {"requires": {"` + module + `": "0"}}}}`}
	}
	withTests := func(body string) files {
		return files{"CMakeLists.txt": cmakeProject("add_subdirectory(tests)\n")["CMakeLists.txt"], "tests/CMakeLists.txt": body}
	}
	options := files{"meson.build": "project('d')\n", "meson.options": "option('knot', type: 'feature')\noption('kind', type: 'combo', choices: ['a', 'b'])\n" +
		"option('fast', type: 'boolean')\noption('old', type: 'feature', deprecated: {'true': 'enabled'})\n"}
	hollow := cmakeProject("add_subdirectory(ext/knot)\nfind_package(Stint)\n# or ext/libstint\n")
	hollow[gitModules] = "path = ext/knot\npath = ext/libstint\npath = ext/unused\n"
	others := files{
		"r/reed/reed-1.0.eb": "name = 'reed'\n", "c/CMake/CMake-4.0.eb": "name = 'CMake'\nversion = '4.0'\ndependencies = [('reed', '1.0')]\n",
		"s/sedge/sedge-1.0.eb": "easyblock = 'EB_LLVM'\nname = 'sedge'\n", "l/LLVM/LLVM-1.0.eb": "name = 'LLVM'\n",
		"p/Python/Python-3.12.3.eb": "easyblock = 'EB_Python'\nname = 'Python'\nversion = '3.12.3'\nexts_list = [('knot', '3.0')]\n",
		"d/Demo/no-reed.patch":      "--- a/CMakeLists.txt\n+++ b/CMakeLists.txt\n@@ -2,2 +2 @@\n project(Demo C)\n-" + needsReed,
	}
	for name, c := range map[string]struct {
		text    string
		release files
		want    string // the start of the only finding, and after "..." a later part of it
	}{
		"a patch takes a requirement out": {demoCMake + "patches = ['no-reed.patch']\n", cmakeProject(needsReed), ""},
		"a command may take it out":       {demoCMake + "preconfigopts = \"sed -i '/Reed/d' CMakeLists.txt && \"\n", cmakeProject(needsReed), "warning requirement-missing"},
		"an option leads to it":           {demoCMake + "configopts = '-DReed_DIR=%(builddir)s/own'\n", cmakeProject(needsReed), "warning requirement-missing"},
		"a command deletes by line":       {demoCMake + "preconfigopts = 'sed -i 3d ../Demo/CMakeLists.txt && '\n", cmakeProject(needsReed), "warning requirement-missing...rewrites"},
		"a command replaces the file":     {demoCMake + "preconfigopts = 'cp own/CMakeLists.txt ../Demo && '\n", cmakeProject(needsReed), "warning requirement-missing...rewrites"},
		"a command writes it anew":        {demoCMake + "preconfigopts = 'head -2 x > CMakeLists.txt && '\n", cmakeProject(needsReed), "warning requirement-missing...rewrites"},
		"commands leave it alone":         {demoCMake + "preconfigopts = 'cp a.c b.c && sed -i 3d b.c > log && '\n", cmakeProject(needsReed), "error requirement-missing"},
		"a quoted option turns it off": {
			demoCMake + "configopts = '-DNAME=\"a b\" \"-DWITH_REED=OFF\"'\n", cmakeProject("message(${NAME})\noption(WITH_REED \"\" ON)\nif(WITH_REED)\n" + needsReed + "endif()\n"), "",
		},
		"a later round needs it": {
			demoCMake + "configopts = ['', '-DWITH_REED=ON']\n", cmakeProject("option(WITH_REED \"\" OFF)\nif(WITH_REED)\n" + needsReed + "endif()\n"), "error requirement-missing...reed provides it",
		},
		"a component needs it": {
			"easyblock = 'Bundle'\ncomponents = [('part', '1', {'easyblock': 'CMakeMake', 'sources': ['Demo-1.0.tar.gz'], 'start_dir': 'Demo-1.0'})]\n",
			cmakeProject(needsReed), "error requirement-missing: part: CMakeLists.txt",
		},
		"a dependency is built as it is": {
			demoCMake + "dependencies = [('sedge', '1.0')]\n", cmakeProject("find_package(LLVM REQUIRED)\n"), "",
		},
		"the compiler has the file": {demoCMake, cmakeProject("find_file(CXX libstdc++.a REQUIRED)\n"), ""},
		"only a tool loads it":      {demoCMake + "builddependencies = [('CMake', '4.0')]\n", cmakeProject(needsReed), "error requirement-missing"},
		"CMake 4 refuses": {
			demoCMake + "builddependencies = [('CMake', '4.0')]\n", files{"CMakeLists.txt": "cmake_minimum_required(VERSION 2.8)\n"},
			"error requirement-version...-DCMAKE_POLICY_VERSION_MINIMUM=3.5",
		},
		"an extension needs a package": {
			"easyblock = 'PythonBundle'\ndependencies = [('Python', '3.12.3')]\nexts_list = [('part', '1', {'source_tmpl': 'Demo-1.0.tar.gz'})]\n",
			requiring("stint"), "error requirement-missing: part: PKG-INFO...stint",
		},
		"a command edits another thing": {python + "preinstallopts = \"sed -i 's/-O3/-O2/' pyproject.toml && \"\n", requiring("toml"), "error requirement-missing"},
		"a package is too new":          {python, requiring("knot<3"), "error requirement-version...has 3.0"},
		"a command loosens all pins":    {python + "preinstallopts = \"sed -i 's/==/>=/' setup.py && \"\n", requiring("knot==2"), "warning requirement-version"},
		"pip's check is off":            {python + "sanity_pip_check = False\n", requiring("stint"), "warning requirement-missing"},

		"an external module may have it": {demoCMake + "dependencies = [('vendor/1', EXTERNAL_MODULE)]\n", cmakeProject(needsReed), "warning requirement-missing...external"},
		"one that is known does not":     {demoCMake + "dependencies = [('LLVM/1.0', EXTERNAL_MODULE)]\n", cmakeProject(needsReed), "error requirement-missing"},
		"a search path leads elsewhere":  {demoCMake + "configopts = '-DCMAKE_PREFIX_PATH=$EBROOTA:/opt/x'\n", cmakeProject(needsReed), "warning requirement-missing"},
		"one leads only to a dependency": {demoCMake + "preconfigopts = 'CPATH=$EBROOTA/include '\n", cmakeProject(needsReed), "error requirement-missing"},

		"tests that download": {demoCMake, withTests("FetchContent_Declare(k URL https://example.org/k.tgz)\nFetchContent_MakeAvailable(k)"), "warning build-downloads...no option"},
		"tests that download in a loop": {
			demoCMake, withTests("foreach(n a b)\nFetchContent_Declare(${n} URL https://example.org/${n}.tgz)\nFetchContent_MakeAvailable(${n})\nendforeach()"), "warning build-downloads",
		},
		"tests that have it":   {demoCMake + "dependencies = [('reed', '1.0')]\n", withTests(needsReed), ""},
		"a submodule is empty": {demoCMake, hollow, "warning submodule-missing...ext/knot"},
		"an option keeps the build out of it": {demoCMake, files{
			gitModules: hollow[gitModules], "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\noption(KNOT \"\" OFF)\nif(KNOT)\nadd_subdirectory(ext/knot)\nendif()",
		}, ""},
		"only a spare Makefile names it": {"easyblock = 'MakeCp'\n" + demoSource, files{gitModules: hollow[gitModules], "Makefile": "all:\n", "Makefile.arm": "I = ext/knot\n"}, ""},
		"a command may fill it":          {demoCMake + "preconfigopts = 'ln -s $EBROOTX ext/knot && '\n", hollow, ""},

		"a package of Go without Go":   {"easyblock = 'GoPackage'\n" + demoSource, files{"go.mod": "module demo\n"}, "error requirement-missing...needs Go"},
		"a package of R without R":     {"easyblock = 'RPackage'\n" + demoSource, files{"DESCRIPTION": "Package: Demo\n"}, "error requirement-missing...needs R"},
		"Meson without Ninja":          {"easyblock = 'MesonNinja'\n" + demoSource + "builddependencies = [('Meson', '1')]\n", files{"meson.build": "project('d')\n"}, "...needs Ninja"},
		"the system's Python will do":  {"easyblock = 'PythonPackage'\n" + demoSource, requiring("stint"), ""},
		"a bundle refuses that":        {pythonBundle, requiring("stint"), "error requirement-missing...Python provides it"},
		"unless the file lets it pass": {pythonBundle + "allow_system_deps = [('Python', '3')]\n", requiring("stint"), ""},

		"a feature is given as yes": {meson + "configopts = '-Dknot=yes'\n", options, "error unknown-build-option...\"yes\"; it takes enabled, disabled"},
		"a choice that is gone":     {meson + "configopts = ['', '-Dkind=c']\n", options, "error unknown-build-option...kind"},
		"values that may do":        {meson + "configopts = '-Dknot=$K -Dkind=b -Dfast=True -Dold=true'\n", options, ""},

		"a Perl module that nothing has": {perl, meta("Tide::Table"), "error requirement-missing"},
		"one that an extension may hold": {perl + "exts_list = ['Tide::Clock']\n", meta("Tide::Table"), "warning requirement-missing"},

		"a patch that cannot be tried":  {failing + "unpack_options = '--exclude=x'\n", files{"CMakeLists.txt": "other\n"}, "warning patch-fails"},
		"a command unpacks the source":  {"sources = [{'filename': SOURCE_TAR_GZ, 'extract_cmd': 'x %s'}]\n", cmakeProject(""), ""},
		"no way to build shows":         {demoSource, files{"main.c": "", "doc/Makefile": ""}, ""},
		"the build has moved":           {demoCMake, files{"README": "", "src/CMakeLists.txt": ""}, "error easyblock-misfit...start_dir for src/CMakeLists.txt"},
		"the folder is gone":            {demoCMake + "start_dir = 'src'\n", cmakeProject(""), "error easyblock-misfit...no folder src"},
		"configure must be generated":   {demoSource, files{"configure.ac": ""}, "error easyblock-misfit...autoreconf"},
		"which beats another system":    {demoSource, files{"configure.ac": "", "CMakeLists.txt": ""}, "error easyblock-misfit...autoreconf"},
		"a script that is gone":         {demoSource + "preconfigopts = './autogen.sh && '\n", files{"meson.build": "project('d')\n"}, "error easyblock-misfit...MesonNinja"},
		"a script may make configure":   {demoSource + "preconfigopts = './prepare && '\n", files{"prepare": "", "meson.build": ""}, ""},
		"make runs in another folder":   {demoSource + "skipsteps = ['configure']\nbuildopts = '-C src'\n", cmakeProject(""), ""},
		"a comment that is not needed":  {"# ebsmith: ignore-file[patch-fails]\n" + demoCMake, cmakeProject(""), "warning unused-suppression"},
		"a comment for what is not had": {"# ebsmith: ignore-file[patch-fails]\nsources = ['gone.zip']\n", nil, "error source-unavailable"},
	} {
		t.Run(name, func(t *testing.T) {
			said := verdictOn(t, lint.Example{Text: c.text, Release: c.release, Files: maps.Clone(others)})
			start, later, _ := strings.Cut(c.want, "...")
			if !strings.HasPrefix(said, start) || !strings.Contains(said, later) || strings.Count(said, "\n") != min(1, len(c.want)) {
				t.Errorf("want %s, got:\n%s", cmp.Or(c.want, "nothing"), said)
			}
		})
	}
}

func TestOptionsAreSplitAsByTheShell(t *testing.T) {
	for options, want := range map[string][]string{
		`-DA="b c" '-DD=e;f' -DG=$EBROOTH/lib`:        {"-DA=b c", "-DD=e;f", "-DG=$EBROOTH/lib"},
		`--with-a=%(installdir)s -DB=$(which c) && d`: {"--with-a=${installdir}", "-DB=$(which c)"},
		`"unclosed`: nil,
	} {
		if got, _ := arguments(options); !slices.Equal(got, want) {
			t.Errorf("%s gives %q", options, got)
		}
	}
}
