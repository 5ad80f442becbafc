package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/ebsmith/ebsmith/"

// layers lists every package from the bottom up. A package may import only those of earlier rows, so data goes one way.
var layers = []string{
	"easyconfig/text easyconfig/version easyconfig/textdiff easyconfig/remark easyconfig/parallel easyconfig/cache",
	"easyconfig/facts easyconfig/words",
	"easyconfig/internal/syntax",
	"easyconfig/internal/eval",
	"easyconfig",
	"easyconfig/tree",
	"easyconfig/graph",
	"easyconfig/compat easyconfig/lint/variants easyconfig/lint/internal/style",
	"easyconfig/solve",
	"easyconfig/diff easyconfig/merge easyconfig/lint easyconfig/bump",
	"easyconfig/port",
	"easyconfig/lint/internal/inspect",
	"easyconfig/lint/internal/filerules easyconfig/lint/internal/treerules",
	"easyconfig/lint/rules",
	"checksum/archive checksum/archive/archivetest",
	"checksum/fetch checksum/patch",
	"checksum",
	"templates",
	"~/easystack ~/upstream/pep ~/review/testreport",
	"~/git ~/git/gittest ~/github ~/github/githubtest ~/config",
	"~/requirement",
	"~/buildfile/cmake ~/buildfile/survey",
	"~/buildfile/makefile ~/buildfile/meson",
	"~/buildfile/autoconf",
	"~/buildfile",
	"~/upstream ~/upstream/indextest",
	"~/extension/resolve ~/needs",
	"~/origin/fill",
	"~/extension ~/release",
	"~/workspace ~/draft/patches",
	"~/write ~/history",
	"~/draft ~/query ~/outdated ~/verdict",
	"~/origin ~/review ~/copies",
	"~/build ~/migrate ~/propose ~/assist",
	"~/report ~/lsp",
	"~/cli",
	"cmd/ebsmith",
}

var soleUsers = map[string]string{
	"github.com/alecthomas/kong":      "cmd/ebsmith/internal/cli",
	"github.com/google/go-github":     "cmd/ebsmith/internal/github",
	"github.com/hashicorp/go-version": "easyconfig/version",
	"github.com/sergi/go-diff":        "easyconfig/textdiff",
}

func permittedImports() map[string][]string {
	permitted := map[string][]string{}
	var lower []string
	for _, row := range layers {
		dirs := strings.Fields(strings.ReplaceAll(row, "~", "cmd/ebsmith/internal"))
		for _, dir := range dirs {
			permitted[dir] = lower
		}
		lower = slices.Concat(lower, dirs)
	}
	return permitted
}

func TestImportsPointOneWay(t *testing.T) {
	permitted, root := permittedImports(), os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || name[0] == '.' {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		dir := path.Dir(name)
		if _, listed := permitted[dir]; !listed || file.Name.Name == "main" != (dir == "cmd/ebsmith") {
			t.Errorf("%s: the package has no place in the layers", name)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if !mayImport(dir, imported, permitted[dir]) {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func mayImport(dir, imported string, permitted []string) bool {
	if own, ok := strings.CutPrefix(imported, module); ok {
		return slices.Contains(permitted, own)
	}
	for library, user := range soleUsers {
		if strings.HasPrefix(imported, library) {
			return dir == user
		}
	}
	// The library neither reaches out nor writes, which keeps the hook offline.
	return !strings.HasPrefix(dir, "easyconfig") || !slices.Contains([]string{"os", "os/exec", "net", "net/http", "time", "log"}, imported)
}
