package extension

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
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

var errNoSource = errors.New("it has no source")

// Items returns a file's software, then its components and extensions. Those that have the
// software's version stand for it, and are not listed again. A bundle with a version that
// is nobody's but its own has no item for itself.
func Items(file *easyconfig.File, trees *tree.Tree) []Item {
	finder := locator{
		file:   file,
		python: sync.OnceValue(func() string { return python.version(file, trees) }),
		r:      sync.OnceValue(func() string { return rLang.version(file, trees) }),
	}
	lists := file.SourceLists()
	var items []Item
	var representative *easyconfig.SourceList
	for _, list := range lists[1:] {
		switch owner := list.Owner; {
		case !isTied(file, owner):
			items = append(items, finder.item(list, owner.Name, owner.Version))
		case representative == nil || !isNamesake(file, representative.Owner):
			representative = list
		}
	}
	software := finder.item(lists[0], file.Name(), file.Version())
	if _, hasOwn := archive(lists[0]); representative != nil && (!hasOwn || software.Err != nil) {
		represented := finder.item(representative, representative.Owner.Name, file.Version())
		software.Projects, software.Err = represented.Projects, represented.Err
	} else if !hasOwn && len(items) > 0 {
		return items
	}
	return append([]Item{software}, items...)
}

// isTied reports whether an extension or a component has the version of the easyconfig
// itself, and not merely one that is spelt the same.
func isTied(file *easyconfig.File, ext easyconfig.Extension) bool {
	version := ext.Entry.Index(1)
	return ext.Version == file.Version() &&
		(version.Span() == file.Param("version").Span() || version.Text() == "%(version)s" || isNamesake(file, ext))
}

func isNamesake(file *easyconfig.File, ext easyconfig.Extension) bool {
	return pep.Normalize(ext.Name) == pep.Normalize(file.Name())
}

type locator struct {
	file      *easyconfig.File
	python, r func() string
}

func (l locator) item(list *easyconfig.SourceList, name, version string) Item {
	item := Item{Scope: list.Scope, Name: name, Version: version}
	item.Projects, item.Err = locate(list, version)
	if guess, ok := languageOfList(l.file, list).project(item); ok {
		item.Projects, item.Err = append([]upstream.Project{guess}, item.Projects...), nil
	}
	for i := range item.Projects {
		switch p := &item.Projects[i]; p.Service {
		case upstream.PyPI:
			p.Python = pep.Environment{Python: l.python(), Arch: l.file.Options().Arch}
		case upstream.CRAN, upstream.Bioconductor:
			p.R = upstream.RTarget{Version: l.r(), Bioconductor: bioconductorOf(list)}
		}
	}
	return item
}

// locate says whom the addresses of a list's source point to.
func locate(list *easyconfig.SourceList, version string) ([]upstream.Project, error) {
	source, found := archive(list)
	if !found {
		return nil, errNoSource
	}
	if git := source.Git(); git != nil {
		return upstream.LocateGit(strings.TrimRight(git.URL, "/")+"/"+git.RepoName, git.Tag, version)
	}
	urls := source.URLs()
	// Those of the top level come last, and are about other software.
	if own := source.Spec.Get("source_urls").Or(list.Owner.Option("source_urls")).Len(); own > 0 {
		urls = urls[:min(own, len(urls))]
	}
	return upstream.Locate(urls, version)
}

// project returns the language's own index, where that is to be asked although the source
// does not point to it. For R that is only if the source points to no service at all.
func (l language) project(item Item) (upstream.Project, bool) {
	p := upstream.Project{Name: item.Name, Current: item.Version, Guessed: true}
	var located upstream.Service
	if len(item.Projects) > 0 {
		located = item.Projects[0].Service
	}
	switch l {
	case python:
		p.Service = upstream.PyPI
		if likeliest := pythonNames(item.Name)[0]; likeliest != l.key(item.Name) {
			p.Name = likeliest
		}
		return p, located != upstream.PyPI
	case rLang:
		p.Service = upstream.CRAN
		return p, located == "" || located == upstream.Listing
	}
	return p, false
}

// bioconductorOf returns the Bioconductor release in the addresses of a list's source, or "".
func bioconductorOf(list *easyconfig.SourceList) (release string) {
	if source, found := archive(list); found {
		for _, address := range source.URLs() {
			release = cmp.Or(release, upstream.BioconductorIn(address))
		}
	}
	return release
}

// pypiNames holds the projects on PyPI, likeliest first, of the software that has other names there.
var pypiNames = map[string][]string{
	"opencv":      {"opencv-python", "opencv-python-headless", "opencv-contrib-python", "opencv-contrib-python-headless"},
	"pillow-simd": {"pillow-simd", "pillow"},
	"pytorch":     {"torch"},
}

// pythonNames returns the projects on PyPI that a software may stand for, likeliest first.
func pythonNames(software string) []string {
	key := pep.Normalize(software)
	if names, listed := pypiNames[key]; listed {
		return slices.Clone(names)
	}
	return slices.Compact([]string{key, strings.TrimSuffix(key, "-python")})
}
