package outdated

import (
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// An Item is something in an easyconfig that has releases of its own.
type Item struct {
	Scope    easyconfig.Scope // TopLevel for the software itself
	Name     string
	Version  string
	Projects []upstream.Project // whom to ask, in this order
	Err      error              // why there is nobody
}

// Items returns a file's software, then its components and extensions. Those that have the
// software's version stand for it, and are not listed again. A bundle with a version that
// is nobody's but its own has no item for itself.
func Items(file *easyconfig.File, trees *tree.Tree) []Item {
	finder := locator{
		file:   file,
		python: sync.OnceValue(func() string { return needs.Python.Version(file, trees) }),
		r:      sync.OnceValue(func() string { return needs.R.Version(file, trees) }),
	}
	lists := file.SourceLists()
	var items []Item
	var representative *easyconfig.SourceList
	for _, list := range lists[1:] {
		switch owner := list.Owner; {
		case !needs.IsTied(file, owner):
			items = append(items, finder.item(list, owner.Name, owner.Version))
		case representative == nil || !needs.IsNamesake(file, representative.Owner):
			representative = list
		}
	}
	software := finder.item(lists[0], file.Name(), file.Version())
	if _, hasOwn := needs.Archive(lists[0]); representative != nil && (!hasOwn || software.Err != nil) {
		represented := finder.item(representative, representative.Owner.Name, file.Version())
		software.Projects, software.Err = represented.Projects, represented.Err
	} else if !hasOwn && len(items) > 0 {
		return items
	}
	return append([]Item{software}, items...)
}

type locator struct {
	file      *easyconfig.File
	python, r func() string
}

func (l locator) item(list *easyconfig.SourceList, name, version string) Item {
	item := Item{Scope: list.Scope, Name: name, Version: version}
	item.Projects, item.Err = needs.Locate(list, version)
	if guess, ok := guessProject(needs.LanguageOf(l.file, list), item); ok {
		item.Projects, item.Err = append([]upstream.Project{guess}, item.Projects...), nil
	}
	for i := range item.Projects {
		switch p := &item.Projects[i]; p.Service {
		case upstream.PyPI:
			p.Python = pep.Environment{Python: l.python(), Arch: l.file.Options().Arch}
		case upstream.CRAN, upstream.Bioconductor:
			p.R = upstream.RTarget{Version: l.r(), Bioconductor: needs.BioconductorOf(list)}
		}
	}
	return item
}

// guessProject returns the language's own index, where that is to be asked although the source
// does not point to it. For R that is only if the source points to no service at all.
func guessProject(l needs.Language, item Item) (upstream.Project, bool) {
	p := upstream.Project{Name: item.Name, Current: item.Version, Guessed: true}
	var located upstream.Service
	if len(item.Projects) > 0 {
		located = item.Projects[0].Service
	}
	switch l {
	case needs.Python:
		p.Service = upstream.PyPI
		if likeliest := facts.PyPINames(item.Name)[0]; likeliest != l.Key(item.Name) {
			p.Name = likeliest
		}
		return p, located != upstream.PyPI
	case needs.R:
		p.Service = upstream.CRAN
		return p, located == "" || located == upstream.Listing
	}
	return p, false
}
