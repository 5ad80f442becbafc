package lint_test

import (
	"testing"
	"testing/fstest"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/rules"
)

func TestAWorseFindingIsNew(t *testing.T) {
	const head = "easyblock = 'Tarball'\nname = 'wren'\nversion = '1'\nhomepage = 'https://example.org'\ndescription = 'A bird.'\ntoolchain = SYSTEM\n"
	for name, c := range map[string]struct {
		rule, before, after string
		old                 bool
	}{
		"a further source without a sum": {"checksum-count", "sources = ['a', 'b']\nchecksums = [None]", "sources = ['a', 'b', 'c']\nchecksums = [None]", false},
		"one fewer without a sum":        {"checksum-count", "sources = ['a', 'b', 'c']\nchecksums = [None]", "sources = ['a', 'b']\nchecksums = [None]", true},
		"a further sum without a source": {"checksum-count", "sources = ['a', 'b']\nchecksums = [None] * 3", "sources = ['a']\nchecksums = [None] * 3", false},
		"a template names another patch": {"patch-missing", "patches = ['%(version)s.patch']", "version = '2'\npatches = ['%(version)s.patch']", false},
		"the message names another line": {"param-redefined", "docurls = 'a'\ndocurls = 'b'", "# Why.\ndocurls = 'a'\ndocurls = 'b'", true},
	} {
		check := func(src string) (*lint.Linter, []lint.Finding) {
			options := lint.Options{Catalogue: rules.Catalogue(), FS: fstest.MapFS{}, Rules: func(string) []lint.Selection { return []lint.Selection{{Select: []string{c.rule}}} }}
			linter := lint.New(options, lint.Target{Path: "wren-1.eb", Text: head + src + "\n", Proposed: true})
			findings, err := linter.Check()
			if err != nil || len(findings) != 1 {
				t.Fatalf("%s: got %v, %v; want one finding", name, findings, err)
			}
			return linter, findings
		}
		_, former := check(c.before)
		linter, now := check(c.after)
		if linter.Compare(now, map[string][]lint.Finding{"wren-1.eb": former}); now[0].Old != c.old {
			t.Errorf("%s: Old is %t for %q after %q", name, now[0].Old, now[0].Message, former[0].Message)
		}
	}
}
