package rules

import (
	"os"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// BenchmarkTree lints the tree whose full path is in EBSMITH_BENCH_TREE, from a cold index.
func BenchmarkTree(b *testing.B) {
	root := os.Getenv("EBSMITH_BENCH_TREE")
	if root == "" {
		b.Skip("needs a tree of easyconfigs in EBSMITH_BENCH_TREE")
	}
	b.ReportAllocs()
	for b.Loop() {
		index := tree.New(easyconfig.Options{}, tree.Root{FS: os.DirFS(root), Path: root})
		var targets []lint.Target
		for _, entry := range index.All() {
			targets = append(targets, lint.Target{Path: strings.TrimPrefix(entry.Path(), "/")})
		}
		if _, err := lint.New(lint.Options{Catalogue: Catalogue(), FS: os.DirFS("/"), Tree: index}, targets...).Check(); err != nil {
			b.Fatal(err)
		}
	}
}
