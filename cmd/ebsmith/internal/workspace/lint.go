package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/config"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// LintOptions returns the options for linting files on disk, with flags having the last word on the rules.
func (w *Workspace) LintOptions(flags lint.Selection) (lint.Options, error) {
	options, err := w.Settings.LintOptions(release.Catalogue(), "/", flags)
	options.FS, options.Parse, options.Installed = disk("/"), w.Parse, w.Installed
	if len(w.Roots) > 0 {
		options.Tree = w.Tree
	}
	var unread error
	if options.Alternatives, unread = config.Alternatives(w.Roots, w.Watcher.readFile); unread != nil {
		w.Note(strings.Replace(unread.Error(), " "+string(w.Dir)+"/", " ", 1))
	}
	return options, err
}

// Judge returns one for the sources that are on disk. It can join the options of LintOptions.
func (w *Workspace) Judge(ctx context.Context) *release.Judge {
	return &release.Judge{Ctx: ctx, Finder: w.Finder(), Root: "/", Short: w.Short}
}

// LintPath turns a full path into one of the file system in LintOptions.
func LintPath(path string) string { return strings.TrimPrefix(path, "/") }

// BySettings groups the inputs by the settings and the facts that govern them, and keeps their order.
func BySettings(inputs []Input) [][]Input {
	if len(inputs) > 0 && !slices.ContainsFunc(inputs, func(in Input) bool { return in.Home() != inputs[0].Home() }) {
		return [][]Input{slices.Clone(inputs)}
	}
	var groups [][]Input
	homes, synced, positions := map[string]string{}, map[string]string{}, map[[2]string]int{}
	for _, in := range inputs {
		home := [2]string{NearestWith(config.FileName, in.Home(), homes), NearestWith(config.FactsFileName, in.Home(), synced)}
		if _, ok := positions[home]; !ok {
			positions[home], groups = len(groups), append(groups, nil)
		}
		groups[positions[home]] = append(groups[positions[home]], in)
	}
	return groups
}

// NearestWith returns dir or the nearest folder above it that holds name, or "". It remembers its answers in known.
func NearestWith(name, dir string, known map[string]string) string {
	found, ok := known[dir]
	if !ok {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			found = dir
		} else if above := filepath.Dir(dir); above != dir {
			found = NearestWith(name, above, known)
		}
		known[dir] = found
	}
	return found
}
