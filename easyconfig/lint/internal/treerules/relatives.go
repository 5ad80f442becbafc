package treerules

import (
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// relatives are the tree's easyconfigs of one software.
type relatives struct {
	entries []*tree.Entry
	claims  func() claimIndex
}

type relativesKey struct{ software string }

// relativesOf returns those of the file being checked, which may be one of them.
func relativesOf(p *lint.Pass) *relatives {
	return lint.SharedNearby(p, relativesKey{p.File.Name()}, func() *relatives {
		entries := p.Tree.Entries(p.File.Name())
		tree.Read(entries)
		return &relatives{entries, sync.OnceValue(func() claimIndex {
			index := newClaimIndex()
			for _, entry := range entries {
				if file, err := p.Peek(entry); err == nil {
					claims := claimsOf(p, file)
					for i := range claims {
						index.add(&claims[i])
					}
				}
			}
			return index
		})}
	})
}

// otherClass returns the module class on which all the other files agree, and their number, unless it is the file's own.
func (r *relatives) otherClass(fileName, own string) (theirs string, others int) {
	for _, other := range r.entries {
		if other.FileName == fileName || other.Summary().Err != nil {
			continue
		}
		class := other.Summary().ModuleClass
		if class == own || class == "" || others > 0 && class != theirs {
			return "", 0
		}
		theirs, others = class, others+1
	}
	return theirs, others
}

// ModuleClassAdvice compares a file's class with that of its relatives.
func ModuleClassAdvice() []lint.Rule {
	others := map[string]string{
		"d/Demo/Demo-0.8.eb": "version = '0.8'\nmoduleclass = 'bio'\n",
		"d/Demo/Demo-0.9.eb": "version = '0.9'\nmoduleclass = 'bio'\n",
	}
	return []lint.Rule{{
		ID: "moduleclass-drift", Severity: lint.Warning, Scope: lint.ScopeTree, Needs: lint.NeedsTree, Check: checkModuleclassDrift,
		Finds: "A `moduleclass` that differs from the one on which all other files of this software, two or more, agree.",
		Why:   "Sites that list modules by class would show the software in two places.",
		Bad:   lint.Example{Text: "moduleclass = 'tools'\n", Files: others},
		Good:  lint.Example{Text: "moduleclass = 'bio'\n", Files: others},
	}}
}

func checkModuleclassDrift(p *lint.Pass) {
	own := p.File.Param("moduleclass")
	if theirs, others := relativesOf(p).otherClass(p.FileName(), own.Text()); others >= 2 && own.Exists() {
		p.Report(own.Site(), "moduleclass is %s, but the %d other files of %s have '%s'; use theirs", own, others, p.File.Name(), theirs).
			StandsFor(own.Text())
	}
}
