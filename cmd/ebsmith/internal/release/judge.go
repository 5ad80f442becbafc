// Package release judges an easyconfig against the software that it builds: its sources, patches and build files.
// The verdicts are lint rules, so that they are the same whoever wrote the file and whichever command asks.
package release

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/rules"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A Judge gets at the sources for the rules. It reads each archive once, and is safe for concurrent use.
type Judge struct {
	Ctx    context.Context
	Finder *checksum.Finder
	// Fetches lets the rules download. Otherwise they judge what is on disk, and say nothing of the rest.
	Fetches bool
	// Root is the folder that the paths of the linter count from.
	Root string
	// Folders, if set, tells where a file's own sources and patches lie, in place of its folder.
	Folders func(*lint.Pass) []string
	// Short words the full paths in a text for the user.
	Short func(string) string
	// Solver, if set, chooses the versions in fixes.
	Solver *solve.Solver

	solving    sync.Mutex
	contents   sync.Map // from all that decides a reading to the function that makes it once
	catalogues sync.Map // by tree
}

// Catalogue returns all of ebsmith's rules. Those of a release run only once a [Judge] has joined.
func Catalogue() *lint.Catalogue { return catalogue() }

var catalogue = sync.OnceValue(new(Judge).catalogue)

func (j *Judge) catalogue() *lint.Catalogue {
	own := slices.Concat(sourceRules(), patchRules(), requirementRules(), crateRules(), buildRules(), riskRules())
	for i := range own {
		own[i].Scope, own[i].Site = lint.ScopeTree, true
	}
	return lint.NewCatalogue(append(rules.Catalogue().Rules(), lint.Together(lint.NeedsSources, j.check, own...)...)...)
}

// Join adds the rules of a release to a run of lint.
func (j *Judge) Join(options *lint.Options) { options.Catalogue, options.Sources = j.catalogue(), true }

// A hearing is one file before the judge.
type hearing struct {
	*lint.Pass
	judge    *Judge
	folders  []string
	fetched  []checksum.Outcome
	readings []Reading
	// mistrusts tells that an archive is not the recorded one, so that nothing in it may get into the file.
	mistrusts bool
}

func (j *Judge) check(p *lint.Pass) {
	h := &hearing{Pass: p, judge: j, folders: []string{filepath.Join(j.Root, path.Dir(p.Path))}}
	if j.Folders != nil {
		h.folders = j.Folders(p)
	}
	if j.Fetches {
		h.fetch()
	}
	h.readings = j.Read(p.File, h.folders)
	if p.Tree == nil || slices.ContainsFunc(h.readings, func(r Reading) bool { return r.Absent != "" }) {
		p.Incomplete()
	}
	h.checkSums()
	h.checkRequirements()
	h.checkCrates()
	h.checkRisks()
	for _, r := range h.readings {
		if r.damaged {
			h.ReportAs("source-unavailable", placeOf(r.Source), "%s is cut short or damaged, so delete it and fetch it again: %s", j.Short(r.Path), r.Absent).StandsFor(r.Source.Name)
			continue
		}
		h.checkPatches(r)
		h.checkBuild(r)
	}
}

// suppliers returns the one catalogue of a tree.
func (j *Judge) suppliers(trees *tree.Tree) *needs.Catalogue {
	known, _ := j.catalogues.LoadOrStore(trees, needs.NewCatalogue(trees))
	return known.(*needs.Catalogue)
}

// placeOf returns where a file names a source. A default that many share gives way to its owner's name.
func placeOf(source easyconfig.Source) text.Span {
	entry := source.List.Owner.Entry
	if source.List.Scope != easyconfig.TopLevel && (source.Spec == entry || !entry.Span().Contains(source.Spec.Site())) {
		return entry.Index(0).Or(entry).Site()
	}
	return source.Spec.Site()
}

// editsTo returns the one edit that turns a file into another.
func editsTo(file, after *easyconfig.File) []text.Edit {
	old, now := file.Source(), after.Source()
	if old == now {
		return nil
	}
	// Whole lines, so that no character is cut.
	front, back := 0, 0
	for i := 0; i < min(len(old), len(now)) && old[i] == now[i]; i++ {
		if old[i] == '\n' {
			front = i + 1
		}
	}
	for i := 1; front+i <= min(len(old), len(now)) && old[len(old)-i] == now[len(now)-i]; i++ {
		if old[len(old)-i] == '\n' {
			back = i
		}
	}
	return []text.Edit{{Span: text.Span{Start: front, End: len(old) - back}, New: now[front : len(now)-back]}}
}

// offer attaches the fix that leads to another file, and lets it change only some parameters.
func (h *hearing) offer(f *lint.Finding, title string, edit func() (*easyconfig.File, error), params ...string) {
	if h.mistrusts {
		return
	}
	h.Offer(f, title, func() ([]text.Edit, error) {
		after, err := edit()
		if err != nil || after == nil {
			return nil, err
		}
		return editsTo(h.File, after), nil
	}).Changing(params...)
}

// demoSource starts the examples.
const demoSource = "sources = [SOURCE_TAR_GZ]\n"
