package outdated

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

const onPython = "dependencies = [('Python', '3.12.3')]\n"

func parse(t *testing.T, easyblock, name, version, body string) *easyconfig.File {
	t.Helper()
	const form = "easyblock = '%s'\nname = '%s'\nversion = '%s'\ntoolchain = {'name': 'GCCcore', 'version': '13.3.0'}\n%s"
	file, err := easyconfig.Parse("plover.eb", fmt.Sprintf(form, easyblock, name, version, body), easyconfig.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func compilers() *tree.Tree {
	files := fstest.MapFS{"GCCcore-13.3.0.eb": {Data: []byte("name = 'GCCcore'\nversion = '13.3.0'\ntoolchain = SYSTEM\n")}}
	return tree.New(easyconfig.Options{}, tree.Root{FS: files, Path: "tree"})
}

func TestItems(t *testing.T) {
	const hub = "source_urls = ['https://github.com/o/k/archive']\nsources = ['v%(version)s.tar.gz']\n"
	for _, c := range []struct {
		easyblock, name, body string
		want                  []string
	}{
		{"ConfigureMake", "plover", hub, []string{"plover: GitHub o/k"}},
		{"Toolchain", "plover", "", []string{"plover: it has no source"}},
		{"PythonPackage", "PyTorch", onPython + hub, []string{"PyTorch: PyPI torch 3.12.3: GitHub o/k"}},
		{"PythonBundle", "plover", "dependencies = [('Shore', '1')]\nexts_list = [('a', '1.0'), ('b', version)]", []string{"plover: PyPI b", "a: PyPI a"}},
		{
			"PythonBundle", "plover", onPython + "exts_list = [('a', '2', {'source_urls': ['https://github.com/o/k/archive'], 'source_tmpl': 'abcdef0.zip'})]",
			[]string{"a: PyPI a 3.12.3"},
		},
		{"Bundle", "plover", "exts_defaultclass = 'RPackage'\nexts_list = ['base', ('a', '2')]", []string{"a: CRAN a"}},
		{
			"Bundle", "plover", "components = [('a', '2', {'sources': ['https://example.invalid/a-2.zip']}), ('b', '3', {})]",
			[]string{"a: listing example.invalid", "b: it has no source"},
		},
		{
			"CMakeMake", "plover",
			"sources = [{'filename': SOURCE_TAR_XZ, 'git_config': {'url': 'https://gitlab.com/g/', 'repo_name': 'k', 'tag': 'v%(version)s'}}]",
			[]string{"plover: GitLab g/k"},
		},
	} {
		var got []string
		for _, item := range Items(parse(t, c.easyblock, c.name, "1.0", c.body), compilers()) {
			line := item.Name
			for _, p := range item.Projects {
				if line += fmt.Sprintf(": %s %s", p.Service, p.Name); p.Python.Python != "" {
					line += " " + p.Python.Python
				}
			}
			if item.Err != nil {
				line += ": " + item.Err.Error()
			}
			got = append(got, line)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s\n%s", c.body, diff)
		}
	}
}

func TestNewest(t *testing.T) {
	var files []*easyconfig.File
	for _, f := range [][3]string{
		{"a", "1.9", ""}, {"a", "1.10", "toolchain = {'name': 'GCCcore', 'version': '9.3.0'}"},
		{"b", "1", ""}, {"a", "1.10", "versionsuffix = '-x'"}, {"a", "1.10", ""},
	} {
		files = append(files, parse(t, "Binary", f[0], f[1], f[2]))
	}
	if got := Newest(files, compilers()); len(got) != 2 || got[0] != files[2] || got[1] != files[4] {
		t.Errorf("got %v of %v", got, files)
	}
}
