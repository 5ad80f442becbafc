package buildfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
)

func TestPythonPackages(t *testing.T) {
	const untold = "untold"
	setup := func(text string) files { return files{"setup.py": "from setuptools import setup\n" + text} }
	for name, c := range map[string]struct {
		files       files
		extra, want string
	}{
		"a list":          {setup("setup(\n  install_requires=['knot>=2',  # why\n  \"st\" 'int',],\n)"), "", "knot>=2@3 stint@0"},
		"a name":          {setup("NEEDS = ('knot',)\nsetup(name='a', install_requires=NEEDS)"), "", "knot@2"},
		"its own name":    {setup("install_requires = ['knot']\r\nsetup(install_requires=install_requires)"), "", "knot@2"},
		"a changed list":  {setup("NEEDS = ['knot']\nif old:\n    NEEDS.remove('knot')\nsetup(install_requires=NEEDS)"), "", untold},
		"under an if":     {setup("if old:\n    NEEDS = ['knot']\nsetup(install_requires=NEEDS)"), "", untold},
		"a choice":        {setup("setup(install_requires=['knot'] if old else [])"), "", untold},
		"a call":          {setup("setup(install_requires=read('r.txt'))"), "", untold},
		"spread":          {setup("setup(**about)"), "", untold},
		"in a comment":    {setup("# install_requires=['knot']\nsetup(name='a')"), "", ""},
		"an extra":        {setup("setup(install_requires=[], extras_require={'a': ['knot'], 'b': 'stint'})"), "b", "stint@2"},
		"gaps in a value": {files{"setup.cfg": "[options]\ninstall_requires =\n  knot\n\n# was: owl\n  stint # why\nzip_safe = no\n"}, "", "knot@3 stint@6"},
		"one line":        {files{"setup.cfg": "[options]\ninstall-requires = knot; stint\n"}, "", "knot@2 stint@2"},
		"another file":    {files{"setup.cfg": "[options]\ninstall_requires = file: requirements.txt\n", "requirements.txt": "knot\n"}, "", "knot@0"},
		"sections":        {files{"a.egg-info/requires.txt": "knot\n[:python_version < '3']\nowl\n[:python_version > '3']\nstint\n[plot]\nruff\n"}, "", "knot@0 stint@0"},
		"optional":        {files{"pyproject.toml": "[project]\nname = 'a'\n[project.optional-dependencies]\nplot = ['knot']\ndoc = ['owl']\n"}, "plot", "knot@4"},
		"dynamic":         {files{"pyproject.toml": "[tool.setuptools.dynamic]\ndependencies = {file = 'requirements.txt'}", "requirements.txt": "\nknot"}, "", "knot@2"},
		"Poetry":          {files{"pyproject.toml": "[tool.poetry.dependencies]\npython = '^3'\nknot = '^1.2'\nowl = {version = '1', optional = true}"}, "", "knot>=1.2@0"},
	} {
		build := Read(c.files, Options{}).Of(Python)
		held, unread := requirement.Holding(build.Packages(), pep.Environment{Python: "3.12.3"}, strings.Fields(c.extra))
		var got []string
		for _, r := range held {
			got = append(got, fmt.Sprintf("%s@%d", r, r.Line))
		}
		if build.Unlisted != "" {
			got = append(got, untold)
		}
		if strings.Join(got, " ") != c.want || len(unread) > 0 {
			t.Errorf("%s: got %q and %v, want %q", name, got, unread, c.want)
		}
	}
}

func FuzzPythonFiles(f *testing.F) {
	f.Add("A = ['a']\nsetup(install_requires=A, extras_require={'b': A})", "[options]\ninstall_requires =\n a\n")
	f.Fuzz(func(t *testing.T, script, config string) {
		for _, r := range Read(files{"setup.py": script, "setup.cfg": config}, Options{Systems: []System{Python}}).Of(Python).Requires {
			if r.Line > 1+strings.Count(script+config, "\n") {
				t.Errorf("%s is on line %d, past the end", r, r.Line)
			}
		}
	})
}

func TestPerlModules(t *testing.T) {
	for _, archive := range []files{
		{"META.json": `{"prereqs": {"runtime": {"requires": {"perl": "5.010",` + "\n" + `"Tide::Table": 1.10}}, "test": {"requires": {"Test::Owl": 0}}}}`},
		{"META.yml": "requires:\n  Tide::Table: 1.10\n  perl: 5.010\nbuild_requires:\n  Test::Owl: 0\n"},
	} {
		got := Read(archive, Options{}).Of(Perl).Requires
		if len(got) != 1 || got[0].String() != "Tide::Table>=1.10" || got[0].Line != 2 || !got[0].Allows("1.5") || got[0].Allows("1.09") {
			t.Errorf("got %+v", got)
		}
	}
}

func TestSystemRequirementsOfR(t *testing.T) {
	words := "GNU make, C++17, GDAL (>= 2.0.1, or so), libxml2: libxml2-dev (deb), libxml2-devel (rpm); pandoc (optional), a fast disk, zlib."
	if got := fmt.Sprint(systemRequirements(words)); got != "[GDAL libxml2 zlib]" {
		t.Errorf("got %s", got)
	}
}

func TestGoPrograms(t *testing.T) {
	const main = "// A program.\npackage main\n"
	for want, archive := range map[string]files{
		"[wren] ":            {"run.go": main, "tools/main.go": main},
		"[wren] ./wren":      {"gen.go": "//go:build ignore\n\n" + main, "wren/main.go": main, "scripts/main.go": main},
		"[a b] ./cmd/...":    {"cmd/a/run.go": main, "cmd/b/b.go": main, "cmd/root/root.go": "package root\n"},
		"[lark] ./apps/lark": {"apps/lark/main.go": main, "examples/x/main.go": main, "other/main.go": main, "other/go.mod": "module other"},
	} {
		archive["go.mod"] = "module example.org/wren/v2\n"
		if b := Read(archive, Options{}).Of(Go); fmt.Sprint(b.Installs.Programs, " ", b.Target) != want {
			t.Errorf("got %v and %q, want %s", b.Installs.Programs, b.Target, want)
		}
	}
}

func TestGitCratesThatCannotBeRedirected(t *testing.T) {
	for query, want := range map[string]int{"?tag=v7": 1, "?rev=v7": 1, "?rev=3512a9f": 0, "?branch=main": 0, "": 0} {
		lock := "[[package]]\nname = 'dep'\nversion = '1.0.0'\nsource = 'git+https://example.invalid/dep" + query + "#3512a9f33e'\n"
		if locks := Read(files{"Cargo.lock": lock}, Options{}).Of(Cargo).Locks; len(locks.Foreign) != want || len(locks.Crates) != 1 {
			t.Errorf("%q: got %+v", query, locks)
		}
	}
}
