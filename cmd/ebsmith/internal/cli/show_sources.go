package cli

import (
	"cmp"
	"fmt"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/easyconfig"
)

type shownSource struct {
	Name string   `json:"name"`
	URLs []string `json:"urls"`
}

// shownSources lists the files of the top level, of components and of extensions, crates included and patches not.
func shownSources(file *easyconfig.File) []shownSource {
	shown := []shownSource{}
	for _, source := range file.Sources() {
		if !source.IsPatch() {
			shown = append(shown, shownSource{source.Name, append([]string{}, source.URLs()...)})
		}
	}
	return shown
}

// sourceLines lists every file, with its addresses and its checksum beneath it.
func sourceLines(file *easyconfig.File) []string {
	var lines []string
	for _, source := range file.Sources() {
		lines = append(lines, source.Name+sourceRole(source))
		if err := source.Err(); err != nil {
			lines = append(lines, "  "+err.Error())
		}
		if git := source.Git(); git != nil {
			repository := (&fetch.Git{URL: git.URL, RepoName: git.RepoName}).Repository()
			lines = append(lines, fmt.Sprintf("  git %s at %s", repository, cmp.Or(git.Tag, git.Commit)))
		} else if !source.IsPatch() {
			for _, url := range source.URLs() {
				lines = append(lines, "  "+url)
			}
		}
		if source.Checksum.Exists() {
			lines = append(lines, "  checksum "+source.List.Resolve(source.Checksum.Get(source.Key()).Or(source.Checksum).String()))
		}
	}
	return lines
}

func sourceRole(source easyconfig.Source) string {
	switch list := source.List; {
	case list.Scope != easyconfig.TopLevel:
		return fmt.Sprintf(" [%s of %s %s]", source.Kind, list.Scope, list.Owner.Name)
	case source.Kind != easyconfig.KindSource:
		return fmt.Sprintf(" [%s]", source.Kind)
	}
	return ""
}
