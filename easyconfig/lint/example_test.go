package lint_test

import (
	"fmt"
	"testing/fstest"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/rules"
)

func ExampleLinter() {
	files := fstest.MapFS{"Demo-1.0.eb": {Data: []byte(`easyblock = 'ConfigureMake'
name = 'Demo'
version = '1.0'
local_commit = '4f2a9c1'
homepage = 'https://example.org'
description = "A demo."
toolchain = SYSTEM
source_urls = [homepage]
moduleclass = 'tools'
`)}}
	linter := lint.New(lint.Options{Catalogue: rules.Catalogue(), FS: files}, lint.Target{Path: "Demo-1.0.eb"})
	findings, _ := linter.Check()
	for _, f := range findings {
		fmt.Printf("%s:%d: %s [%s]\n", f.File, f.Start.Line, f.Message, f.Rule)
	}
	for _, repair := range linter.Fix(func(f lint.Finding) bool { return f.Rule == "unused-local" }) {
		fmt.Println("fixed:", repair.Fixed[0].Fix.Title)
	}
	// Output:
	// Demo-1.0.eb:4: local_commit is never read; use it or remove it [unused-local]
	// fixed: remove local_commit
}

// A package above lint can declare rules of its own.
func ExampleNewCatalogue() {
	own := lint.Rule{
		ID: "no-docs", Severity: lint.Warning, Scope: lint.ScopeTree, Needs: lint.NeedsValues,
		Check: func(p *lint.Pass) {
			if !p.File.Param("docurls").Exists() {
				p.Report(p.File.Param("name").Site(), "%s has no docurls", p.File.Name())
			}
		},
	}
	options := lint.Options{
		Catalogue: lint.NewCatalogue(append(rules.Catalogue().Rules(), own)...), FS: fstest.MapFS{},
		Rules: func(string) []lint.Selection { return []lint.Selection{{Select: []string{"no-docs"}}} },
	}
	const src = "name = 'Demo'\nversion = '1.0'\ntoolchain = SYSTEM\n"
	findings, _ := lint.New(options,
		lint.Target{Path: "a.eb", Text: src},
		lint.Target{Path: "b.eb", Text: src + "# ebsmith: ignore-file[no-docs]\n"},
	).Check()
	for _, f := range findings {
		fmt.Printf("%s:%d: %s\n", f.File, f.Start.Line, f.Message)
	}
	// Output:
	// a.eb:1: Demo has no docurls
}
