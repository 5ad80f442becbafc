package inspect

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// This file keeps the rules from refusing what an EasyBuild has that the facts do not describe.

// LaterRelease returns the version of a tree's newest easyconfig of EasyBuild, if that is later than the tree's facts, or else "".
func LaterRelease(t *tree.Tree) string {
	if newest := newestEasyBuild(t); newest != "" && version.Compare(newest, t.Options().Facts.Release()) > 0 {
		return newest
	}
	return ""
}

type (
	laterReleaseKey struct{}
	laterRulesKey   struct{}
)

// HasLaterRules reports whether upstream's CI would judge the tree by the exemptions that came after 5.2.1.
// The tree of a release has the easyconfig of the release before.
func HasLaterRules(p *lint.Pass) bool {
	return p.Tree == nil || lint.Shared(p, laterRulesKey{}, func() bool {
		newest := newestEasyBuild(p.Tree)
		return newest == "" || version.Compare(newest, "5.2.1") >= 0
	})
}

func newestEasyBuild(t *tree.Tree) (newest string) {
	for _, entry := range t.Entries(facts.EasyBuild) {
		release := strings.TrimSuffix(strings.TrimPrefix(entry.FileName, facts.EasyBuild+"-"), ".eb")
		if entry.IsSettled() && strings.Trim(release, "0123456789.") == "" && (newest == "" || version.Compare(release, newest) > 0) {
			newest = release
		}
	}
	return newest
}

// UnlessLater makes a finding a warning in a tree of a later EasyBuild, in which it may be no fault.
func UnlessLater(p *lint.Pass, f *lint.Finding) {
	if p.Tree == nil {
		return
	}
	if later := lint.Shared(p, laterReleaseKey{}, func() string { return LaterRelease(p.Tree) }); later != "" {
		f.AddSentence("The tree has EasyBuild %s and the facts are those of %s; `ebsmith facts sync` takes the installed one's", later, p.Facts().Release())
		f.Soften()
	}
}

// UnlessNew is unlessLater for a name, except that a near miss of a known one stays an error.
func UnlessNew(p *lint.Pass, f *lint.Finding, name string, known []string) {
	if name != "" && p.CanAffordMore() && len(text.Nearest(name, known, 1)) == 0 {
		UnlessLater(p, f)
	}
}
