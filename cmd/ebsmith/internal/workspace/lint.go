package workspace

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/config"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// LintOptions returns the options for linting files on disk, with flags having the last word on the rules.
func (w *Workspace) LintOptions(flags lint.Selection) (lint.Options, error) {
	options, err := w.Settings.LintOptions("/", flags)
	options.FS, options.Parse = disk("/"), w.Parse
	if len(w.Roots) > 0 {
		options.Tree = w.Tree
	}
	return options, err
}

// LintPath turns a full path into one of the file system in LintOptions.
func LintPath(path string) string { return strings.TrimPrefix(path, "/") }

// BySettings groups the inputs by the settings file that governs them, and keeps their order.
func BySettings(inputs []Input) [][]Input {
	var groups [][]Input
	homes, positions := map[string]string{}, map[string]int{}
	for _, in := range inputs {
		home := nearestWith(config.FileName, in.Home(), homes)
		if _, ok := positions[home]; !ok {
			positions[home], groups = len(groups), append(groups, nil)
		}
		groups[positions[home]] = append(groups[positions[home]], in)
	}
	return groups
}

// nearestWith returns dir or the nearest folder above it that holds name, or "". It remembers its answers in known.
func nearestWith(name, dir string, known map[string]string) string {
	found, ok := known[dir]
	if !ok {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			found = dir
		} else if above := filepath.Dir(dir); above != dir {
			found = nearestWith(name, above, known)
		}
		known[dir] = found
	}
	return found
}

// History tells the linter what git knows. Most runs never ask, and so start no process.
// Where git cannot answer, every file counts as new.
type History struct {
	ctx  context.Context
	ref  string
	repo func() *git.Repo // nil outside a repository
}

// NewHistory compares the files of the repository around dir with those at ref.
func NewHistory(ctx context.Context, dir, ref string) *History {
	return &History{ctx, ref, sync.OnceValue(func() (repo *git.Repo) {
		if nearestWith(".git", dir, map[string]string{}) != "" {
			repo, _ = git.Open(ctx, dir)
		}
		return repo
	})}
}

// Unchanged serves as lint.Options.Unchanged.
func (h *History) Unchanged(paths []string) map[string]bool {
	if h.repo() == nil {
		return nil
	}
	full := make([]string, len(paths))
	for i, path := range paths {
		full[i] = "/" + path
	}
	found, _ := h.repo().Unchanged(h.ctx, h.ref, full)
	unchanged := map[string]bool{}
	for path, is := range found {
		unchanged[LintPath(path)] = is
	}
	return unchanged
}

// Existed serves as lint.Options.Existed.
func (h *History) Existed(path string) bool {
	if h.repo() == nil {
		return false
	}
	before, err := h.repo().Snapshot(h.ctx, h.ref)
	if err != nil {
		return false
	}
	defer before.Close()
	name, inside := h.repo().Name("/" + path)
	return inside && before.Has(name)
}
