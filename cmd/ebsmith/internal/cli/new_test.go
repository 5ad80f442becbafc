package cli

import (
	"archive/zip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/indextest"
)

// languageTree writes a generation with Python, R and a few of their packages.
func languageTree(t *testing.T) string {
	t.Helper()
	const (
		core   = "{'name': 'GCCcore', 'version': '13.3.0'}"
		gfbf   = "{'name': 'gfbf', 'version': '2024a'}"
		python = "easyblock = 'PythonBundle'\ndependencies = [('Python', '3.12.3')]\n"
	)
	dir := t.TempDir()
	for _, e := range [][4]string{
		{"GCCcore", "13.3.0", "SYSTEM"},
		{"binutils", "2.42", core},
		{"GCC", "13.3.0", "SYSTEM", "dependencies = [('GCCcore', '13.3.0'), ('binutils', '2.42', '', ('GCCcore', '13.3.0'))]"},
		{"gfbf", "2024a", "SYSTEM", "dependencies = [('GCC', '13.3.0')]"},
		{"foss", "2024a", "SYSTEM", "dependencies = [('GCC', '13.3.0')]"},
		{"Python", "3.12.3", core, "exts_list = [('setuptools', '70.0.0')]"},
		{"poetry", "1.8.3", core, python + "exts_list = [('poetry-core', '1.9.0')]"},
		{"PyYAML", "6.0.2", core, python + "exts_list = [(name, version)]"},
		{"SciPy-bundle", "2024.05", gfbf, python + "exts_list = [('numpy', '1.26.4')]"},
		{"CMake", "3.29.3", core},
		{"R", "4.4.2", gfbf, "exts_list = [('Rcpp', '1.0.13')]"},
		{"R-bundle-CRAN", "2024.11", gfbf, "exts_defaultclass = 'RPackage'\ndependencies = [('R', '4.4.2')]\nexts_list = [('zoo', '1.8')]"},
	} {
		name := e[0] + "-" + e[1] + map[string]string{core: "-GCCcore-13.3.0", gfbf: "-gfbf-2024a"}[e[2]] + ".eb"
		text := fmt.Sprintf("name = '%s'\nversion = '%s'\ntoolchain = %s\n%s\n", e[0], e[1], e[2], e[3])
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// pythonSource writes the archive of a package with the given pyproject.toml.
func pythonSource(t *testing.T, pyproject string) string {
	t.Helper()
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	if w, err := archive.Create("wade-1.0/pyproject.toml"); err == nil {
		fmt.Fprint(w, pyproject)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "wade-1.0.zip")
	if err := os.WriteFile(path, []byte(packed.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestNewMeetsRequirements(t *testing.T) {
	index := indextest.New()
	defer index.Close()
	const wheel = "dunlin-1.0-py3-none-any.whl"
	index.PyPI("dunlin", "1.0 | file "+wheel+" | knot<3 | numpy | stint; extra == 'docs'", "2.0 | python >=3.13")
	index.PyPI("knot", "2.1 | pyyaml", "3.0")
	index.PyPI("pyyaml", "6.0.3")
	index.PyPI("numpy", "2.0")
	index.PyPI("forged", "1.0")
	index.Page("/files/"+wheel, wheel)
	index.Page("/files/forged-1.0.tar.gz", "other content")
	sums := index.R("", "ruff", "0.9|Description: Dances.|Imports: utils, Rcpp, zoo (>= 1.5)")
	index.R("", "reeve", "1.0|Imports: unheard")
	index.R("", "lek", "2.0|Imports: utils, ruff")
	index.R("", "zoo", "1.9")
	trees := languageTree(t)

	for name, c := range map[string]struct {
		args   []string
		status int
		want   []string
	}{
		"extensions and easyconfigs": {[]string{"dunlin", "--pypi"}, 0, []string{
			"dunlin-1.0-gfbf-2024a.eb", "'PythonBundle'", "All about dunlin", "('SciPy-bundle', '2024.05')", "('PyYAML', '6.0.2')",
			"exts_list = [\n+    ('knot', '2.1', {", "SOURCE_PY3_WHL", indextest.Sum("knot-2.1.tar.gz"), indextest.Sum(wheel),
		}},
		"bundle on too low a toolchain": {[]string{"dunlin", "--pypi", "-t", "GCCcore/13.3.0"}, 1, []string{"takes --toolchain gfbf/2024a"}},
		"sum differs from the index's":  {[]string{"forged", "--pypi"}, 2, []string{"but the index lists"}},
		"not in the index":              {[]string{"absent", "--pypi"}, 2, []string{"cannot look up absent"}},
		"cran": {[]string{"ruff", "--cran"}, 0, []string{
			"ruff-0.9-gfbf-2024a-R-4.4.2.eb", "Dances.", "CRAN_SOURCE", sums["0.9"], "('R-bundle-CRAN', '2024.11')",
		}},
		"extensions in R": {[]string{"lek", "--cran"}, 0, []string{
			"'Bundle'", "('R-bundle-CRAN', '2024.11')", "exts_list = [\n+    ('ruff', '0.9', {\n+        'checksums': ['" + sums["0.9"],
			"(name, version, {\n+        'checksums'",
		}},
		"extensions for an archive": {[]string{"wade", "--pypi", "--url", pythonSource(t, "[project]\ndependencies = ['knot<3']")}, 0, []string{
			"'PythonBundle'", "('PyYAML', '6.0.2')", "exts_list = [\n+    ('knot', '2.1', {", "SOURCE_ZIP",
		}},
		"no index unless named": {[]string{"wade", "--url", pythonSource(t, "[project]\ndependencies = ['knot<3']")}, 1, []string{
			"'PythonPackage'", "asks for knot<3, which no dependency brings; no easyconfig provides", "with --pypi as well",
		}},
		"missing in R": {[]string{"reeve", "--cran"}, 1, []string{"asks for unheard, which no dependency brings; no easyconfig provides"}},
		"backend and wrapped tool": {[]string{"wade", "--url", pythonSource(t,
			"[build-system]\nrequires = ['poetry-core', 'cmake', 'setuptools>=77', 'pywin32; os_name == \"nt\"']")}, 0, []string{
			"wade-1.0-GCCcore-13.3.0.eb", "('poetry', '1.8.3')", "('CMake', '3.29.3')", "asks for setuptools>=77, but Python/3.12.3 has 70.0.0",
		}},
		"toolchain too low": {[]string{"wade", "-t", "GCCcore/13.3.0", "--url", pythonSource(t, "[project]\ndependencies = ['numpy']")}, 1,
			[]string{"SciPy-bundle provides it, which takes the toolchain gfbf/2024a"}},
		"interpreter too old": {[]string{"wade", "--url", pythonSource(t, "[project]\nrequires-python = '>=3.13'")}, 1,
			[]string{"Python 3.12.3 will not do"}},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			t.Chdir(home)
			t.Setenv("HOME", home)
			t.Setenv("XDG_CACHE_HOME", home)
			var said strings.Builder
			args := append([]string{"new", "--robot", trees, "--sourcepath", "sources", "--no-mirror",
				"--pypi-url", index.URL, "--cran-url", index.URL}, c.args...)
			if status := Run(t.Context(), args, &said, &said); status != c.status {
				t.Errorf("status %d, want %d:\n%s", status, c.status, &said)
			}
			mustHave(t, said.String(), true, c.want...)
		})
	}
}

func TestNewAsksForItsSourceOnce(t *testing.T) {
	trees := languageTree(t)
	for folder, want := range map[string]int{filepath.Dir(pythonSource(t, "[project]")): 0, t.TempDir(): 1} {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			http.FileServer(http.Dir(folder)).ServeHTTP(w, r)
		}))
		t.Chdir(t.TempDir())
		var said strings.Builder
		status := Run(t.Context(), []string{"new", "wade", "--url", server.URL + "/wade-1.0.zip",
			"--robot", trees, "--sourcepath", "sources", "--no-mirror", "--refetch"}, &said, &said)
		if server.Close(); status != want || requests.Load() != 1 {
			t.Errorf("status %d after %d requests, want %d after one:\n%s", status, requests.Load(), want, &said)
		}
	}
}
