package needs

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// This file tells which project a list of sources is for.

var errNoSource = errors.New("it has no source")

// IsTied reports whether an extension or a component has the version of the easyconfig
// itself, and not merely one that is spelt the same.
func IsTied(file *easyconfig.File, ext easyconfig.Extension) bool {
	version := ext.Entry.Index(1)
	return ext.Version == file.Version() &&
		(version.Span() == file.Param("version").Span() || version.Text() == "%(version)s" || IsNamesake(file, ext))
}

// IsNamesake reports whether an extension or a component has the name of the software.
func IsNamesake(file *easyconfig.File, ext easyconfig.Extension) bool {
	return pep.Normalize(ext.Name) == pep.Normalize(file.Name())
}

// Locate says whom the addresses of a list's source point to.
func Locate(list *easyconfig.SourceList, version string) ([]upstream.Project, error) {
	source, found := Archive(list)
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

// BioconductorOf returns the Bioconductor release in the addresses of a list's source, or "".
func BioconductorOf(list *easyconfig.SourceList) (release string) {
	if source, found := Archive(list); found {
		for _, address := range source.URLs() {
			release = cmp.Or(release, upstream.BioconductorIn(address))
		}
	}
	return release
}

// ProjectIn returns the name of the located project, if it is in the language's index.
func (l Language) ProjectIn(projects []upstream.Project) string {
	services := map[Language][]upstream.Service{Python: {upstream.PyPI}, R: {upstream.CRAN, upstream.Bioconductor}}
	if len(projects) > 0 && slices.Contains(services[l], projects[0].Service) {
		return projects[0].Name
	}
	return ""
}

// Archive returns the first source of a list.
func Archive(list *easyconfig.SourceList) (easyconfig.Source, bool) {
	if len(list.Sources) == 0 || list.Sources[0].Kind != easyconfig.KindSource {
		return easyconfig.Source{}, false
	}
	return list.Sources[0], true
}
