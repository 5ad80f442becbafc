// Package history tells what has changed since a commit, and what lint found in the files then.
package history

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
)

// A Baseline is the commit that files are compared with, and tells the linter what git knows. Most runs never ask, and so start no process.
// Where git cannot answer, every file counts as new.
type Baseline struct {
	ctx  context.Context
	ref  string
	repo func() *git.Repo // nil outside a repository
	// files lists those at ref, and is nil if git cannot.
	files func() *git.Snapshot
	// edited holds the former texts of the easyconfigs that have changed, by their full paths.
	edited func() map[string]string
}

// At compares the files of the repository around dir with those at ref.
func At(ctx context.Context, dir, ref string) *Baseline {
	b := &Baseline{ctx: ctx, ref: ref, repo: sync.OnceValue(func() (repo *git.Repo) {
		if workspace.NearestWith(".git", resolved(dir), map[string]string{}) != "" {
			repo, _ = git.Open(ctx, dir)
		}
		return repo
	})}
	b.files = sync.OnceValue(func() (files *git.Snapshot) {
		if b.repo() != nil {
			files, _ = b.repo().Snapshot(ctx, ref) // no content is read from it, so there is nothing to close
		}
		return files
	})
	b.edited = sync.OnceValue(b.readEdited)
	return b
}

// AtUsualBase is At for the base branch, and returns nil if git knows none.
func AtUsualBase(ctx context.Context, dir string) *Baseline {
	if repo, err := git.Open(ctx, dir); err == nil {
		if branch := repo.UsualBase(ctx); branch != "" {
			return At(ctx, dir, branch)
		}
	}
	return nil
}

// Unchanged serves as lint.Options.Unchanged.
func (b *Baseline) Unchanged(paths []string) map[string]bool {
	if b.repo() == nil {
		return nil
	}
	full := make([]string, len(paths))
	for i, path := range paths {
		full[i] = "/" + path
	}
	found, _ := b.repo().Unchanged(b.ctx, b.ref, full)
	unchanged := map[string]bool{}
	for path, is := range found {
		unchanged[workspace.LintPath(path)] = is
	}
	return unchanged
}

// Existed serves as lint.Options.Existed.
func (b *Baseline) Existed(path string) bool {
	if b.files() == nil {
		return false
	}
	name, inside := b.repo().Name("/" + path)
	return inside && b.files().Has(name)
}

// TextBefore returns the former text of an easyconfig that has been edited since.
func (b *Baseline) TextBefore(path string) (src string, isEdited bool) {
	src, isEdited = b.edited()[resolved(path)]
	return src, isEdited
}

func (b *Baseline) readEdited() map[string]string {
	if b.repo() == nil {
		return nil
	}
	before, _, err := b.repo().Before(b.ctx, b.ref)
	if err != nil {
		return nil
	}
	defer before.Close()
	texts := map[string]string{}
	changed, _ := b.repo().ChangedSince(b.ctx, b.ref)
	for _, path := range changed {
		if name, _ := b.repo().Name(path); strings.HasSuffix(name, ".eb") {
			if src, err := before.ReadFile(name); err == nil {
				texts[path] = string(src)
			}
		}
	}
	return texts
}

// LacksHistory serves as lint.Options.LacksHistory.
func (b *Baseline) LacksHistory() bool { return b.files() == nil }

// Differs reports whether the baseline differs from the working tree in a way that could bring a new finding
// to the inputs. An untracked file counts only if it is one of them, since a CI job leaves many lying around.
func (b *Baseline) Differs(inputs []workspace.Input) (bool, error) {
	if !slices.ContainsFunc(inputs, func(in workspace.Input) bool { return b.Existed(workspace.LintPath(in.Path)) }) {
		return true, nil
	}
	changed, err := b.repo().ChangedSince(b.ctx, b.ref)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(changed, func(path string) bool { return isBuildFile(path) && b.Existed(workspace.LintPath(path)) }) {
		return true, nil
	}
	if len(changed) > 0 && slices.ContainsFunc(inputs, func(in workspace.Input) bool {
		_, found := slices.BinarySearch(changed, resolved(in.Path))
		return found
	}) {
		return true, nil
	}
	snapshot, gone, err := b.repo().Before(b.ctx, b.ref)
	if err != nil {
		return false, err
	}
	snapshot.Close()
	return slices.ContainsFunc(gone, isBuildFile), nil
}
