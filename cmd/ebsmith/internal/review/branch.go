package review

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/config"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// Options name a branch and say how to review it.
type Options struct {
	Into, Head string
	// Newest picks neighbours by the date of their first commit.
	Newest bool
	// OnlyNew keeps the findings that the files had before from counting. Nil leaves it to the settings.
	OnlyNew *bool
	// Sources adds the rules of a release, for the sources that are on disk.
	Sources bool
}

// Branch reviews the commits that one ref has made since it left another.
func Branch(ctx context.Context, call workspace.Call, repo *git.Repo, options Options) (_ *Review, err error) {
	request := pullRequest{Options: options, Repo: repo}
	if request.Changes, err = repo.Changes(ctx, options.Into, options.Head); err != nil {
		return nil, err
	}
	if request.baseCommit, err = repo.Commit(ctx, options.Into); err != nil {
		return nil, err
	}
	if request.Base, err = repo.Snapshot(ctx, request.baseCommit); err != nil {
		return nil, err
	}
	defer request.Base.Close()
	if err := applyBaseSettings(call, &request); err != nil {
		return nil, fmt.Errorf("with the settings of %s: %w", options.Into, err)
	}
	if options.Sources {
		w, err := call.OpenAt(repo.Root)
		if err != nil {
			return nil, err
		}
		judge := w.Judge(ctx)
		judge.Root, judge.Short = repo.Root, withoutFolders
		judge.Join(&request.Lint)
	}
	return analyzeInPublic(ctx, request)
}

// withoutFolders keeps the places on this machine out of a text that gets posted.
func withoutFolders(text string) string {
	return regexp.MustCompile(`(^|\s)/(\S*/)?`).ReplaceAllString(text, "$1")
}

// applyBaseSettings takes the settings, and the files that they name, from the base branch, so that a
// pull request cannot switch off what judges it. Each file gets the rules that the settings above it
// choose. All else comes from those of the first file.
func applyBaseSettings(call workspace.Call, request *pullRequest) error {
	root := request.Repo.Root
	read := func(file string) ([]byte, error) {
		if name, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(name) {
			return request.Base.ReadFile(filepath.ToSlash(name))
		}
		return os.ReadFile(file)
	}
	folders := changedFolders(request)
	var first *config.Settings
	byFile, byFolder := map[string]lint.Options{}, map[string]lint.Options{}
	for i, folder := range folders {
		settings, err := config.Find(filepath.Join(root, folder), read)
		if err != nil {
			return err
		}
		if _, known := byFile[settings.Path()]; !known {
			if byFile[settings.Path()], err = settings.LintOptions(release.Catalogue(), root, lint.Selection{}); err != nil {
				return err
			}
		}
		if byFolder[folder] = byFile[settings.Path()]; i == 0 {
			first, request.Lint, request.OnlyNew = settings, byFolder[folder], cmp.Or(request.OnlyNew, &settings.Lint.OnlyNew)
		}
	}
	request.Lint.Rules = func(file string) []lint.Selection {
		options, changed := byFolder[path.Dir(file)]
		if !changed {
			options = byFolder[folders[0]]
		}
		return options.Rules(file)
	}
	var err error
	if request.Robot, err = call.TreesFor(root, first); err == nil {
		request.Lint.Parse, err = call.ParseOptions(first)
	}
	return err
}

// changedFolders returns those with a changed easyconfig or patch, or else the top one.
func changedFolders(request *pullRequest) []string {
	var folders []string
	seen := map[string]bool{}
	for _, change := range request.Changes {
		if ext, folder := path.Ext(change.Path), path.Dir(change.Path); (ext == ".eb" || ext == ".patch") && !seen[folder] {
			folders, seen[folder] = append(folders, folder), true
		}
	}
	if folders == nil {
		return []string{"."}
	}
	return folders
}
